//! Each current note's chance of one label.

use super::damage::{Damage, Remedy};
use super::familiarity::Familiarity;
use super::restore::{Remainders, correlation};
use super::ridge::{Ridge, Target};
use super::words::Bag;
use crate::harm::calibration::{Calibration, examples, labels, weights};
use crate::harm::fit::{Example, Fit, logit, mean, sigmoid};
use crate::{Chances, Periods};

/// Where the notes are wholly unlike the reference's, log-odds are drawn in by this share.
const LOSS_WITH_DISTANCE: f64 = 0.05;
/// How far the level and the slope of the log-odds are in doubt there, and where notes were damaged.
const DOUBT_WITH_DISTANCE: [f64; 2] = [0.2, 0.07];
const DOUBT_WITH_DAMAGE: [f64; 2] = [0.2, 0.1];

/// The notes as words, which all labels share.
pub(super) struct Reading<'a> {
    pub(super) periods: &'a Periods<'a>,
    pub(super) reference: &'a [Bag],
    /// As mended.
    pub(super) current: &'a [Bag],
    /// Of the reference's notes, and then of the current ones.
    pub(super) units: &'a [usize],
    pub(super) width: usize,
    pub(super) stages: &'a [Stage<'a>],
    pub(super) familiarity: &'a Familiarity,
}

/// Some damage that is mended in the current notes, or replayed on the reference's.
pub(super) struct Stage<'a> {
    pub(super) damage: &'a Damage,
    /// The notes that this changes, of the period that it changes.
    pub(super) rows: Vec<usize>,
    /// Those notes before mending.
    pub(super) before: Vec<Bag>,
    pub(super) after: Vec<Bag>,
    /// The real model's scores after it, if the model was given.
    pub(super) scores: Option<Vec<Vec<f64>>>,
}

pub(super) struct LabelEstimate {
    pub(super) chances: Chances,
    /// For each stage, the scores of the notes that it mends.
    pub(super) restored: Vec<Vec<f64>>,
    pub(super) scores_strayed: bool,
}

/// What the reference teaches about one label.
pub(super) struct LabelModel<'a> {
    reading: &'a Reading<'a>,
    label: usize,
    truth: Vec<bool>,
    calibration: Calibration,
    /// Predicts the model's level from the words.
    stand_in: Ridge,
    /// Predicts how far the calibrated log-odds are off.
    misjudgement: Ridge,
    /// The model's levels in the reference.
    levels: Vec<f64>,
}

impl<'a> LabelModel<'a> {
    pub(super) fn new(reading: &'a Reading<'a>, label: usize) -> Self {
        let reference = reading.periods.reference;
        let (calibration, truth) = (Calibration::new(reference, label), labels(reference, label));
        let levels = calibration.scale.levels(&reference.scores()[label]);
        let ridge = |penalty: f64, target: &dyn Fn(usize) -> (f64, f64)| {
            let target = |(row, bag)| {
                let (value, weight) = target(row);
                Target { bag, unit: reading.units[row], value, weight }
            };
            Ridge::new(&Vec::from_iter(reading.reference.iter().enumerate().map(target)), reading.width, penalty)
        };
        let stand_in = ridge(0.3, &|row| (levels[row], 1.0));
        // One Newton step of logistic regression on the words, from the calibrated scores.
        let misjudgement = ridge(1.0, &|row| {
            let chance = sigmoid(calibration.log_odds(levels[row]));
            let weight = (chance * (1.0 - chance)).max(1e-3);
            ((f64::from(truth[row]) - chance) / weight, weight)
        });
        Self { reading, label, truth, calibration, stand_in, misjudgement, levels }
    }

