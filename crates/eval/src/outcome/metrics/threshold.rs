//! The probability from which a label counts as predicted.

use ndarray::ArrayView1;
use noteshift_core::{Error, Labelled, Predictions, Result, Task, TaskKind};
use serde::Serialize;

/// The probability from which a label counts as predicted; 0.5 by default. A multi-class task needs none, because its
/// likeliest class is predicted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Threshold(f32);

impl Default for Threshold {
    fn default() -> Self {
        Self(0.5)
    }
}

impl Threshold {
    /// A probability from 0 to 1.
    pub fn new(probability: f32) -> Result<Self> {
        if !(0.0..=1.0).contains(&probability) {
            return Err(Error::setting("threshold", format!("must be from 0 to 1, not {probability}")));
        }
        Ok(Self(probability))
    }

    /// The one with the best F1 over all notes and labels. Choose it on validation notes, not on those to be scored.
    ///
    /// A calibrated model of a rare outcome seldom reaches 0.5, so at the default it may raise no alarm at all.
    pub fn best_f1(predictions: &Predictions, truth: &Labelled) -> Result<Self> {
        super::check_fit(predictions, truth)?;
        let has = |(row, label): (usize, usize)| truth.labels()[row].binary_search(&label).is_ok();
        let mut scored: Vec<(f32, bool)> = predictions.view().indexed_iter().map(|(at, &x)| (x, has(at))).collect();
        scored.sort_unstable_by(|x, y| y.0.total_cmp(&x.0));
        let positives: usize = truth.positives().iter().sum();

        let (mut hits, mut predicted, mut best) = (0, 0, (0.0, Self::default()));
        for tied in scored.chunk_by(|x, y| x.0 == y.0) {
            hits += tied.iter().filter(|(_, has)| *has).count();
            predicted += tied.len();
            let f1 = 2.0 * hits as f64 / (positives + predicted) as f64;
            if f1 > best.0 {
                let next = scored.get(predicted).map_or(0.0, |next| next.0);
                best = (f1, Self((tied[0].0 + next) / 2.0));
            }
        }
        Ok(best.1)
    }

    /// The probability.
    pub fn probability(self) -> f32 {
        self.0
    }

    /// For each note, the labels that are predicted.
    pub(in crate::outcome) fn apply(self, predictions: &Predictions, task: &Task) -> Vec<Vec<usize>> {
        let decide = |row: ArrayView1<'_, f32>| match task.kind() {
            TaskKind::MultiClass => Vec::from_iter((0..row.len()).min_by(|&x, &y| row[y].total_cmp(&row[x]))),
            _ => (0..row.len()).filter(|&label| row[label] >= self.0).collect(),
        };
        predictions.view().outer_iter().map(decide).collect()
    }
}
