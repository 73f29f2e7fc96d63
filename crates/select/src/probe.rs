//! The linear-probe selector.

use noteshift_core::{Error, Pool, Progress, Result, Selection, Selector, Side};
use noteshift_math::Logistic;

/// Scores a note by P(A) from L2-regularised logistic regression on the frozen embeddings.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    penalty: f32,
}

impl Probe {
    /// A probe with a penalty of 1, which is scikit-learn's default.
    pub fn new() -> Self {
        Self { penalty: 1.0 }
    }

    /// Sets the L2 penalty. A larger one moves the probe towards the mean difference.
    pub fn with_penalty(mut self, penalty: f32) -> Result<Self> {
        if penalty > 0.0 && penalty.is_finite() {
            self.penalty = penalty;
            return Ok(self);
        }
        Err(Error::setting("penalty", format!("must be a positive number, not {penalty}")))
    }
}

impl Default for Probe {
    fn default() -> Self {
        Self::new()
    }
}

impl Selector for Probe {
    fn name(&self) -> &str {
        "probe"
    }

    fn select(&self, pool: &Pool<'_>, k: usize, _seed: u64, _progress: &dyn Progress) -> Result<Selection> {
        let rows = pool.embeddings().view();
        let in_a: Vec<bool> = (0..rows.nrows()).map(|row| pool.side(row) == Side::A).collect();
        let scores = Logistic::fit(rows, &in_a, self.penalty)?.probabilities(rows)?;
        Selection::from_scores(pool, &scores, k)
    }
}
