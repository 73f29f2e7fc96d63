//! What a score meant in the reference.

use std::collections::HashSet;

use noteshift_core::Result;
use serde::{Deserialize, Serialize};

use super::fit::{Example, Fit, dot};
use super::input::Scale;
use crate::{Chances, Estimation, Estimator, Periods, ScoredNotes};

/// Trusts the scores: a score is taken to mean what it did in the reference, as in confidence-based performance
/// estimation. It reads no text, and so cannot see a broken feed or a footer that fools the model.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScoreEstimator;

impl Estimator for ScoreEstimator {
    fn name(&self) -> &str {
        "scores"
    }

    fn estimate(&self, periods: &Periods<'_>) -> Result<Estimation> {
        let chances =
            |&label: &usize| Calibration::new(periods.reference, label).chances(&periods.current.scores()[label]);
        Ok(Estimation::new(periods.labels.iter().map(chances).collect()))
    }
}

/// The log-odds of one label, as a line in the score's level that bends twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Calibration {
    pub(super) scale: Scale,
    /// The levels of the middle note, and of the one that has as many above it as have the label.
    bends: [f64; 2],
    fit: Fit,
}

impl Calibration {
    pub(super) const COLUMNS: usize = 4;

    pub(super) fn new(reference: &ScoredNotes, label: usize) -> Self {
        let (scale, truth) = (Scale::of(&reference.scores()[label]), labels(reference, label));
        let levels = scale.levels(&reference.scores()[label]);
        let mut sorted = levels.clone();
        sorted.sort_by(f64::total_cmp);
        let negatives = truth.iter().filter(|&&has| !has).count();
        let bends = [sorted[negatives / 2], sorted[negatives]];
        let rows = levels.iter().map(|&level| row(bends, level));
        let fit = Fit::new(&examples(rows, &truth, &weights(reference, vec![1.0; truth.len()])), Self::COLUMNS);
        Self { scale, bends, fit }
    }

    pub(super) fn row(&self, level: f64) -> Vec<f64> {
        row(self.bends, level)
    }

    pub(super) fn log_odds(&self, level: f64) -> f64 {
        self.fit.log_odds(&self.row(level))
    }

    pub(super) fn chances(&self, scores: &[f64]) -> Chances {
        let rows = self.scale.levels(scores).into_iter().map(|level| self.row(level));
        rows.map(|row| (self.fit.log_odds(&row), self.fit.doubts(&row))).collect()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.fit.is_whole(Self::COLUMNS)
    }
}

/// A column's factor is its prior's spread, so the slope is nearly free, and a bend needs evidence.
fn row([low, high]: [f64; 2], level: f64) -> Vec<f64> {
    vec![Fit::ONE, 3.0 * (level - high), 0.3 * (level - low).min(0.0), 0.3 * (level - high).max(0.0)]
}

/// Whether each note of the reference has the label.
pub(super) fn labels(reference: &ScoredNotes, label: usize) -> Vec<bool> {
    reference.truth(label).into_iter().map(|has| has == Some(true)).collect()
}

/// Rescales the notes' weights to sum to the number of independent notes that they are worth.
pub(super) fn weights(notes: &ScoredNotes, mut weights: Vec<f64>) -> Vec<f64> {
    let independent = HashSet::<usize>::from_iter(notes.units()).len() as f64 / weights.len() as f64;
    let factor = independent * weights.iter().sum::<f64>() / dot(&weights, &weights);
    weights.iter_mut().for_each(|weight| *weight *= factor);
    weights
}

pub(super) fn examples(rows: impl Iterator<Item = Vec<f64>>, truth: &[bool], weights: &[f64]) -> Vec<Example> {
    rows.zip(truth).zip(weights).map(|((row, &has), &weight)| Example::new(row, has, weight)).collect()
}
