//! How far apart the sides' embeddings came out.

use noteshift_core::{Pool, Side};
use noteshift_math::{Estimator, KernelSums, Rbf};
use serde::{Deserialize, Serialize};

/// The kernel's time grows with the square of this.
const MOST_NOTES_A_SIDE: usize = 2000;
/// Their 31,000 pairs fix the median distance well, for a sixteenth of the work of 1,000 notes.
const NOTES_FOR_MEDIAN: usize = 250;

/// Squared MMD with an RBF kernel at the median distance, by both estimators. An f32 reads back from JSON exactly.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Mmd {
    pub(super) biased: f32,
    pub(super) unbiased: f32,
}

impl Mmd {
    pub(super) fn of(pool: &Pool<'_>) -> Self {
        let [a, b] = [Side::A, Side::B].map(|side| pool.rows(side).take(MOST_NOTES_A_SIDE).collect::<Vec<_>>());
        let (count_a, rows) = (a.len(), [a, b].concat());
        let embeddings = pool.embeddings();
        let thinned =
            embeddings.select(&Vec::from_iter(rows.iter().copied().step_by(rows.len().div_ceil(NOTES_FOR_MEDIAN))));
        let sample = (rows.len() < embeddings.len()).then(|| embeddings.select(&rows));
        let rbf = Rbf::at_median_distance(thinned.view());
        let sums = KernelSums::exact(rbf, sample.as_ref().unwrap_or(embeddings).view(), count_a);
        Self { biased: sums.mmd(Estimator::Biased) as f32, unbiased: sums.mmd(Estimator::Unbiased) as f32 }
    }
}
