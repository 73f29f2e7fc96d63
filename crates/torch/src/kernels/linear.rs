//! A linear layer, with its bias and its activation or residual sum done while each result is still at hand.

use pulp::Simd;

use super::multiplier::{Kernel, Multiplier};
use super::tile::{Ahead, CRAMPED_GROUPS, ROOMY_GROUPS, ROWS, padded, prefetch_tile, store, tile_product};
use super::{Activation, Form, Kernels, States};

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

    /// Reads the words of `inputs`, and leaves `outputs` in this `form`.
    pub(crate) fn apply(&self, inputs: &States, outputs: &mut States, finish: Finish, form: Form) {
        outputs.reshape(inputs.tokens, self.bias.len());
        inputs.kernels.run(Product { layer: self, inputs, outputs, finish, form });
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
    form: Form,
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
        let (Self { layer, inputs, outputs, finish, form }, simd) = (self, multiplier.simd());
        let (from, to, to_words) = (inputs.width.div_ceil(M::PACKED), outputs.width, outputs.width.div_ceil(M::PACKED));
        let (inputs, (numbers, mut words, _)) = (inputs.words::<M>(), outputs.parts::<M>());
        // Blocks of equal size, since a small last one would wait for its weights.
        let groups = numbers.len() / to;
        let size = groups.div_ceil(groups.div_ceil(BLOCK)).next_multiple_of(GROUPS);

        for block in (0..groups).step_by(size).map(|first| first..groups.min(first + size)) {
            let mut weights = layer.weights.as_chunks::<ROWS>().0;
            let step = size_of::<[f32; ROWS]>().div_ceil(block.len() / GROUPS);
            for first in (0..from).step_by(DEPTH) {
                let (depth, is_last) = (DEPTH.min(from - first), first + DEPTH >= from);
                let adds = first > 0 || matches!(finish, Finish::Add);
                let mut words = words.as_deref_mut().filter(|_| is_last && matches!(form, Form::Words));

                for (tile, bias) in layer.bias.chunks(ROWS).enumerate() {
                    let own;
                    (own, weights) = weights.split_at(depth);
                    let start = if first == 0 { padded(bias, 0.0) } else { [0.0; ROWS] };
                    let mut ahead = Ahead { next: weights.as_ptr().cast(), step };
                    for group in block.clone().step_by(GROUPS) {
                        let numbers = &mut numbers[group * to + tile * ROWS..];
                        let words =
                            words.as_mut().map(|words| &mut words[group * to_words + tile * ROWS / M::PACKED..]);
                        match &words {
                            Some(words) if !adds => prefetch_tile::<_, GROUPS>(words, to_words, ROWS / M::PACKED),
                            _ => prefetch_tile::<_, GROUPS>(numbers, to, ROWS),
                        }
                        let inputs = &inputs[group * from + first..];
                        let mut sums = tile_product::<M, GROUPS>(multiplier, &start, own, inputs, from, &mut ahead);
                        if adds {
                            for group in 0..GROUPS {
                                let before = padded(&numbers[group * to..][..bias.len()], simd.splat_f32s(0.0));
                                for row in 0..ROWS {
                                    sums[row][group] = simd.add_f32s(before[row], sums[row][group]);
                                }
                            }
                        }
                        if is_last && let Finish::Activate(activation) = finish {
                            // A loop over the rows would move all the sums from registers to memory.
                            let [a, b, c, d, e, f] = &mut sums;
                            activation.apply(multiplier, a);
                            activation.apply(multiplier, b);
                            activation.apply(multiplier, c);
                            activation.apply(multiplier, d);
                            activation.apply(multiplier, e);
                            activation.apply(multiplier, f);
                        }
                        match words {
                            Some(words) => store(multiplier, &sums, M::PACKED, words, to_words, bias.len()),
                            None => store(multiplier, &sums, 1, numbers, to, bias.len()),
                        }
                    }
                }
            }
        }
    }
}
