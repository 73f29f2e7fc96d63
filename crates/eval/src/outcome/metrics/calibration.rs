//! Whether probabilities mean what they say.

use ndarray::{ArrayView1, ArrayView2};
use noteshift_core::{Labelled, TaskKind};
use serde::Serialize;

const BINS: usize = 10;

/// Similar probabilities, and how often they came true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CalibrationBin {
    /// How many probabilities are in the bin.
    pub count: usize,
    /// Their mean.
    pub predicted: f64,
    /// The share of them that came true.
    pub observed: f64,
}

/// Each probability of one note, with its truth as 0 or 1.
fn outcomes<'a>(scores: ArrayView1<'a, f32>, labels: &'a [usize]) -> impl Iterator<Item = (f64, f64)> + 'a {
    let outcome = |(label, &score)| (f64::from(score), f64::from(labels.binary_search(&label).is_ok()));
    scores.into_iter().enumerate().map(outcome)
}

pub(super) fn bins(scores: ArrayView2<'_, f32>, truth: &Labelled) -> Vec<CalibrationBin> {
    let mut bins = vec![CalibrationBin::default(); BINS];
    for (score, outcome) in scores.outer_iter().zip(truth.labels()).flat_map(|(row, labels)| outcomes(row, labels)) {
        // A bin holds its upper edge, as in scikit-learn.
        let bin = &mut bins[((score * BINS as f64).ceil() as usize).saturating_sub(1)];
        bin.count += 1;
        bin.predicted += score;
        bin.observed += outcome;
    }
    bins.retain(|bin| bin.count > 0);
    for bin in &mut bins {
        bin.predicted /= bin.count as f64;
        bin.observed /= bin.count as f64;
    }
    bins
}

pub(super) fn error(bins: &[CalibrationBin]) -> Option<f64> {
    let count: usize = bins.iter().map(|bin| bin.count).sum();
    let gaps: f64 = bins.iter().map(|bin| bin.count as f64 * (bin.predicted - bin.observed).abs()).sum();
    (count > 0).then(|| gaps / count as f64)
}

/// Each note's term of the Brier score.
pub(super) fn squared_errors(scores: ArrayView2<'_, f32>, truth: &Labelled) -> Vec<f64> {
    let among = if truth.task().kind() == TaskKind::MultiClass { 1.0 } else { scores.ncols() as f64 };
    let sum = |row, labels| outcomes(row, labels).map(|(score, outcome)| (score - outcome).powi(2)).sum::<f64>();
    scores.outer_iter().zip(truth.labels()).map(|(row, labels)| sum(row, labels) / among).collect()
}
