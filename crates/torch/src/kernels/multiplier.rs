//! The CPU's multiply-add units, and the choice among them.

use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use pulp::{Arch, Simd, WithSimd};

#[cfg(target_arch = "x86_64")]
use super::bf16;
use super::tile::{CRAMPED_GROUPS, ROOMY_GROUPS};

/// One number for each of a group of tokens.
pub(super) type Vector<M> = <<M as Multiplier>::Simd as Simd>::f32s;

/// Multiplies *words* of 32 bits, and sums in `f32`. A word is one `f32`, or two `bf16`.
pub(super) trait Multiplier: Copy {
    type Simd: Simd;
    /// The numbers in a word.
    const PACKED: usize;
    const LANES: usize = Self::Simd::F32_LANES;
    /// Whether there are 32 vector registers, and not 16.
    const ROOMY: bool = Self::Simd::REGISTER_COUNT >= 32;

    fn simd(self) -> Self::Simd;

    /// The word of `PACKED` numbers, of which any that are missing are 0.
    fn word(numbers: &[f32]) -> f32;

    /// The same for each lane.
    fn words(self, vectors: &[Vector<Self>]) -> Vector<Self>;

    /// Fills `words` from all of `vectors`.
    #[inline(always)]
    fn pack(self, vectors: &[Vector<Self>], words: &mut [Vector<Self>]) {
        let whole = vectors.chunks_exact(Self::PACKED);
        if !whole.remainder().is_empty() {
            words[whole.len()] = self.words(whole.remainder());
        }
        for (word, vectors) in words.iter_mut().zip(whole) {
            *word = self.words(vectors);
        }
    }

    /// `words` are those of `PACKED × LANES` tokens. Returns words that each hold one `feature` of `PACKED` tokens.
    fn across(self, words: &[f32], feature: usize) -> Vector<Self>;

    fn multiply_add(self, x: Vector<Self>, y: Vector<Self>, sum: Vector<Self>) -> Vector<Self>;

    /// Adds the product of each of `words` with each of `vectors` to its own sum. All of them stay in registers.
    #[inline(always)]
    fn accumulate<const ROWS: usize, const GROUPS: usize>(
        self,
        sums: &mut [[Vector<Self>; GROUPS]; ROWS],
        words: &[f32; ROWS],
        vectors: [Vector<Self>; GROUPS],
    ) {
        for row in 0..ROWS {
            let word = self.simd().splat_f32s(words[row]);
            for group in 0..GROUPS {
                sums[row][group] = self.multiply_add(word, vectors[group], sums[row][group]);
            }
        }
    }
}

/// Asks for some memory to be brought into the second cache. Any address will do.
#[inline(always)]
pub(super) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}

/// Work that any multiplier can do.
pub(super) trait Kernel {
    type Output;

    fn run<M: Multiplier>(self, multiplier: M) -> Self::Output;
}

/// The instructions that the kernels use.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernels {
    F32(Arch),
    #[cfg(target_arch = "x86_64")]
    Bf16(bf16::Pairs),
}

impl Kernels {
    /// The widest vectors of `f32`.
    pub(crate) fn f32() -> Self {
        Self::F32(Arch::new())
    }

    /// The kernels for whole layers, if they beat libtorch's on this CPU. Its matrix units, such as Intel's AMX and
    /// Apple's, are out of their reach.
    pub(crate) fn fastest(in_bf16: bool) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return match in_bf16 {
            true => bf16::Pairs::new().filter(|_| !bf16::has_amx()).map(Self::Bf16),
            false => pulp::x86::V3::is_available().then(Self::f32),
        };
        #[cfg(not(target_arch = "x86_64"))]
        return None.filter(|_| in_bf16);
    }

    /// Attention needs each head to fill whole words.
    pub(crate) fn fit_heads_of(self, width: usize) -> bool {
        matches!(self, Self::F32(_)) || width.is_multiple_of(2)
    }

    /// All that this CPU can run.
    #[cfg(test)]
    pub(crate) fn all() -> Vec<Self> {
        let all = [Self::F32(Arch::Scalar), Self::f32()].into_iter();
        #[cfg(target_arch = "x86_64")]
        let all =
            all.chain(pulp::x86::V3::try_new().map(Arch::V3).map(Self::F32)).chain(bf16::Pairs::new().map(Self::Bf16));
        all.collect()
    }

    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::F32(arch) => arch.dispatch(InF32(kernel)),
            #[cfg(target_arch = "x86_64")]
            Self::Bf16(pairs) => pairs.run(kernel),
        }
    }

    /// The tokens in a group, and the groups that a linear layer takes at once.
    pub(super) fn grouping(self) -> (usize, usize) {
        struct Grouping;
        impl Kernel for Grouping {
            type Output = (usize, usize);

            fn run<M: Multiplier>(self, _: M) -> (usize, usize) {
                (M::LANES, if M::ROOMY { ROOMY_GROUPS } else { CRAMPED_GROUPS })
            }
        }
        self.run(Grouping)
    }
}

struct InF32<K>(K);

impl<K: Kernel> WithSimd for InF32<K> {
    type Output = K::Output;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> K::Output {
        self.0.run(Singles(simd))
    }
}

#[derive(Clone, Copy)]
struct Singles<S>(S);

impl<S: Simd> Multiplier for Singles<S> {
    type Simd = S;
    const PACKED: usize = 1;

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn word(numbers: &[f32]) -> f32 {
        numbers[0]
    }

    #[inline(always)]
    fn words(self, vectors: &[S::f32s]) -> S::f32s {
        vectors[0]
    }

    #[inline(always)]
    fn across(self, words: &[f32], _: usize) -> S::f32s {
        pod_read_unaligned(cast_slice(words))
    }

    #[inline(always)]
    fn multiply_add(self, x: S::f32s, y: S::f32s, sum: S::f32s) -> S::f32s {
        self.0.mul_add_e_f32s(x, y, sum)
    }
}
