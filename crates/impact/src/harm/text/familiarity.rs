//! How like the reference the current notes are, once they are mended.

use super::ridge::{Ridge, Target};
use super::words::Bag;
use crate::harm::fit::{Example, Fit, mean};

/// Full importance weights rest on too few notes, so they are taken to this power.
const TEMPERING: f64 = 0.5;
const FEWEST_NOTES: usize = 20;

pub(super) struct Familiarity {
    /// For each reference note, how much it is like the current ones.
    pub(super) weights: Vec<f64>,
    /// The share of the current notes that would have to change to look like the reference.
    pub(super) distance: f64,
    /// The share of their words that are new, beyond what more reference notes would bring.
    pub(super) new_words: f64,
}

impl Familiarity {
    /// Takes the current notes that lost no text. `units` are of the reference's notes and then of all current ones.
    pub(super) fn new(reference: &[Bag], current: &[Bag], is_whole: &[bool], units: &[usize], width: usize) -> Self {
        let target =
            |(row, bag)| Target { bag, unit: units[row], value: f64::from(row >= reference.len()), weight: 1.0 };
        let is_used = |(row, _): &(usize, &Bag)| row.checked_sub(reference.len()).is_none_or(|row| is_whole[row]);
        let targets: Vec<Target<'_>> =
            reference.iter().chain(current).enumerate().filter(is_used).map(target).collect();
        let (before, after) = targets.split_at(reference.len());
        if after.len() < FEWEST_NOTES {
            return Self { weights: vec![1.0; reference.len()], distance: 0.0, new_words: 0.0 };
        }
        let sides = Ridge::new(&targets, width, 1.0);
        let example = |of: &Target<'_>| {
            Example::new(vec![Fit::ONE, Fit::ONE * sides.predict(of.bag, of.unit)], of.value > 0.5, 1.0)
        };
        let examples: Vec<Example> = targets.iter().map(example).collect();
        let (fit, prior) = (Fit::new(&examples, 2), (after.len() as f64 / before.len() as f64).ln());
        let log_ratios: Vec<f64> = examples.iter().map(|of| (fit.log_odds(&of.row) - prior).clamp(-5.0, 4.0)).collect();

        let share_new = |side: &[Target<'_>]| {
            let (new, all) = side.iter().fold((0, 1), |(new, all), of| (new + of.bag.new_words, all + of.bag.words));
            new as f64 / all as f64
        };
        Self {
            weights: log_ratios[..before.len()].iter().map(|x| (TEMPERING * x).exp()).collect(),
            distance: mean(log_ratios[before.len()..].iter().map(|x| (1.0 - (-x).exp()).max(0.0))),
            new_words: ((share_new(after) - share_new(before)) / (1.0 - share_new(before))).max(0.0),
        }
    }
}
