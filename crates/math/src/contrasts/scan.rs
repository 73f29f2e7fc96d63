//! The z-scores of many columns, a batch of labellings at a time.

use noteshift_core::SharedColumn;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use super::panel::{LANES, Panel};
use super::spread::Spreads;
use super::tails::Tail;
use super::{Batch, Contrasts};

/// The z-scores of some columns.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ZScores {
    /// Each column's under the real labelling: positive when it is larger in A.
    pub observed: Vec<f32>,
    /// The largest absolute one under each labelling, the real one first.
    pub largest: Vec<f64>,
}

pub(super) struct Scan<'a> {
    contrasts: &'a Contrasts,
    columns: Vec<Scaled>,
    scores: ZScores,
}

struct Scaled {
    column: SharedColumn,
    totals: Vec<(u32, f32)>,
    /// Turns its weighted sum into a z-score.
    scale: f64,
    tail: Option<Box<Tail>>,
}

/// Enough parts to keep many cores busy, and few enough to make room for each. Long columns lie together, so any core
/// may take any part.
fn parts<T: Sync>(columns: &[T]) -> impl ParallelIterator<Item = &[T]> {
    columns.par_chunks(columns.len().div_ceil(16 * rayon::current_num_threads()).max(1)).with_max_len(1)
}

impl<'a> Scan<'a> {
    pub(super) fn new(contrasts: &'a Contrasts, columns: &[SharedColumn]) -> Self {
        let layout = &contrasts.layout;
        let length = layout.length(|cell| layout.cells[cell].share);
        let scale = |columns: &[SharedColumn]| {
            let mut spreads = Spreads::new(layout);
            let scaled = |shared: &SharedColumn| {
                let column = &*shared.read();
                let (variance, totals) = spreads.of(column);
                // What no labelling moves by more than rounding does not differ.
                let moves = variance > 1e-10 * shared.moments()[1];
                let tails = contrasts.tails.as_ref().filter(|_| column.values().is_none());
                let tail = tails.map(|tails| Box::new(tails.tail(&totals)));
                Scaled {
                    column: shared.clone(),
                    totals,
                    scale: if moves { length / variance.sqrt() } else { 0.0 },
                    tail,
                }
            };
            Vec::from_iter(columns.iter().map(scaled))
        };
        let columns = parts(columns).flat_map_iter(scale).collect();
        Self { contrasts, columns, scores: ZScores::default() }
    }

    /// Adds the next of the contrasts' [batches](Contrasts::batches).
    pub(super) fn add(&mut self, batch: &Batch<'_>) {
        let contrasts = self.contrasts;
        let score = |columns| Arch::new().dispatch(Score { contrasts, columns, panels: &batch.panels });
        let parts: Vec<_> = parts(&self.columns).map(score).collect();
        if self.scores.largest.is_empty() {
            self.scores.observed = parts.iter().flat_map(|(first, _)| first).copied().collect();
        }
        let largest = |lane: usize| parts.iter().map(|(_, most)| most.as_flattened()[lane]).fold(0.0, f32::max);
        self.scores.largest.extend((0..batch.labellings).map(largest).map(f64::from));
    }

    /// The z-scores under the labellings so far.
    pub(super) fn scores(&self) -> &ZScores {
        &self.scores
    }
}

/// The z-score of each column under the first labelling of some panels, and the largest under each labelling. It is
/// compiled for the widest vectors that the CPU has. The order of its sums is fixed, so the result is the same with any.
struct Score<'a> {
    contrasts: &'a Contrasts,
    columns: &'a [Scaled],
    panels: &'a [Panel],
}

impl WithSimd for Score<'_> {
    type Output = (Vec<f32>, Vec<[f32; LANES]>);

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let (mut first, mut largest) = (Vec::new(), vec![[0.0f32; LANES]; self.panels.len()]);
        for (place, own) in self.columns.iter().enumerate() {
            let column = &*own.column.read();
            for (panel, largest) in self.panels.iter().zip(&mut largest) {
                let mut scores = panel.sums(simd, column, &own.totals).map(|sum| (sum * own.scale) as f32);
                if let (Some(tails), Some(tail)) = (&self.contrasts.tails, &own.tail) {
                    scores = scores.map(|z| tails.rescale(tail, z));
                }
                for (most, z) in largest.iter_mut().zip(scores) {
                    *most = most.max(z.abs());
                }
                if first.len() == place {
                    first.push(scores[0]);
                }
            }
        }
        (first, largest)
    }
}