    pub(super) fn estimate(&self) -> LabelEstimate {
        let Reading { periods, reference, current, units, stages, familiarity, .. } = *self.reading;
        let (scale, current_units) = (&self.calibration.scale, &units[reference.len()..]);
        let predict = |bags: &[Bag], units: &mut dyn Iterator<Item = usize>| -> Vec<f64> {
            bags.iter().zip(units).map(|(bag, unit)| self.stand_in.predict(bag, unit)).collect()
        };
        let [of_reference, of_current] = [(reference, units), (current, current_units)]
            .map(|(bags, units)| predict(bags, &mut units.iter().copied()));
        let variance = mean(self.levels.iter().zip(&of_reference).map(|(x, y)| (x - y).powi(2)));

        // Each note's level, as it would have been, and the share of its remainder that is known.
        let mut levels = scale.levels(&periods.current.scores()[self.label]);
        let (mut known, mut is_damaged) = (vec![1.0; levels.len()], vec![false; levels.len()]);
        let mut restored = vec![Vec::new(); stages.len()];
        for (stage, restored) in stages.iter().zip(&mut restored) {
            stage.damage.rows.iter().for_each(|&row| is_damaged[row] = true);
            let Remedy::Mend(_) = stage.damage.remedy else { continue };
            let (mended, share) = match &stage.scores {
                Some(scores) => (scale.levels(&scores[self.label]), 1.0),
                None => {
                    let [before, after] = [&stage.before, &stage.after]
                        .map(|bags| predict(bags, &mut stage.rows.iter().map(|&row| current_units[row])));
                    let rest = Remainders::new(&pick(&levels, &stage.rows), &after, &before, variance);
                    (after.iter().zip(rest.expected).map(|(x, y)| x + y).collect(), rest.known)
                }
            };
            for (&row, &level) in stage.rows.iter().zip(&mended) {
                (levels[row], known[row]) = (level, known[row] * share);
            }
            *restored = mended.into_iter().map(|level| scale.score(level)).collect();
        }

        let intact: Vec<usize> = (0..levels.len()).filter(|&row| !is_damaged[row]).collect();
        let expected = pick(&of_current, &intact);
        let rest = Remainders::new(&pick(&levels, &intact), &expected, &expected, variance);
        let usual = correlation(&self.levels, &of_reference);
        let chance = 3.0 / (intact.len() as f64).sqrt();
        let scores_strayed = rest.correlation + chance < usual / 2.0;
        if scores_strayed {
            for (&row, remainder) in intact.iter().zip(rest.expected) {
                (levels[row], known[row], is_damaged[row]) = (of_current[row] + remainder, rest.known, true);
            }
        }

        let weights = weights(periods.reference, familiarity.weights.clone());
        let rows = (0..reference.len()).map(|row| self.row(self.levels[row], &reference[row], units[row]));
        let fit = Fit::new(&examples(rows, &self.truth, &weights), COLUMNS);
        let note = |row: usize| {
            let at = |level: f64| self.row(level, &current[row], current_units[row]);
            let log_odds = blurred(|shift| fit.log_odds(&at(levels[row] + shift)), (1.0 - known[row]) * variance);
            (log_odds, fit.doubts(&at(levels[row])))
        };
        let mut notes: Vec<(f64, Vec<f64>)> = (0..levels.len()).map(note).collect();
        for stage in stages.iter().filter(|stage| matches!(stage.damage.remedy, Remedy::Replay(_))) {
            let replayed = self.replay(stage, &levels, &weights, variance);
            stage.damage.rows.iter().zip(replayed).for_each(|(&row, note)| notes[row] = note);
        }
        LabelEstimate {
            chances: doubted(notes.into_iter().collect(), familiarity, &is_damaged),
            restored,
            scores_strayed,
        }
    }

    fn row(&self, level: f64, bag: &Bag, unit: usize) -> Vec<f64> {
        let mut row = self.calibration.row(level);
        row.extend([self.misjudgement.predict(bag, unit), self.stand_in.predict(bag, unit) - level]);
        row
    }

