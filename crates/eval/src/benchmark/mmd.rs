//! How far apart the sides' embeddings came out.

use std::ops::Range;

use ndarray::s;
use noteshift_core::{Pool, Side};
use noteshift_math::Rbf;
use serde::{Deserialize, Serialize};

/// The kernel's memory and time grow with the square of this.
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
        let (a, b, rows) = (0..a.len(), a.len()..a.len() + b.len(), pool.embeddings().select(&[a, b].concat()));
        let step = rows.len().div_ceil(NOTES_FOR_MEDIAN);
        let thinned = rows.select(&(0..rows.len()).step_by(step).collect::<Vec<_>>());
        let kernel = Rbf::at_median_distance(thinned.view()).matrix(rows.view());

        let mean = |x: &Range<usize>, y: &Range<usize>| {
            let sum: f64 = kernel.slice(s![x.clone(), y.clone()]).outer_iter().map(|row| f64::from(row.sum())).sum();
            sum / (x.len() * y.len()) as f64
        };
        let (within, across) = ([&a, &b].map(|side| (mean(side, side), side.len() as f64)), 2.0 * mean(&a, &b));
        // The unbiased estimator leaves out each note's kernel with itself, which is 1.
        let without_own =
            |(mean, notes): (f64, f64)| if notes > 1.0 { (notes * mean - 1.0) / (notes - 1.0) } else { mean };
        Self {
            biased: (within[0].0 + within[1].0 - across) as f32,
            unbiased: (without_own(within[0]) + without_own(within[1]) - across) as f32,
        }
    }
}
