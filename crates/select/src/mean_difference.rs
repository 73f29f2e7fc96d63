//! The mean-difference selector.

use ndarray::{Axis, Slice};
use noteshift_core::{Pool, Progress, Result, Selection, Selector, Side};

/// Scores a note by the dot product of its embedding with mean(A) − mean(B), less that of the point midway between
/// the means, so that a positive score is nearer A.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MeanDifference;

impl MeanDifference {
    /// The selector, which has no settings.
    pub fn new() -> Self {
        Self
    }
}

impl Selector for MeanDifference {
    fn name(&self) -> &str {
        "mean-diff"
    }

    fn select(&self, pool: &Pool<'_>, k: usize, _seed: u64, _progress: &dyn Progress) -> Result<Selection> {
        let rows = pool.embeddings().view();
        let [a, b] = [Side::A, Side::B].map(|side| {
            let side = pool.rows(side);
            rows.slice_axis(Axis(0), Slice::from(side.clone())).sum_axis(Axis(0)) / side.len() as f32
        });
        let direction = &a - &b;
        let midpoint = 0.5 * (a + b).dot(&direction);
        let scores: Vec<f64> = rows.outer_iter().map(|row| f64::from(row.dot(&direction) - midpoint)).collect();
        Selection::from_scores(pool, &scores, k)
    }
}
