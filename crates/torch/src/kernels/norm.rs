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
    pub(crate) fn apply(&self, states: &mut States) {
        states.kernels.run((self, states));
    }
}

impl Kernel for (&Norm, &mut States) {
    type Output = ();

    #[inline(always)]
    fn run<M: Multiplier>(self, multiplier: M) {
        let ((norm, states), simd) = (self, multiplier.simd());
        let (zero, share) = (simd.splat_f32s(0.0), simd.splat_f32s(1.0 / states.width as f32));
        for group in states.parts::<M>().0.chunks_exact_mut(norm.weight.len()) {
            let (mut sum, mut squares) = (zero, zero);
            for &x in &*group {
                sum = simd.add_f32s(sum, x);
            }
            let mean = simd.mul_f32s(sum, share);
            for &x in &*group {
                let x = simd.sub_f32s(x, mean);
                squares = simd.mul_add_e_f32s(x, x, squares);
            }
            let deviation = simd.sqrt_f32s(simd.mul_add_e_f32s(squares, share, simd.splat_f32s(norm.epsilon)));
            let scale = simd.div_f32s(simd.splat_f32s(1.0), deviation);
            for ((x, &weight), &bias) in group.iter_mut().zip(&norm.weight).zip(&norm.bias) {
                let standard = simd.mul_f32s(simd.sub_f32s(*x, mean), scale);
                *x = simd.mul_add_e_f32s(standard, simd.splat_f32s(weight), simd.splat_f32s(bias));
            }
        }
    }
}
