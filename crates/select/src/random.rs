//! The random selector.

use std::collections::HashSet;

use noteshift_core::{Pick, Pool, Progress, Result, Selection, Selector, Side};
use rand::seq::SliceRandom;

/// Draws k notes from each side, with no text twice. Every score is 0.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Random;

impl Random {
    /// The selector, which has no settings.
    pub fn new() -> Self {
        Self
    }
}

impl Selector for Random {
    fn name(&self) -> &str {
        "random"
    }

    fn select(&self, pool: &Pool<'_>, k: usize, seed: u64, _progress: &dyn Progress) -> Result<Selection> {
        let mut rng = noteshift_math::rng(seed, "random selector");
        let mut queues = [Side::A, Side::B].map(|side| {
            let mut rows: Vec<usize> = pool.rows(side).collect();
            rows.shuffle(&mut rng);
            rows.into_iter()
        });
        let mut seen = HashSet::new();
        let mut picks = [Vec::new(), Vec::new()];
        // The sides take turns, so that neither uses up the texts that they share.
        for _ in 0..k.min(pool.notes().len()) {
            for (queue, picks) in queues.iter_mut().zip(&mut picks) {
                picks.extend(queue.find(|&row| seen.insert(pool.notes()[row].body())).map(|row| Pick::new(row, 0.0)));
            }
        }
        let [a, b] = picks;
        Ok(Selection::new(a, b))
    }
}
