//! Attention. Each lane holds one query, and only a few groups' scores are held, so memory follows a sequence's length.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use pulp::Simd;
use pulp::bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};

use super::States;
use super::functions::power_of_two;
use super::multiplier::{Kernel, Multiplier, Vector};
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

/// `projections` are the queries, keys and values side by side, of sequences with these `lengths`.
pub(crate) struct Attention<'a> {
    pub(crate) projections: &'a States,
    pub(crate) lengths: &'a [usize],
    pub(crate) heads: usize,
    pub(crate) biases: Option<&'a Biases>,
}

impl Attention<'_> {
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
    let (width, depth) = (context.width, context.width / heads);
    let (projections, (context, scratch)) = (projections.vectors::<M>(), context.parts::<M>());
    let mut tokens = 0..0;
    for &length in lengths {
        tokens = tokens.end..tokens.end + length;
        let groups = tokens.start / M::LANES..tokens.end.div_ceil(M::LANES);
        // Rows lie an odd number of lines apart, or they would all compete for the same few places in the cache.
        let stride = ((groups.len() * M::LANES + ROWS).div_ceil(LINE_NUMBERS) | 1) * LINE_NUMBERS;
        let (words, rows) = (depth.div_ceil(M::PACKED), depth.next_multiple_of(ROWS));
        scratch.resize((words + rows + 3) * stride + 2 * M::LANES * (words + stride));
        let (keys, rest) = scratch.split_at_mut(words * stride);
        let (values, rest) = rest.split_at_mut(rows * stride);
        let (row, rest) = rest.split_at_mut(stride);
        let (by_distance, rest) = rest.split_at_mut(2 * stride);

        for head in 0..heads {
            let part = |group: usize, part: usize| &projections[(3 * group + part) * width + head * depth..][..depth];
            for (place, group) in groups.clone().enumerate() {
                for (keys, vectors) in keys.chunks_exact_mut(stride).zip(part(group, 1).chunks(M::PACKED)) {
                    cast_slice_mut(keys)[place] = multiplier.words(vectors);
                }
            }
            for (feature, values) in values.chunks_exact_mut(stride).take(depth).enumerate() {
                for (vector, group) in cast_slice_mut(row).iter_mut().zip(groups.clone()) {
                    *vector = part(group, 2)[feature];
                }
                let own = &row[tokens.start % M::LANES..][..length];
                let whole = own.chunks_exact(M::PACKED);
                if !whole.remainder().is_empty() {
                    values[length / M::PACKED] = M::word(whole.remainder());
                }
                values.iter_mut().zip(whole).for_each(|(word, numbers)| *word = M::word(numbers));
            }
            if let Some(Biases { table, reach, .. }) = biases {
                let table = &table[head * (2 * reach + 1)..][..2 * reach + 1];
                for (place, bias) in by_distance.iter_mut().enumerate() {
                    *bias = table[(place + reach).saturating_sub(stride).min(2 * reach)];
                }
            }

            let keys = &keys[tokens.start % M::LANES..];
            let by_distance = biases.map(|_| &*by_distance);
            let reach = biases.filter(|biases| biases.is_window).map_or(length, |biases| biases.reach);
            let head = Head { keys, values, by_distance, stride, reach, tokens: tokens.clone(), width, depth, head };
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

/// One head of one sequence.
struct Head<'a> {
    /// `[words of features, stride]`, with a column for each token.
    keys: &'a [f32],
    /// `[features, stride]`, with a column for each word of tokens.
    values: &'a [f32],
    /// The biases, with the distance 0 at `stride`.
    by_distance: Option<&'a [f32]>,
    stride: usize,
    /// Keys this far from a query do not matter.
    reach: usize,
    tokens: Range<usize>,
    width: usize,
    depth: usize,
    head: usize,
}

impl Head<'_> {
    /// Fills in the context of `GROUPS` groups of queries, from the group `first` on.
    #[inline(always)]
    fn answer<M: Multiplier, const ROWS: usize, const GROUPS: usize>(
        &self,
        multiplier: M,
        first: usize,
        projections: &[Vector<M>],
        context: &mut [Vector<M>],
        scratch: &mut [Vector<M>],
    ) {
        let (&Self { stride, width, depth, .. }, simd) = (self, multiplier.simd());
        let (Range { start, end }, query) = (self.tokens.clone(), first * M::LANES);
        let seen = query.saturating_sub(start + self.reach) / M::PACKED * M::PACKED
            ..(query + GROUPS * M::LANES + self.reach).min(end) - start;
        let (queries, scores) = scratch.as_chunks_mut::<GROUPS>().0.split_at_mut(depth.div_ceil(M::PACKED));
        for group in 0..GROUPS {
            let own = &projections[3 * (first + group) * width + self.head * depth..][..depth];
            for (words, vectors) in queries.iter_mut().zip(own.chunks(M::PACKED)) {
                words[group] = multiplier.words(vectors);
            }
        }

        let zeros = [[simd.splat_f32s(0.0); GROUPS]; ROWS];
        for (scores, key) in scores.as_chunks_mut::<ROWS>().0.iter_mut().zip(seen.clone().step_by(ROWS)) {
            let mut sums = zeros;
            for (word, &vectors) in queries.iter().enumerate() {
                multiplier.accumulate(&mut sums, &self.keys[word * stride + key..][..ROWS].as_chunks().0[0], vectors);
            }
            *scores = sums;
        }
        let (scores, mut scale) = (&mut scores[..seen.len()], (depth as f32).sqrt().recip());
        if let Some(by_distance) = self.by_distance {
            for (scores, key) in scores.iter_mut().zip(seen.clone()) {
                let biases = &by_distance[stride + query - start - key..][..GROUPS * M::LANES];
                for (score, biases) in scores.iter_mut().zip(biases.chunks_exact(M::LANES)) {
                    *score =
                        simd.mul_add_e_f32s(*score, simd.splat_f32s(scale), pod_read_unaligned(cast_slice(biases)));
                }
            }
            scale = 1.0;
        }
        let shares = softmax(multiplier, scores, scale);

        let weights = &scores[..seen.len().div_ceil(M::PACKED)];
        for (tile, values) in self.values.chunks_exact(ROWS * stride).enumerate() {
            let mut rows = [values; ROWS];
            for (index, row) in rows.iter_mut().enumerate() {
                *row = &values[index * stride + seen.start / M::PACKED..][..weights.len()];
            }
            let mut sums = zeros;
            for (word, &vectors) in weights.iter().enumerate() {
                let mut words = [0.0; ROWS];
                for row in 0..ROWS {
                    words[row] = rows[row][word];
                }
                multiplier.accumulate(&mut sums, &words, vectors);
            }
            let sums = sums;
            for group in 0..GROUPS {
                // A group at either end is shared with another sequence.
                let base = query + group * M::LANES;
                let own = simd.mask_between_m32s(start.saturating_sub(base) as u32, (end - base).min(M::LANES) as u32);
                let features = &mut context[(first + group) * width + self.head * depth..][..depth];
                for (feature, sums) in features[tile * ROWS..].iter_mut().zip(&sums) {
                    *feature = simd.select_f32s(own.mask(), simd.mul_f32s(sums[group], shares[group]), *feature);
                }
            }
        }
    }
}

