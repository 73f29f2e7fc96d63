//! Every metric of one label, from one pass over the ranked notes.

use super::Values;

const BINS: usize = 10;

/// Notes from the highest score down.
pub(in crate::harm) struct Ranking {
    pub(super) notes: Vec<Ranked>,
    are_probabilities: bool,
}

pub(super) struct Ranked {
    pub(super) row: usize,
    pub(super) score: f64,
    pub(super) is_alert: bool,
}

/// Sums over the notes so far.
#[derive(Default)]
struct Areas {
    positives: f64,
    negatives: f64,
    /// Pairs in which the negative is above the positive. A tie is half.
    losses: f64,
    precisions: f64,
}

impl Areas {
    /// `variance` is that of the number of positives. Given that a note is one, the expected number is higher.
    fn add_tie(&mut self, positives: f64, negatives: f64, variance: f64) {
        self.losses += positives * (self.negatives + negatives / 2.0);
        self.positives += positives;
        self.negatives += negatives;
        if positives > 0.0 {
            self.precisions += (positives * self.positives + variance) / (self.positives + self.negatives);
        }
    }
}

impl Ranking {
    pub(super) fn new(scores: &[f64], is_alert: impl Fn(usize) -> bool, are_probabilities: bool) -> Self {
        let ranked = |(row, &score): (usize, &f64)| Ranked { row, score, is_alert: is_alert(row) };
        let mut notes: Vec<Ranked> = scores.iter().enumerate().map(ranked).collect();
        notes.sort_by(|x, y| y.score.total_cmp(&x.score));
        Self { notes, are_probabilities }
    }

    /// `note` gives a row's weight, and the part of it that has the label. `unseen` holds the weights of a positive and a
    /// negative above all notes, and of two below all; it is `None` where the parts are chances rather than counts.
    pub(in crate::harm) fn measure(&self, note: impl Fn(usize) -> (f64, f64), unseen: Option<[f64; 4]>) -> Values {
        let [found, false_alarm, missed, cleared] = unseen.unwrap_or_default();
        let (mut areas, mut gaps) = (Areas::default(), [0.0; BINS]);
        let (mut notes, mut with_label, mut alerts, mut hits, mut squares) = (0.0, 0.0, 0.0, 0.0, 0.0);
        areas.add_tie(found, false_alarm, 0.0);
        for tied in self.notes.chunk_by(|x, y| x.score == y.score) {
            let (score, mut all, mut positives, mut variance) = (tied[0].score, 0.0, 0.0, 0.0);
            for ranked in tied {
                let (weight, positive) = note(ranked.row);
                (all, positives) = (all + weight, positives + positive);
                if unseen.is_none() && weight > 0.0 {
                    variance += positive * (1.0 - positive / weight);
                }
                if ranked.is_alert {
                    (alerts, hits) = (alerts + weight, hits + positive);
                }
            }
            areas.add_tie(positives, all - positives, variance);
            (notes, with_label) = (notes + all, with_label + positives);
            squares += positives * (1.0 - score).powi(2) + (all - positives) * score.powi(2);
            gaps[((score * BINS as f64).ceil() as usize).clamp(1, BINS) - 1] += all * score - positives;
        }
        areas.add_tie(missed, cleared, 0.0);
        let (all_hits, all_alerts) = (hits + found, alerts + found + false_alarm);
        let per_probability = if self.are_probabilities { notes } else { f64::NAN };
        Values([
            1.0 - areas.losses / (areas.positives * areas.negatives),
            areas.precisions / areas.positives,
            all_hits / all_alerts,
            all_hits / areas.positives,
            2.0 * all_hits / (all_alerts + areas.positives),
            squares / per_probability,
            gaps.iter().map(|gap| gap.abs()).sum::<f64>() / per_probability,
            with_label / notes,
            alerts / notes,
        ])
    }
}
