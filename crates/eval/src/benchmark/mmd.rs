//! How far apart the sides' embeddings came out.

use noteshift_core::{Pool, Side};
use noteshift_math::Rbf;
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
        let (counts, rows) = ([a.len(), b.len()], [a, b].concat());
        let embeddings = pool.embeddings();
        let thinned =
            embeddings.select(&Vec::from_iter(rows.iter().copied().step_by(rows.len().div_ceil(NOTES_FOR_MEDIAN))));
        let sample = (rows.len() < embeddings.len()).then(|| embeddings.select(&rows));
        let (within, across) = Rbf::at_median_distance(thinned.view())
            .mean_within_and_across(sample.as_ref().unwrap_or(embeddings).view(), counts[0]);
        let (within, across) = ([0, 1].map(|side| (within[side], counts[side] as f64)), 2.0 * across);
        // The unbiased estimator leaves out each note's kernel with itself, which is 1.
        let without_own =
            |(mean, notes): (f64, f64)| if notes > 1.0 { (notes * mean - 1.0) / (notes - 1.0) } else { mean };
        Self {
            biased: (within[0].0 + within[1].0 - across) as f32,
            unbiased: (without_own(within[0]) + without_own(within[1]) - across) as f32,
        }
    }
}