/// Turns `scores`, times `scale`, into words of weights at their start. Returns what makes each query's sum to 1.
#[inline(always)]
fn softmax<M: Multiplier, const GROUPS: usize>(
    multiplier: M,
    scores: &mut [[Vector<M>; GROUPS]],
    scale: f32,
) -> [Vector<M>; GROUPS] {
    let simd = multiplier.simd();
    let mut highest = [simd.splat_f32s(f32::MIN); GROUPS];
    for scores in &*scores {
        for group in 0..GROUPS {
            highest[group] = simd.max_f32s(highest[group], scores[group]);
        }
    }
    // A power of two is the quickest to take.
    let (scale, mut totals) = (simd.splat_f32s(scale * LOG2_E), [simd.splat_f32s(0.0); GROUPS]);
    for word in 0..scores.len().div_ceil(M::PACKED) {
        for group in 0..GROUPS {
            let mut weights = [simd.splat_f32s(0.0); 2];
            for (index, weight) in weights.iter_mut().enumerate().take(M::PACKED) {
                if let Some(scores) = scores.get(word * M::PACKED + index) {
                    *weight = power_of_two(simd, simd.mul_f32s(simd.sub_f32s(scores[group], highest[group]), scale));
                    totals[group] = simd.add_f32s(totals[group], *weight);
                }
            }
            scores[word][group] = multiplier.words(&weights);
        }
    }
    for total in &mut totals {
        *total = simd.div_f32s(simd.splat_f32s(1.0), *total);
    }
    totals
}
