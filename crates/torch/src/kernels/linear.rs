//! A linear layer, with its bias and its activation or residual sum done while each result is still at hand.

use pulp::Simd;

use super::multiplier::{Kernel, Multiplier, Vector};
use super::{Activation, Kernels, States};

/// The outputs that are summed at once, each for two groups of tokens. The sums fill three quarters of the registers.
const ROOMY_ROWS: usize = 12;
const CRAMPED_ROWS: usize = 6;
/// The words of input that are taken at once, so that a tile's weights stay in the first cache.
const DEPTH: usize = 384;
/// The tokens that are taken at once, so that their inputs stay in the second cache.
const TOKENS: usize = 192;

/// What becomes of a layer's outputs.
#[derive(Clone, Copy)]
pub(crate) enum Finish {
    Set,
    Activate(Activation),
    /// They are added to the states that are there.
    Add,
}

pub(crate) struct Linear {
    /// `[stretches of DEPTH, tiles, words, rows]`, which is the order of their use.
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
        let (Self { weights, inputs }, rows) = (self, if M::ROOMY { ROOMY_ROWS } else { CRAMPED_ROWS });
        let mut packed = vec![0.0; (weights.len() / inputs).next_multiple_of(rows) * inputs.div_ceil(M::PACKED)];
        let mut rest = packed.as_mut_slice();
        for first in (0..inputs).step_by(DEPTH * M::PACKED) {
            let stretch = first..inputs.min(first + DEPTH * M::PACKED);
            for outputs in weights.chunks(rows * inputs) {
                let tile;
                (tile, rest) = rest.split_at_mut(rows * stretch.len().div_ceil(M::PACKED));
                for (row, weights) in outputs.chunks_exact(inputs).enumerate() {
                    for (words, numbers) in tile.chunks_exact_mut(rows).zip(weights[stretch.clone()].chunks(M::PACKED))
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
        if M::ROOMY { self.in_tiles::<M, ROOMY_ROWS>(multiplier) } else { self.in_tiles::<M, CRAMPED_ROWS>(multiplier) }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn in_tiles<M: Multiplier, const ROWS: usize>(self, multiplier: M) {
        let (Self { layer, inputs, outputs, finish }, simd) = (self, multiplier.simd());
        let (from, to) = (inputs.width, outputs.width);
        let (outputs, scratch) = outputs.parts::<M>();
        // Blocks of equal size, since a small last one would wait for its weights.
        let pairs = outputs.len() / (2 * to);
        let groups = 2 * pairs.div_ceil((pairs * 2 * M::LANES).div_ceil(TOKENS));

        for (inputs, outputs) in inputs.vectors::<M>().chunks(groups * from).zip(outputs.chunks_mut(groups * to)) {
            let mut weights = layer.weights.as_chunks::<ROWS>().0;
            let step = size_of::<[f32; ROWS]>().div_ceil(inputs.len() / (2 * from));
            for first in (0..from).step_by(DEPTH * M::PACKED) {
                let stretch = first..from.min(first + DEPTH * M::PACKED);
                let depth = stretch.len().div_ceil(M::PACKED);
                // Where each group's words lie, and how far apart.
                let (words, apart) = if M::PACKED == 1 {
                    (&inputs[first..], from)
                } else {
                    let packed = scratch.vectors::<M>(inputs.len() / from * depth);
                    for (packed, group) in packed.chunks_exact_mut(depth).zip(inputs.chunks_exact(from)) {
                        for (words, vectors) in packed.iter_mut().zip(group[stretch.clone()].chunks(M::PACKED)) {
                            *words = multiplier.words(vectors);
                        }
                    }
                    (&*packed, depth)
                };
                let adds = first > 0 || matches!(finish, Finish::Add);
                let finish = if stretch.end == from { finish } else { Finish::Set };

                for (tile, bias) in layer.bias.chunks(ROWS).enumerate() {
                    let tile_weights;
                    (tile_weights, weights) = weights.split_at(depth);
                    let mut start = [0.0; ROWS];
                    if first == 0 {
                        start[..bias.len()].copy_from_slice(bias);
                    }
                    let mut ahead = Ahead { next: weights.as_ptr().cast(), step };
                    for (words, pair) in words.chunks(2 * apart).zip(outputs.chunks_exact_mut(2 * to)) {
                        for row in tile * ROWS..(tile + 1) * ROWS {
                            prefetch(pair.as_ptr().wrapping_add(row));
                            prefetch(pair.as_ptr().wrapping_add(to + row));
                        }
                        let sums = tile_product(multiplier, &start, tile_weights, [words, &words[apart..]], &mut ahead);
                        for group in 0..2 {
                            let outputs = &mut pair[group * to + tile * ROWS..][..bias.len()];
                            for (output, sums) in outputs.iter_mut().zip(&sums) {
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

#[inline(always)]
fn tile_product<M: Multiplier, const ROWS: usize>(
    multiplier: M,
    start: &[f32; ROWS],
    weights: &[[f32; ROWS]],
    [first, second]: [&[Vector<M>]; 2],
    ahead: &mut Ahead,
) -> [[Vector<M>; 2]; ROWS] {
    let mut sums = [[multiplier.simd().splat_f32s(0.0); 2]; ROWS];
    for row in 0..ROWS {
        sums[row] = [multiplier.simd().splat_f32s(start[row]); 2];
    }
    for ((words, &first), &second) in weights.iter().zip(first).zip(second) {
        multiplier.accumulate(&mut sums, words, [first, second]);
        prefetch(ahead.next);
        ahead.next = ahead.next.wrapping_add(ahead.step);
    }
    sums
}

/// The next tile's weights, which are fetched from memory `step` bytes at a time while this tile is at work.
struct Ahead {
    next: *const u8,
    step: usize,
}

/// Asks for some memory to be brought into the cache. Any address will do.
#[inline(always)]
fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    let _ = address;
}
