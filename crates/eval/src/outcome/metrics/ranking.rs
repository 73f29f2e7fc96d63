//! AUROC and average precision in every resample, from one pass over the ranked notes.

use ndarray::{ArrayView2, Zip};
use noteshift_core::Labelled;

use crate::outcome::bootstrap::{Draws, Resamples, Unseen};

/// A note in a ranking.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) row: usize,
    pub(super) score: f32,
    pub(super) is_positive: bool,
}

/// What the positives and the negatives may have lacked.
pub(super) fn unseen(entries: &[Entry], resamples: &Resamples) -> [Unseen; 2] {
    [true, false].map(|is_positive| resamples.unseen(rows(entries, is_positive)))
}

fn rows(entries: &[Entry], is_positive: bool) -> impl Iterator<Item = usize> {
    entries.iter().filter(move |entry| entry.is_positive == is_positive).map(|entry| entry.row)
}

/// The AUROC and the average precision.
pub(super) fn areas(mut entries: Vec<Entry>, [had, lacked]: &[Unseen; 2], resamples: &Resamples) -> (Draws, Draws) {
    let zeros = || Draws::zeros(resamples.draws());
    let mut sums = Sums { positives: zeros(), negatives: zeros(), losses: zeros(), precisions: zeros() };
    if !entries.iter().any(|entry| entry.is_positive) {
        return (zeros() * f64::NAN, zeros() * f64::NAN);
    }
    entries.sort_unstable_by(|x, y| y.score.total_cmp(&x.score));

    sums.add_tie(&had.right, &lacked.wrong);
    // Most notes lack a label, and a run of those only needs counting.
    let mut passed = Vec::new();
    for tied in entries.chunk_by(|x, y| x.score == y.score) {
        if rows(tied, true).next().is_none() {
            passed.extend(rows(tied, false));
            continue;
        }
        sums.negatives += &resamples.count(passed.drain(..));
        sums.add_tie(&resamples.count(rows(tied, true)), &resamples.count(rows(tied, false)));
    }
    sums.negatives += &resamples.count(passed);
    sums.add_tie(&had.wrong, &lacked.right);
    (1.0 - sums.losses / (&sums.positives * sums.negatives), sums.precisions / sums.positives)
}

/// Each draw's sums over the notes from the highest score down.
struct Sums {
    positives: Draws,
    negatives: Draws,
    /// Pairs in which the negative is above the positive. A tie is half.
    losses: Draws,
    precisions: Draws,
}

impl Sums {
    fn add_tie(&mut self, positives: &Draws, negatives: &Draws) {
        Zip::from(&mut self.losses)
            .and(positives)
            .and(&self.negatives)
            .and(negatives)
            .for_each(|losses, found, above, level| *losses += found * (above + level / 2.0));
        self.positives += positives;
        self.negatives += negatives;
        Zip::from(&mut self.precisions)
            .and(positives)
            .and(&self.positives)
            .and(&self.negatives)
            .for_each(|sum, found, hits, misses| *sum += found * hits / (hits + misses).max(f64::MIN_POSITIVE));
    }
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
    let entries: Vec<Entry> = notes.map(entry).collect();
    let unseen = unseen(&entries, resamples);
    areas(entries, &unseen, resamples).0
}
