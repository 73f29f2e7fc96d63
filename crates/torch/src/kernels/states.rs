//! Tokens' states, laid out for the kernels.

use std::ops::{Deref, DerefMut};

use pulp::bytemuck::{cast_slice, cast_slice_mut};

use super::Kernels;
use super::multiplier::{Kernel, Multiplier, Vector};

const CACHE_LINE: usize = 64;
pub(super) const LINE_NUMBERS: usize = CACHE_LINE / size_of::<f32>();

/// Numbers that start on a cache line, so that no vector lies across two.
#[derive(Default)]
pub(super) struct Aligned {
    memory: Vec<f32>,
    start: usize,
    length: usize,
}

impl Aligned {
    /// Holds so many numbers from now on, of no particular value. Memory is kept, since fresh pages are slow to touch.
    pub(super) fn resize(&mut self, length: usize) {
        if self.memory.len() < length + LINE_NUMBERS {
            self.memory = vec![0.0; length + LINE_NUMBERS];
            self.start = self.memory.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<f32>();
        }
        self.length = length;
    }

    /// The same for so many vectors, which it returns.
    #[inline(always)]
    pub(super) fn vectors<M: Multiplier>(&mut self, count: usize) -> &mut [Vector<M>] {
        self.resize(count * M::LANES);
        cast_slice_mut(self)
    }
}

impl Deref for Aligned {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.memory[self.start..][..self.length]
    }
}

impl DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.memory[self.start..][..self.length]
    }
}

/// How states are held. In `f32` the two are the same memory.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// In full, for sums and norms.
    Numbers,
    /// As the factors that linear layers and attention read. In `bf16` they take half the room in the cache.
    Words,
}

/// `[groups, width, lanes]`: a vector for each feature of each group of tokens. The groups come to whole tiles of a
/// linear layer, so the last lanes are spare.
pub(crate) struct States {
    pub(super) kernels: Kernels,
    pub(super) tokens: usize,
    pub(super) width: usize,
    numbers: Aligned,
    words: Aligned,
    /// For a kernel that writes these states.
    pub(super) scratch: Aligned,
}

/// The numbers, the words unless they are the same, and the scratch memory.
type Parts<'a, M> = (&'a mut [Vector<M>], Option<&'a mut [Vector<M>]>, &'a mut Aligned);

impl States {
    /// No tokens yet.
    pub(crate) fn new(kernels: Kernels) -> Self {
        let [numbers, words, scratch] = Default::default();
        Self { kernels, tokens: 0, width: 0, numbers, words, scratch }
    }

    /// Takes this shape, and leaves the numbers to the caller.
    pub(super) fn reshape(&mut self, tokens: usize, width: usize) {
        let (lanes, groups) = self.kernels.grouping();
        self.numbers.resize(tokens.next_multiple_of(lanes * groups) * width);
        (self.tokens, self.width) = (tokens, width);
    }

    /// Becomes `rows`, which are `[tokens, width]`.
    pub(crate) fn set_rows(&mut self, rows: &[f32], width: usize) {
        let lanes = self.kernels.grouping().0;
        self.reshape(rows.len() / width, width);
        self.numbers[self.tokens / lanes * lanes * width..].fill(0.0);
        for (group, rows) in self.numbers.chunks_exact_mut(width * lanes).zip(rows.chunks(width * lanes)) {
            for (lane, row) in rows.chunks_exact(width).enumerate() {
                group.chunks_exact_mut(lanes).zip(row).for_each(|(vector, &number)| vector[lane] = number);
            }
        }
    }

    /// The numbers as `[tokens, width]`, and that width.
    pub(crate) fn rows(&self) -> (Vec<f32>, usize) {
        let (lanes, width) = (self.kernels.grouping().0, self.width);
        let mut rows = vec![0.0; self.tokens * width];
        for (group, rows) in self.numbers.chunks_exact(width * lanes).zip(rows.chunks_mut(width * lanes)) {
            for (lane, row) in rows.chunks_exact_mut(width).enumerate() {
                group.chunks_exact(lanes).zip(row).for_each(|(vector, number)| *number = vector[lane]);
            }
        }
        (rows, width)
    }

    /// Becomes a copy of `other`.
    pub(crate) fn set(&mut self, other: &Self) {
        self.reshape(other.tokens, other.width);
        self.numbers.copy_from_slice(&other.numbers);
    }

    /// Multiplies each number by that of `other`.
    pub(crate) fn multiply(&mut self, other: &Self) {
        self.numbers.iter_mut().zip(other.numbers.iter()).for_each(|(number, factor)| *number *= factor);
    }

    /// Makes the words from the numbers.
    pub(crate) fn pack(&mut self) {
        self.kernels.run(self);
    }

    #[inline(always)]
    pub(super) fn numbers<M: Multiplier>(&self) -> &[Vector<M>] {
        cast_slice(&self.numbers)
    }

    #[inline(always)]
    pub(super) fn words<M: Multiplier>(&self) -> &[Vector<M>] {
        cast_slice(if M::PACKED == 1 { &self.numbers } else { &self.words })
    }

    #[inline(always)]
    pub(super) fn parts<M: Multiplier>(&mut self) -> Parts<'_, M> {
        let numbers: &mut [Vector<M>] = cast_slice_mut(&mut self.numbers);
        let count = numbers.len() / self.width * self.width.div_ceil(M::PACKED);
        (numbers, (M::PACKED > 1).then(|| self.words.vectors::<M>(count)), &mut self.scratch)
    }
}

impl Kernel for &mut States {
    type Output = ();

    #[inline(always)]
    fn run<M: Multiplier>(self, multiplier: M) {
        let width = self.width;
        let (numbers, Some(words), _) = self.parts::<M>() else { return };
        for (numbers, words) in numbers.chunks_exact(width).zip(words.chunks_exact_mut(width.div_ceil(M::PACKED))) {
            multiplier.pack(numbers, words);
        }
    }
}
