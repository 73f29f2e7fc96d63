//! AVX-512 BF16, which multiplies two pairs of numbers in the time of one pair of `f32`.
#![expect(unsafe_code, reason = "pulp has no safe wrapper for these instructions")]

use std::arch::x86_64::{__cpuid_count, __m512i, _mm512_dpbf16_ps};

use pulp::bytemuck::{cast, cast_slice, pod_read_unaligned};
use pulp::x86::V4;
use pulp::{Simd, f32x16};

use super::multiplier::{Kernel, Multiplier};

/// Adding this before the lower half of an `f32` is dropped rounds it to the nearest `bf16`.
const ROUNDER: u32 = 0x8000;
const UPPER_HALF: u32 = 0xffff_0000;

/// Proof that the CPU has AVX-512 with BF16.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairs(V4);

impl Pairs {
    pub(super) fn new() -> Option<Self> {
        V4::try_new().filter(|_| is_x86_feature_detected!("avx512bf16")).map(Self)
    }

    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512bf16,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<K: Kernel>(pairs: Pairs, kernel: K) -> K::Output {
            kernel.run(pairs)
        }
        // SAFETY: `new` found these features.
        unsafe { with_features(self, kernel) }
    }
}

pub(super) fn has_amx() -> bool {
    __cpuid_count(7, 0).edx & (1 << 22) != 0
}

impl Multiplier for Pairs {
    type Simd = V4;
    const PACKED: usize = 2;

    #[inline(always)]
    fn simd(self) -> V4 {
        self.0
    }

    #[inline(always)]
    fn word(numbers: &[f32]) -> f32 {
        let rounded = |index| numbers.get(index).map_or(0, |number: &f32| number.to_bits().wrapping_add(ROUNDER));
        f32::from_bits(rounded(0) >> 16 | rounded(1) & UPPER_HALF)
    }

    #[inline(always)]
    fn words(self, vectors: &[f32x16]) -> f32x16 {
        let simd = self.0;
        let first = simd.shr_const_u32x16::<16>(simd.add_u32s(cast(vectors[0]), simd.splat_u32s(ROUNDER)));
        let Some(&second) = vectors.get(1) else { return cast(first) };
        let second = simd.and_u32s(simd.add_u32s(cast(second), simd.splat_u32s(ROUNDER)), simd.splat_u32s(UPPER_HALF));
        cast(simd.or_u32s(first, second))
    }

    #[inline(always)]
    fn across(self, words: &[f32], feature: usize) -> f32x16 {
        let [first, second]: [__m512i; 2] = pod_read_unaligned(cast_slice(words));
        let halves: [u16; 32] = std::array::from_fn(|token| (2 * token + feature) as u16);
        cast(self.0.avx512bw._mm512_permutex2var_epi16(first, cast(halves), second))
    }

    #[inline(always)]
    fn multiply_add(self, x: f32x16, y: f32x16, sum: f32x16) -> f32x16 {
        // SAFETY: `new` found this instruction, which touches no memory.
        cast(unsafe { _mm512_dpbf16_ps(cast(sum), cast(y), cast(x)) })
    }
}
