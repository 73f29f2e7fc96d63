//! One label's measure on weighted notes, and how each note's weight moves it.

use crate::outcome::Measure;

/// A note in a contest.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Where its weight is.
    pub(super) place: usize,
    pub(super) score: f32,
    pub(super) is_positive: bool,
    pub(super) is_predicted: bool,
}

/// The notes over which one measure of one label is taken, in runs of equal score from the highest down.
pub(super) struct Contest {
    measure: Measure,
    entries: Vec<Entry>,
}

impl Contest {
    pub(super) fn new(measure: Measure, mut entries: Vec<Entry>) -> Self {
        entries.retain(|entry| match measure {
            Measure::Precision => entry.is_predicted,
            Measure::Recall => entry.is_positive,
            Measure::Auroc | Measure::Auprc => true,
        });
        entries.sort_by(|x, y| y.score.total_cmp(&x.score));
        Self { measure, entries }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Gives the measure, and adds its derivative by the logarithm of each weight to `slopes`.
    pub(super) fn measure(&self, weights: &[f64], slopes: &mut [f64]) -> f64 {
        let [negatives, positives] = mass(&self.entries, weights);
        let mut add = |entry: &Entry, slope: f64| slopes[entry.place] += weights[entry.place] * slope;
        match self.measure {
            Measure::Auroc => self.auroc(weights, [negatives, positives], &mut add),
            Measure::Auprc => self.average_precision(weights, [negatives, positives], &mut add),
            Measure::Precision | Measure::Recall => {
                let (all, hit) =
                    (negatives + positives, |entry: &Entry| f64::from(entry.is_positive && entry.is_predicted));
                let share = self.entries.iter().map(|entry| weights[entry.place] * hit(entry)).sum::<f64>() / all;
                self.entries.iter().for_each(|entry| add(entry, (hit(entry) - share) / all));
                share
            }
        }
    }

    fn runs(&self) -> impl DoubleEndedIterator<Item = &[Entry]> {
        self.entries.chunk_by(|x, y| x.score == y.score)
    }

    fn auroc(&self, weights: &[f64], totals: [f64; 2], add: &mut impl FnMut(&Entry, f64)) -> f64 {
        let (mut above, mut area) = ([0.0; 2], 0.0);
        for run in self.runs() {
            let level = mass(run, weights);
            let [negatives_above, positives_above] =
                [0, 1].map(|class| (above[class] + level[class] / 2.0) / totals[class]);
            for entry in run {
                let wins = if entry.is_positive { 1.0 - negatives_above } else { positives_above };
                add(entry, wins / totals[usize::from(entry.is_positive)]);
            }
            area += level[0] / totals[0] * positives_above;
            above = [above[0] + level[0], above[1] + level[1]];
        }
        self.entries.iter().for_each(|entry| add(entry, -area / totals[usize::from(entry.is_positive)]));
        area
    }

    /// A note moves the precision at every threshold at or below its score, so this goes from the lowest score up.
    fn average_precision(&self, weights: &[f64], totals: [f64; 2], add: &mut impl FnMut(&Entry, f64)) -> f64 {
        let mut reached = [0.0; 2];
        let mut reach = |run| {
            let level = mass(run, weights);
            reached = [reached[0] + level[0], reached[1] + level[1]];
            let all = (reached[0] + reached[1]).max(f64::MIN_POSITIVE);
            (level[1] / totals[1], reached[1] / all, all)
        };
        let thresholds: Vec<(f64, f64, f64)> = self.runs().map(&mut reach).collect();
        let area: f64 = thresholds.iter().map(|(recall, precision, _)| recall * precision).sum();

        let (mut if_positive, mut if_negative) = (0.0, 0.0);
        for (run, (recall, precision, all)) in self.runs().rev().zip(thresholds.into_iter().rev()) {
            if_positive += recall / all * (1.0 - precision);
            if_negative -= recall / all * precision;
            for entry in run {
                add(entry, if entry.is_positive { if_positive + (precision - area) / totals[1] } else { if_negative });
            }
        }
        area
    }
}

/// The weight of the negatives, and of the positives.
fn mass(entries: &[Entry], weights: &[f64]) -> [f64; 2] {
    let mut sums = [0.0; 2];
    entries.iter().for_each(|entry| sums[usize::from(entry.is_positive)] += weights[entry.place]);
    sums
}
