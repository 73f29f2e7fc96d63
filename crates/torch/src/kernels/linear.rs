//! A linear layer, with its bias and its activation or residual sum done while each result is still at hand.

use std::ops::Range;

use pulp::Simd;

use super::multiplier::{Kernel, Multiplier, Vector, prefetch};
use super::states::Aligned;
use super::{Activation, Kernels, States};

/// A *tile* is the outputs and the groups of tokens that are summed at once. It fills three quarters of the registers.
const ROWS: usize = 6;
pub(super) const ROOMY_GROUPS: usize = 4;
pub(super) const CRAMPED_GROUPS: usize = 2;
/// The words of input that are taken at once, so that a tile's weights stay in the first cache.
const DEPTH: usize = 384;
/// The groups that are taken at once, so that their inputs stay in the second cache.
const BLOCK: usize = 16;

/// What becomes of a layer's outputs.
#[derive(Clone, Copy)]
pub(crate) enum Finish {
    Set,
    Activate(Activation),
    /// They are added to the states that are there.
    Add,
}

pub(crate) struct Linear {
    /// `[stretches of DEPTH, tiles, words, ROWS]`, which is the order of their use.
    weights: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` are `[outputs, inputs]`.
    pub(crate) fn new(kernels: Kernels, weights: &[f32], bias: Vec<f32>) -> Self {
        Self { weights: kernels.run(Packing { weights, inputs: weights.len() / bias.len() }), bias }
    }

    pub(crate) fn apply(&self, inputs: &States, outputs: &mut States, finish: Finish) {
        outputs.reshape(inputs.tokens, self.bias.len());
        inputs.kernels.run(Product { layer: self, inputs, outputs, finish });
    }
}

struct Packing<'a> {
    weights: &'a [f32],
    inputs: usize,
}

impl Kernel for Packing<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn run<M: Multiplier>(self, _: M) -> Vec<f32> {
        let Self { weights, inputs } = self;
        let mut packed = vec![0.0; (weights.len() / inputs).next_multiple_of(ROWS) * inputs.div_ceil(M::PACKED)];
        let mut rest = packed.as_mut_slice();
        for first in (0..inputs).step_by(DEPTH * M::PACKED) {
            let stretch = first..inputs.min(first + DEPTH * M::PACKED);
            for outputs in weights.chunks(ROWS * inputs) {
                let tile;
                (tile, rest) = rest.split_at_mut(ROWS * stretch.len().div_ceil(M::PACKED));
                for (row, weights) in outputs.chunks_exact(inputs).enumerate() {
                    for (words, numbers) in tile.chunks_exact_mut(ROWS).zip(weights[stretch.clone()].chunks(M::PACKED))
                    {
                        words[row] = M::word(numbers);
                    }
                }
            }
        }
        packed
    }
}

struct Product<'a> {
    layer: &'a Linear,
    inputs: &'a States,
    outputs: &'a mut States,
    finish: Finish,
}

impl Kernel for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn run<M: Multiplier>(self, multiplier: M) {
        if M::ROOMY {
            self.in_tiles::<M, ROOMY_GROUPS>(multiplier)
        } else {
            self.in_tiles::<M, CRAMPED_GROUPS>(multiplier)
        }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn in_tiles<M: Multiplier, const GROUPS: usize>(self, multiplier: M) {
        let Self { layer, inputs, outputs, finish } = self;
        let (from, to) = (inputs.width, outputs.width);
        let (outputs, scratch) = outputs.parts::<M>();
        // Blocks of equal size, since a small last one would wait for its weights.
        let groups = outputs.len() / to;
        let block = groups.div_ceil(groups.div_ceil(BLOCK)).next_multiple_of(GROUPS);

        for (inputs, outputs) in inputs.vectors::<M>().chunks(block * from).zip(outputs.chunks_mut(block * to)) {
            let mut weights = layer.weights.as_chunks::<ROWS>().0;
            let step = size_of::<[f32; ROWS]>().div_ceil(inputs.len() / (GROUPS * from));
            for first in (0..from).step_by(DEPTH * M::PACKED) {
                let stretch = first..from.min(first + DEPTH * M::PACKED);
                let depth = stretch.len().div_ceil(M::PACKED);
                let (words, apart) = words(multiplier, inputs, from, stretch.clone(), scratch);
                let adds = first > 0 || matches!(finish, Finish::Add);
                let finish = if stretch.end == from { finish } else { Finish::Set };

                for (tile, bias) in layer.bias.chunks(ROWS).enumerate() {
                    let own;
                    (own, weights) = weights.split_at(depth);
                    let mut start = [0.0; ROWS];
                    if first == 0 {
                        start.iter_mut().zip(bias).for_each(|(start, &bias)| *start = bias);
                    }
                    let mut ahead = Ahead { next: weights.as_ptr().cast(), step };
                    for (words, outputs) in words.chunks(GROUPS * apart).zip(outputs.chunks_exact_mut(GROUPS * to)) {
                        let outputs = &mut outputs[tile * ROWS..];
                        for group in 0..GROUPS {
                            (0..ROWS).for_each(|row| prefetch(outputs.as_ptr().wrapping_add(group * to + row)));
                        }
                        let sums = tile_product::<M, GROUPS>(multiplier, &start, own, words, apart, &mut ahead);
                        for group in 0..GROUPS {
                            let outputs = &mut outputs[group * to..][..bias.len()];
                            for (output, sums) in outputs.iter_mut().zip(&sums) {
                                let simd = multiplier.simd();
                                let sum = if adds { simd.add_f32s(*output, sums[group]) } else { sums[group] };
                                *output = match finish {
                                    Finish::Activate(activation) => activation.apply(simd, sum),
                                    Finish::Set | Finish::Add => sum,
                                };
                            }
                        }
                    }
                }
            }
        }
    }
}

/// A `stretch` of each group's `inputs` as words, and how far apart the groups lie.
#[inline(always)]
fn words<'a, M: Multiplier>(
    multiplier: M,
    inputs: &'a [Vector<M>],
    width: usize,
    stretch: Range<usize>,
    scratch: &'a mut Aligned,
) -> (&'a [Vector<M>], usize) {
    if M::PACKED == 1 {
        return (&inputs[stretch.start..], width);
    }
    let depth = stretch.len().div_ceil(M::PACKED);
    let packed = scratch.vectors::<M>(inputs.len() / width * depth);
    for (packed, group) in packed.chunks_exact_mut(depth).zip(inputs.chunks_exact(width)) {
        multiplier.pack(&group[stretch.clone()], packed);
    }
    (packed, depth)
}

/// The next tile's weights, which are fetched from memory `step` bytes at a time while this tile is at work.
struct Ahead {
    next: *const u8,
    step: usize,
}

#[inline(always)]
fn tile_product<M: Multiplier, const GROUPS: usize>(
    multiplier: M,
    start: &[f32; ROWS],
    weights: &[[f32; ROWS]],
    inputs: &[Vector<M>],
    apart: usize,
    ahead: &mut Ahead,
) -> [[Vector<M>; GROUPS]; ROWS] {
    let zeros = [multiplier.simd().splat_f32s(0.0); GROUPS];
    let (mut sums, mut groups) = ([zeros; ROWS], [inputs; GROUPS]);
    for row in 0..ROWS {
        sums[row] = [multiplier.simd().splat_f32s(start[row]); GROUPS];
    }
    for (index, group) in groups.iter_mut().enumerate() {
        *group = &inputs[index * apart..][..weights.len()];
    }
    for word in 0..weights.len() {
        let mut vectors = zeros;
        for group in 0..GROUPS {
            vectors[group] = groups[group][word];
        }
        multiplier.accumulate(&mut sums, &weights[word], vectors);
        prefetch(ahead.next);
        ahead.next = ahead.next.wrapping_add(ahead.step);
    }
    sums
}
