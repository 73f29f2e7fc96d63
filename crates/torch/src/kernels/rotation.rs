//! Rotary position embeddings (Su et al. 2021).

use pulp::Simd;

use super::multiplier::{Kernel, Multiplier};
use super::{Kernels, States};

/// For each token, the cosines of its angles and then their sines.
pub(crate) struct Rotation(States);

impl Rotation {
    /// `turns` is `[tokens, head width]`: the cosines, and then the sines.
    pub(crate) fn new(kernels: Kernels, turns: &[f32], head_width: usize) -> Self {
        let mut states = States::new(kernels);
        states.set_rows(turns, head_width);
        Self(states)
    }

    /// Turns each head of the queries and keys, which are the first two thirds of `projections`.
    pub(crate) fn apply(&self, projections: &mut States) {
        projections.kernels.run((self, projections));
    }
}

impl Kernel for (&Rotation, &mut States) {
    type Output = ();

    #[inline(always)]
    fn run<M: Multiplier>(self, multiplier: M) {
        let ((Rotation(turns), projections), simd) = (self, multiplier.simd());
        let (width, depth) = (projections.width, turns.width);
        let groups = projections.parts::<M>().0.chunks_exact_mut(width);
        for (group, turns) in groups.zip(turns.numbers::<M>().chunks_exact(depth)) {
            let (cosines, sines) = turns.split_at(depth / 2);
            for head in group[..width / 3 * 2].chunks_exact_mut(depth) {
                let (xs, ys) = head.split_at_mut(depth / 2);
                for (((x, y), &cosine), &sine) in xs.iter_mut().zip(ys).zip(cosines).zip(sines) {
                    (*x, *y) = (
                        simd.negate_mul_add_e_f32s(*y, sine, simd.mul_f32s(*x, cosine)),
                        simd.mul_add_e_f32s(*x, sine, simd.mul_f32s(*y, cosine)),
                    );
                }
            }
        }
    }
}
