//! One head's attention over one sequence, for a few groups of queries at a time.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use pulp::Simd;
use pulp::bytemuck::{cast_slice, pod_read_unaligned};

use super::functions::{FINE, ROUGH, power_of_two};
use super::multiplier::{Multiplier, Vector, prefetch};

pub(super) struct Head<'a> {
    /// `[words of features, stride]`, with a column for each token of the sequence's groups.
    pub(super) keys: &'a [f32],
    /// `[features, stride]`, with a column for each word of the sequence's own tokens.
    pub(super) values: &'a [f32],
    /// The biases, with the distance 0 at `stride`.
    pub(super) by_distance: Option<&'a [f32]>,
    pub(super) stride: usize,
    /// Keys this far from a query do not matter.
    pub(super) reach: usize,
    /// The sequence's place in the batch.
    pub(super) tokens: Range<usize>,
    /// The words of all the heads, and of one.
    pub(super) width: usize,
    pub(super) words: usize,
    pub(super) head: usize,
}

impl Head<'_> {
    /// Fills in the context of `GROUPS` groups of queries, from the group `first` on.
    #[inline(always)]
    pub(super) fn answer<M: Multiplier, const ROWS: usize, const GROUPS: usize>(
        &self,
        multiplier: M,
        first: usize,
        projections: &[Vector<M>],
        context: &mut [Vector<M>],
        scores: &mut [Vector<M>],
    ) {
        let (&Self { stride, width, words, head, .. }, simd) = (self, multiplier.simd());
        let (Range { start, end }, query) = (self.tokens.clone(), first * M::LANES);
        let seen = query.saturating_sub(start + self.reach) / M::PACKED * M::PACKED
            ..(query + GROUPS * M::LANES + self.reach).min(end) - start;
        let (scores, depth) = (scores.as_chunks_mut::<GROUPS>().0, words * M::PACKED);
        let queries: [_; GROUPS] =
            std::array::from_fn(|group| &projections[3 * (first + group) * width + head * words..][..words]);

        let (mut ahead, share) = ((head + 1) * words..(head + 2) * words, (words * ROWS).div_ceil(seen.len()));
        for (scores, key) in scores.as_chunks_mut::<ROWS>().0.iter_mut().zip(seen.clone().step_by(ROWS)) {
            // The next head's projections, and the place for this one's context, come into the cache meanwhile.
            for word in ahead.by_ref().take(share) {
                for part in 3 * first..3 * (first + GROUPS) {
                    prefetch(projections.as_ptr().wrapping_add(part * width + word));
                }
                for group in first..first + GROUPS {
                    prefetch(context.as_ptr().wrapping_add(group * width + word - words));
                }
            }
            *scores = self.score(multiplier, start % M::LANES + key, &queries);
        }
        // A key that gets no weight fills the last word.
        let scores = &mut scores[..seen.len().next_multiple_of(M::PACKED)];
        scores[seen.len()..].fill([simd.splat_f32s(f32::MIN); GROUPS]);
        let mut scale = (depth as f32).sqrt().recip();
        if let Some(by_distance) = self.by_distance {
            for (scores, key) in scores.iter_mut().zip(seen.clone()) {
                let biases = &by_distance[stride + query - start - key..][..GROUPS * M::LANES];
                for (score, biases) in scores.iter_mut().zip(biases.chunks_exact(M::LANES)) {
                    let biases = pod_read_unaligned(cast_slice(biases));
                    *score = simd.mul_add_e_f32s(*score, simd.splat_f32s(scale), biases);
                }
            }
            scale = 1.0;
        }
        let shares = softmax(multiplier, scores, scale);

        let weights = &scores[..scores.len() / M::PACKED];
        for feature in (0..depth).step_by(ROWS) {
            let sums = self.mix::<M, ROWS, GROUPS>(multiplier, feature, seen.start / M::PACKED, weights);
            for group in 0..GROUPS {
                // A group at either end is shared with another sequence.
                let base = query + group * M::LANES;
                let own = simd.mask_between_m32s(start.saturating_sub(base) as u32, (end - base).min(M::LANES) as u32);
                let context = &mut context[(first + group) * width + head * words..][feature / M::PACKED..words];
                let mut means = [shares[group]; ROWS];
                for row in 0..ROWS {
                    means[row] = simd.mul_f32s(sums[row][group], shares[group]);
                }
                for (word, means) in context.iter_mut().zip(means.chunks_exact(M::PACKED)) {
                    *word = simd.select_f32s(own.mask(), multiplier.words(means), *word);
                }
            }
        }
    }

    /// The products of `queries` with `ROWS` keys, from this `column` on.
    #[inline(always)]
    fn score<M: Multiplier, const ROWS: usize, const GROUPS: usize>(
        &self,
        multiplier: M,
        column: usize,
        queries: &[&[Vector<M>]; GROUPS],
    ) -> [[Vector<M>; GROUPS]; ROWS] {
        let mut sums = [[multiplier.simd().splat_f32s(0.0); GROUPS]; ROWS];
        for (word, keys) in (0..self.words).zip(self.keys.chunks_exact(self.stride)) {
            let vectors = queries.map(|queries| queries[word]);
            multiplier.accumulate(&mut sums, &keys[column..][..ROWS].as_chunks().0[0], vectors);
        }
        sums
    }

    /// The weighted sums of `ROWS` features of the values, from this `feature` and `column` on.
    #[inline(always)]
    fn mix<M: Multiplier, const ROWS: usize, const GROUPS: usize>(
        &self,
        multiplier: M,
        feature: usize,
        column: usize,
        weights: &[[Vector<M>; GROUPS]],
    ) -> [[Vector<M>; GROUPS]; ROWS] {
        let mut rows = [self.values; ROWS];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = &self.values[(feature + index) * self.stride + column..][..weights.len()];
        }
        let mut sums = [[multiplier.simd().splat_f32s(0.0); GROUPS]; ROWS];
        for (word, &vectors) in weights.iter().enumerate() {
            let mut words = [0.0; ROWS];
            for row in 0..ROWS {
                words[row] = rows[row][word];
            }
            multiplier.accumulate(&mut sums, &words, vectors);
        }
        sums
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
    for highest in &mut highest {
        *highest = simd.neg_f32s(simd.mul_f32s(*highest, scale));
    }
    for word in 0..scores.len() / M::PACKED {
        let mut weights = [[simd.splat_f32s(0.0); 2]; GROUPS];
        for (index, scores) in scores[word * M::PACKED..][..M::PACKED].iter().enumerate() {
            for group in 0..GROUPS {
                let power = simd.mul_add_e_f32s(scores[group], scale, highest[group]);
                weights[group][index] =
                    if M::PACKED == 1 { power_of_two(simd, power, FINE) } else { power_of_two(simd, power, ROUGH) };
                totals[group] = simd.add_f32s(totals[group], weights[group][index]);
            }
        }
        for group in 0..GROUPS {
            scores[word][group] = multiplier.words(&weights[group]);
        }
    }
    for total in &mut totals {
        *total = simd.div_f32s(simd.splat_f32s(1.0), *total);
    }
    totals
}
