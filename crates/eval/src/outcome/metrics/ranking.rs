//! AUROC and average precision in every resample, from one pass over the ranked notes.

use ndarray::{ArrayView2, Zip};
use noteshift_core::Labelled;

use crate::outcome::bootstrap::{Draws, Resamples};

/// A note in a ranking.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) row: usize,
    pub(super) score: f32,
    pub(super) is_positive: bool,
}

/// The AUROC and the average precision.
pub(super) fn areas(mut entries: Vec<Entry>, resamples: &Resamples) -> (Draws, Draws) {
    let zeros = || Draws::zeros(resamples.draws());
    let (mut positives, mut negatives, mut losses, mut precisions) = (zeros(), zeros(), zeros(), zeros());
    if !entries.iter().any(|entry| entry.is_positive) {
        return (zeros() * f64::NAN, zeros() * f64::NAN);
    }
    entries.sort_unstable_by(|x, y| y.score.total_cmp(&x.score));

    // Most notes lack a label, and a run of those only needs counting.
    let mut passed = Vec::new();
    for tied in entries.chunk_by(|x, y| x.score == y.score) {
        let rows =
            |is_positive| tied.iter().filter(move |entry| entry.is_positive == is_positive).map(|entry| entry.row);
        if rows(true).next().is_none() {
            passed.extend(rows(false));
            continue;
        }
        let (tied_positives, tied_negatives) = (resamples.count(rows(true)), resamples.count(rows(false)));
        negatives += &resamples.count(passed.drain(..));
        Zip::from(&mut losses)
            .and(&tied_positives)
            .and(&negatives)
            .and(&tied_negatives)
            .for_each(|losses, found, above, level| *losses += found * (above + level / 2.0));
        positives += &tied_positives;
        negatives += &tied_negatives;
        Zip::from(&mut precisions)
            .and(&tied_positives)
            .and(&positives)
            .and(&negatives)
            .for_each(|sum, found, hits, misses| *sum += found * hits / (hits + misses).max(1.0));
    }
    negatives += &resamples.count(passed);
    (1.0 - losses / (&positives * negatives), precisions / positives)
}

/// How well the probability of one class tells its notes from those of one other.
pub(super) fn one_versus_one(
    scores: ArrayView2<'_, f32>,
    truth: &Labelled,
    classes: [usize; 2],
    resamples: &Resamples,
) -> Draws {
    let notes = truth.labels().iter().enumerate().filter(|(_, labels)| classes.contains(&labels[0]));
    let entry = |(row, labels): (usize, &Vec<usize>)| Entry {
        row,
        score: scores[[row, classes[0]]],
        is_positive: labels[0] == classes[0],
    };
    areas(notes.map(entry).collect(), resamples).0
}