    /// The log-odds and doubts of notes that lost text, from reference notes that were made to lose the same.
    fn replay(&self, stage: &Stage<'_>, levels: &[f64], weights: &[f64], variance: f64) -> Vec<(f64, Vec<f64>)> {
        let Reading { reference, current, units, .. } = *self.reading;
        let real = stage.scores.as_ref().map(|scores| self.calibration.scale.levels(&scores[self.label]));
        let example = |(place, (&row, bag)): (usize, (&usize, &Bag))| {
            let level = real.as_ref().map_or_else(|| self.stand_in.predict(bag, units[row]), |real| real[place]);
            Example::new(self.row(level, bag, units[row]), self.truth[row], weights[row])
        };
        let fit = Fit::new(&Vec::from_iter(stage.rows.iter().zip(&stage.after).enumerate().map(example)), COLUMNS);

        let (rows, unit) = (&stage.damage.rows, |row: usize| units[reference.len() + row]);
        let expected: Vec<f64> = rows.iter().map(|&row| self.stand_in.predict(&current[row], unit(row))).collect();
        let levels = pick(levels, rows);
        let rest = Remainders::new(&levels, &expected, &expected, variance);
        // What a unit of the model's own knowledge is worth, where the stand-in's prediction is given.
        let worth = if real.is_some() { 0.0 } else { self.worth_of_remainder(weights) };
        let spread = worth.powi(2) * mean(rest.expected.iter().map(|x| x * x));
        let note = |(place, &row): (usize, &usize)| {
            let columns =
                self.row(if real.is_some() { levels[place] } else { expected[place] }, &current[row], unit(row));
            let log_odds = sharpened(fit.log_odds(&columns), spread) + worth * rest.expected[place];
            // These doubts are independent of the other notes'.
            (log_odds, [vec![0.0; COLUMNS], fit.doubts(&columns)].concat())
        };
        rows.iter().enumerate().map(note).collect()
    }

    fn worth_of_remainder(&self, weights: &[f64]) -> f64 {
        let row = |((bag, &unit), level): ((&Bag, &usize), &f64)| {
            let expected = self.stand_in.predict(bag, unit);
            [self.row(expected, bag, unit), vec![level - expected]].concat()
        };
        let rows = self.reading.reference.iter().zip(self.reading.units).zip(&self.levels).map(row);
        Fit::new(&examples(rows, &self.truth, weights), COLUMNS + 1).coefficients[COLUMNS]
    }
}

const COLUMNS: usize = Calibration::COLUMNS + 2;

fn pick(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|&row| values[row]).collect()
}

/// The log-odds of the mean chance, over normal shifts of this variance, by Gauss and Hermite's rule.
fn blurred(log_odds: impl Fn(f64) -> f64, variance: f64) -> f64 {
    let step = (3.0 * variance).sqrt();
    let chance = [(-step, 1.0), (0.0, 4.0), (step, 1.0)].map(|(shift, weight)| weight * sigmoid(log_odds(shift)) / 6.0);
    logit(chance.iter().sum::<f64>().clamp(1e-9, 1.0 - 1e-9))
}

/// The log-odds that [`blurred`] takes to these, near enough.
fn sharpened(log_odds: f64, variance: f64) -> f64 {
    (0..4).fold(log_odds, |guess, _| guess + log_odds - blurred(|shift| guess + shift, variance))
}

/// Draws the chances in, and adds doubt, as far as the notes are unfamiliar or damaged.
fn doubted(mut chances: Chances, familiarity: &Familiarity, is_damaged: &[bool]) -> Chances {
    let Familiarity { distance, new_words, .. } = *familiarity;
    let centre = logit(mean(chances.probabilities()).clamp(1e-9, 1.0 - 1e-9));
    let kept = (1.0 - LOSS_WITH_DISTANCE * distance - new_words.powi(2)).max(0.0);
    let leans: Vec<f64> = chances.log_odds.iter().map(|x| x - centre).collect();
    chances.log_odds = leans.iter().map(|lean| centre + kept * lean).collect();
    let [level, slope] = DOUBT_WITH_DISTANCE.map(|doubt| doubt * distance + new_words / 2.0);
    let damaged = |doubt: f64| is_damaged.iter().map(move |&is_damaged| doubt * f64::from(is_damaged));
    chances
        .with_doubt(leans.iter().map(|_| level))
        .with_doubt(leans.iter().map(|lean| slope * lean))
        .with_doubt(damaged(DOUBT_WITH_DAMAGE[0]))
        .with_doubt(damaged(DOUBT_WITH_DAMAGE[1]).zip(&leans).map(|(doubt, lean)| doubt * lean))
}
