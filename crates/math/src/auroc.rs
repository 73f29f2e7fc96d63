//! The area under the ROC curve.

use noteshift_core::{Error, Labelled, Predictions, Result, TaskKind};
use rayon::prelude::*;

/// The chance that a positive scores above a negative, a tie counting half. `None` unless there are both.
pub fn auroc(scored: impl IntoIterator<Item = (f32, bool)>) -> Option<f64> {
    let mut scored: Vec<(f32, bool)> = scored.into_iter().collect();
    scored.sort_unstable_by(|x, y| x.0.total_cmp(&y.0));
    let (mut negatives, mut wins) = (0.0, 0.0);
    for tied in scored.chunk_by(|x, y| x.0 == y.0) {
        let positives = tied.iter().filter(|(_, is_positive)| *is_positive).count() as f64;
        let tied_negatives = tied.len() as f64 - positives;
        wins += positives * (negatives + tied_negatives / 2.0);
        negatives += tied_negatives;
    }
    let pairs = negatives * (scored.len() as f64 - negatives);
    (pairs > 0.0).then(|| wins / pairs)
}

/// The macro AUROC by the rules of van Aken et al. (2021). `None` if no label can be scored, which cannot happen on
/// the validation notes of a [`Training`](noteshift_core::Training).
///
/// A binary or multi-label task takes the plain mean over the labels that some of these notes have and some lack. A
/// multi-class task takes the one-versus-one mean of Hand and Till (2001) over the classes that are present.
pub fn macro_auroc(predictions: &Predictions, truth: &Labelled) -> Result<Option<f64>> {
    let (scores, labels) = (predictions.view(), truth.labels());
    Error::check_shape("predictions", truth.len(), scores.nrows())?;
    Error::check_shape("probabilities for each note", truth.task().labels().len(), scores.ncols())?;

    let present: Vec<usize> = (0..).zip(truth.positives()).filter(|&(_, count)| count > 0).map(|x| x.0).collect();
    let areas_of = |&label: &usize| -> Vec<f64> {
        let column = scores.column(label);
        let scored = || column.iter().zip(labels).map(|(&score, labels)| (score, labels));
        if truth.task().kind() != TaskKind::MultiClass {
            return Vec::from_iter(auroc(scored().map(|(score, labels)| (score, labels.contains(&label)))));
        }
        let against = |&other: &usize| {
            let pair = scored().filter(|(_, labels)| [label, other].contains(&labels[0]));
            auroc(pair.map(|(score, labels)| (score, labels[0] == label)))
        };
        present.iter().filter_map(against).collect()
    };
    let areas: Vec<f64> = present.par_iter().flat_map_iter(areas_of).collect();
    Ok((!areas.is_empty()).then(|| areas.iter().sum::<f64>() / areas.len() as f64))
}
