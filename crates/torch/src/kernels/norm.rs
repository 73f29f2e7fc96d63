//! Layer normalisation.

use pulp::Simd;

use super::States;
use super::multiplier::{Kernel, Multiplier};

pub(crate) struct Norm {
    pub(crate) weight: Vec<f32>,
    pub(crate) bias: Vec<f32>,
    pub(crate) epsilon: f32,
}

impl Norm {
    /// Reads the numbers, and leaves both numbers and words.
    pub(crate) fn apply(&self, states: &mut States) {
        states.kernels.run((self, states));
    }
}

impl Kernel for (&Norm, &mut States) {
    type Output = ();

    #[inline(always)]
    fn run<M: Multiplier>(self, multiplier: M) {
        let ((norm, states), simd) = (self, multiplier.simd());
        let width = states.width;
        let (zero, share) = (simd.splat_f32s(0.0), simd.splat_f32s(1.0 / width as f32));
        let (numbers, mut words, _) = states.parts::<M>();
        for (place, group) in numbers.chunks_exact_mut(width).enumerate() {
            let mean = simd.mul_f32s(moment::<_, 1>(simd, group, zero), share);
            let squares = moment::<_, 2>(simd, group, mean);
            let deviation = simd.sqrt_f32s(simd.mul_add_e_f32s(squares, share, simd.splat_f32s(norm.epsilon)));
            let scale = simd.div_f32s(simd.splat_f32s(1.0), deviation);
            for ((x, &weight), &bias) in group.iter_mut().zip(&norm.weight).zip(&norm.bias) {
                let standard = simd.mul_f32s(simd.sub_f32s(*x, mean), scale);
                *x = simd.mul_add_e_f32s(standard, simd.splat_f32s(weight), simd.splat_f32s(bias));
            }
            if let Some(words) = &mut words {
                multiplier.pack(group, &mut words[place * width.div_ceil(M::PACKED)..]);
            }
        }
    }
}

/// The sum of the first or second powers of `xs` less `centre`. It is taken in four parts, so that no step waits.
#[inline(always)]
fn moment<S: Simd, const POWER: usize>(simd: S, xs: &[S::f32s], centre: S::f32s) -> S::f32s {
    let mut sums = [simd.splat_f32s(0.0); 4];
    let (whole, rest) = xs.as_chunks::<4>();
    let mut last = [centre; 4];
    last[..rest.len()].copy_from_slice(rest);
    for xs in whole.iter().chain([&last]) {
        for part in 0..4 {
            let x = simd.sub_f32s(xs[part], centre);
            sums[part] = if POWER == 1 { simd.add_f32s(x, sums[part]) } else { simd.mul_add_e_f32s(x, x, sums[part]) };
        }
    }
    simd.add_f32s(simd.add_f32s(sums[0], sums[1]), simd.add_f32s(sums[2], sums[3]))
}
