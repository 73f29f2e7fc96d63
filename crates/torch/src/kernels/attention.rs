//! Attention. Each lane holds one query, and only a few groups' scores are held, so memory follows a sequence's length.

use pulp::bytemuck::cast_slice_mut;

use super::States;
use super::head::Head;
use super::multiplier::{Kernel, Multiplier};
use super::states::LINE_NUMBERS;

/// What is added to a score, by the query's position less the key's.
#[derive(Clone)]
pub(crate) struct Biases {
    /// `[heads, 2 × reach + 1]`, from `-reach` to `reach`. Greater distances get the values at the ends.
    pub(crate) table: Vec<f32>,
    pub(crate) reach: usize,
    /// Whether the ends are so low that keys at `reach` and beyond can be left out.
    pub(crate) is_window: bool,
}

/// `projections` are the words of the queries, keys and values side by side, of sequences with these `lengths`.
pub(crate) struct Attention<'a> {
    pub(crate) projections: &'a States,
    pub(crate) lengths: &'a [usize],
    pub(crate) heads: usize,
    pub(crate) biases: Option<&'a Biases>,
}

impl Attention<'_> {
    /// Leaves words in `context`.
    pub(crate) fn fill(self, context: &mut States) {
        context.reshape(self.projections.tokens, self.projections.width / 3);
        context.kernels.run((self, context));
    }
}

impl Kernel for (Attention<'_>, &mut States) {
    type Output = ();

    #[inline(always)]
    fn run<M: Multiplier>(self, multiplier: M) {
        if M::ROOMY { attend::<M, 8>(multiplier, self.0, self.1) } else { attend::<M, 4>(multiplier, self.0, self.1) }
    }
}

#[inline(always)]
fn attend<M: Multiplier, const ROWS: usize>(multiplier: M, attention: Attention<'_>, context: &mut States) {
    let Attention { projections, lengths, heads, biases } = attention;
    let (width, depth, words) = (context.width / M::PACKED, context.width / heads, context.width / heads / M::PACKED);
    let (projections, (numbers, context, scratch)) = (projections.words::<M>(), context.parts::<M>());
    let context = context.unwrap_or(numbers);
    let mut tokens = 0..0;
    for &length in lengths {
        tokens = tokens.end..tokens.end + length;
        let groups = tokens.start / M::LANES..tokens.end.div_ceil(M::LANES);
        // Rows lie an odd number of lines apart, or they would all compete for the same few places in the cache.
        let stride = ((groups.len() * M::LANES + ROWS).div_ceil(LINE_NUMBERS) | 1) * LINE_NUMBERS;
        let rows = depth.next_multiple_of(ROWS);
        scratch.resize((words + rows + 5 + 2 * M::LANES) * stride);
        let (keys, rest) = scratch.split_at_mut(words * stride);
        let (values, rest) = rest.split_at_mut(rows * stride);
        let (row, rest) = rest.split_at_mut(3 * stride);
        let (by_distance, rest) = rest.split_at_mut(2 * stride);

        for head in 0..heads {
            let part = |group: usize, part: usize| &projections[(3 * group + part) * width + head * words..][..words];
            for (place, group) in groups.clone().enumerate() {
                for (keys, &vector) in keys.chunks_exact_mut(stride).zip(part(group, 1)) {
                    cast_slice_mut(keys)[place] = vector;
                }
            }
            for (word, values) in values.chunks_exact_mut(M::PACKED * stride).take(words).enumerate() {
                for (vector, group) in cast_slice_mut(row).iter_mut().zip(groups.clone()) {
                    *vector = part(group, 2)[word];
                }
                let own = &mut row[tokens.start % M::LANES..][..(length + 1).next_multiple_of(M::PACKED * M::LANES)];
                // No other sequence's value may share the last word.
                own[length] = 0.0;
                for (feature, values) in values.chunks_exact_mut(stride).enumerate() {
                    for (vector, own) in cast_slice_mut(values).iter_mut().zip(own.chunks_exact(M::PACKED * M::LANES)) {
                        *vector = multiplier.across(own, feature);
                    }
                }
            }
            if let Some(Biases { table, reach, .. }) = biases {
                let table = &table[head * (2 * reach + 1)..][..2 * reach + 1];
                for (place, bias) in by_distance.iter_mut().enumerate() {
                    *bias = table[(place + reach).saturating_sub(stride).min(2 * reach)];
                }
            }

            let by_distance = biases.map(|_| &*by_distance);
            let reach = biases.filter(|biases| biases.is_window).map_or(length, |biases| biases.reach);
            let head = Head { keys, values, by_distance, stride, reach, tokens: tokens.clone(), width, words, head };
            for first in groups.clone().step_by(2) {
                if first + 1 < groups.end {
                    head.answer::<M, ROWS, 2>(multiplier, first, projections, context, cast_slice_mut(rest));
                } else {
                    head.answer::<M, ROWS, 1>(multiplier, first, projections, context, cast_slice_mut(rest));
                }
            }
        }
    }
}
