//! Functions of one number, for each lane.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LOG2_E};

use pulp::Simd;

use super::multiplier::{Multiplier, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Activation {
    Gelu,
    GeluTanh,
    Relu,
}

impl Activation {
    #[inline(always)]
    pub(super) fn apply<M: Multiplier, const N: usize>(self, multiplier: M, xs: &mut [Vector<M>; N]) {
        // The choice is made outside the loop, so that the loop is unrolled and `xs` can stay in registers.
        match self {
            Self::Gelu => Self::Gelu.of_each(multiplier, xs),
            Self::GeluTanh => Self::GeluTanh.of_each(multiplier, xs),
            Self::Relu => Self::Relu.of_each(multiplier, xs),
        }
    }

    #[inline(always)]
    fn of_each<M: Multiplier, const N: usize>(self, multiplier: M, xs: &mut [Vector<M>; N]) {
        for x in xs {
            *x = self.of(multiplier, *x);
        }
    }

    /// Each is `max(x, 0)`, less `|x|` times a tail that falls from a half to 0.
    #[inline(always)]
    fn of<M: Multiplier>(self, multiplier: M, x: Vector<M>) -> Vector<M> {
        /// From here on the tail is nothing, and would lead to subnormal numbers, which are slow.
        const FAR: f32 = 8.0;
        let simd = multiplier.simd();
        let (ramp, size) = (simd.max_f32s(simd.splat_f32s(0.0), x), simd.abs_f32s(x));
        let size = simd.min_f32s(simd.splat_f32s(FAR), size);
        let tail = match self {
            Self::Gelu if M::PACKED > 1 => {
                return simd.sub_f32s(ramp, simd.div_f32s(size, rough_inverse_tail(simd, size)));
            }
            Self::Gelu => normal_tail(simd, size),
            Self::GeluTanh => logistic_tail(simd, size),
            Self::Relu => return ramp,
        };
        simd.negate_mul_add_e_f32s(size, tail, ramp)
    }
}

/// Φ(−x) for x ≥ 0, by Abramowitz and Stegun's formula 7.1.28 for erf, which is good to 3 parts in 10⁷.
#[inline(always)]
fn normal_tail<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const TERMS: [f32; 7] = [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    let mut power = polynomial(simd, TERMS, simd.mul_f32s(x, simd.splat_f32s(FRAC_1_SQRT_2)));
    for _ in 0..4 {
        power = simd.mul_f32s(power, power);
    }
    simd.div_f32s(simd.splat_f32s(0.5), power)
}

/// 1 / Φ(−x) for x ≥ 0, fitted in the same form. It leaves GELU within 10⁻⁴, which does for `bf16`.
#[inline(always)]
fn rough_inverse_tail<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let mut power = polynomial(simd, [0.004113618, 0.000620513, 0.058443055, 0.10459573, 1.0910465], x);
    for _ in 0..3 {
        power = simd.mul_f32s(power, power);
    }
    power
}

/// (1 − tanh(√(2/π) (x + 0.044715 x³))) / 2 for x ≥ 0.
#[inline(always)]
fn logistic_tail<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const SCALE: f32 = -2.0 * LOG2_E * FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
    let odds =
        power_of_two(simd, simd.mul_f32s(x, polynomial(simd, [SCALE * 0.044715, SCALE], simd.mul_f32s(x, x))), FINE);
    simd.div_f32s(odds, simd.add_f32s(odds, simd.splat_f32s(1.0)))
}

/// The polynomials that are closest to 2ˣ between −½ and ½: to a part in 10⁷, and to one in 10⁴, which does for `bf16`.
pub(super) const FINE: [f32; 6] = [0.0013276472, 0.009675542, 0.05550713, 0.2402212, 0.69314694, 1.0000001];
pub(super) const ROUGH: [f32; 4] = [0.05517167, 0.24261115, 0.69326097, 0.99992806];

/// 2ˣ for x ≤ 0, by one of those `series`.
#[inline(always)]
pub(super) fn power_of_two<S: Simd, const N: usize>(simd: S, x: S::f32s, series: [f32; N]) -> S::f32s {
    /// Smaller results count for nothing, and would lead to subnormal numbers.
    const LOWEST: f32 = -60.0;
    /// Adding this rounds to a whole number, and leaves that with the exponent's bias in the lowest bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32 + 127.0;
    let x = simd.max_f32s(simd.splat_f32s(LOWEST), x);
    let rounded = simd.add_f32s(x, simd.splat_f32s(ROUNDER));
    let fraction = simd.sub_f32s(x, simd.sub_f32s(rounded, simd.splat_f32s(ROUNDER)));
    let of_whole = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(rounded), simd.splat_u32s(23));
    simd.mul_f32s(polynomial(simd, series, fraction), simd.transmute_f32s_u32s(of_whole))
}

/// The highest power comes first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, terms: [f32; N], x: S::f32s) -> S::f32s {
    let mut sum = simd.splat_f32s(terms[0]);
    for &term in &terms[1..] {
        sum = simd.mul_add_e_f32s(sum, x, simd.splat_f32s(term));
    }
    sum
}
