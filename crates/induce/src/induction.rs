//! The inducer.

use std::collections::HashSet;

use noteshift_core::{Corpus, Draw, Inducer, Result, Separation};
use rand::seq::SliceRandom;

use crate::deal::{Shortfall, deal};
use crate::population::Population;
use crate::quotas::{Quota, quotas};
use crate::{Error, Feature, ShiftRule};

/// Far above any corpus, and low enough that sums of sizes cannot overflow.
const MOST_NOTES: usize = 100_000_000;

/// Draws sides in which a feature differs as a [`ShiftRule`] says, without replacement and in random order.
///
/// Half of the held-out notes have the feature, or are from its top quarter, and half do not, or are from its bottom
/// quarter. Blank notes and notes without a value are never drawn, and no text is drawn twice.
#[derive(Clone, Debug)]
#[must_use]
pub struct Induction {
    changes: Vec<(Feature, ShiftRule)>,
    label: String,
    side: usize,
    held_out: usize,
}

impl Induction {
    /// The default number of notes on each side.
    pub const SIDE: usize = 500;
    /// The default number of notes to hold out.
    pub const HELD_OUT: usize = 200;

    /// One shift, in sides of 500 notes, with 200 held out.
    pub fn new(feature: Feature, change: ShiftRule) -> Self {
        Self { changes: vec![(feature, change)], label: change.to_string(), side: Self::SIDE, held_out: Self::HELD_OUT }
    }

    /// Shifts another feature at the same time. The held-out notes, and every score, still follow the first.
    ///
    /// Each prevalence stays exact, and features with prevalences are independent within a side.
    pub fn and(mut self, feature: Feature, change: ShiftRule) -> Self {
        self.label += &format!(", and {change} in {}", feature.name());
        self.changes.push((feature, change));
        self
    }

    /// The number of notes on each side, and an even number to hold out, which may be 0.
    pub fn with_sizes(self, side: usize, held_out: usize) -> Result<Self> {
        if !(1..=MOST_NOTES).contains(&side) {
            return Err(noteshift_core::Error::setting("size", format!("must be from 1 to {MOST_NOTES}, not {side}")));
        }
        if held_out % 2 == 1 || held_out > MOST_NOTES {
            let problem = format!("must be an even number up to {MOST_NOTES}, not {held_out}");
            return Err(noteshift_core::Error::setting("held_out", problem));
        }
        Ok(Self { side, held_out, ..self })
    }

    /// Blames the stratum that is furthest short of notes, and if none is short, the groups.
    fn too_few(&self, population: &Population<'_>, quotas: &[Quota], shortfall: &Shortfall<'_>) -> Error {
        let needed = |quota: &Quota| -> usize {
            quotas.iter().filter(|other| other.stratum.is_within(&quota.stratum)).map(|other| other.count).sum()
        };
        let distinct = |quota: &Quota| {
            quota.queue.iter().map(|&member| population.notes[member].text()).collect::<HashSet<_>>().len()
        };
        let short = quotas.iter().map(|quota| (quota, needed(quota), distinct(quota)));
        let short = short.filter(|(_, needed, available)| needed > available);

        let (feature, shift) = (self.feature().to_owned(), self.label.clone());
        if let Some((quota, needed, available)) = short.max_by_key(|(_, needed, available)| needed - available) {
            return Error::TooFewNotes {
                feature,
                shift,
                stratum: quota.stratum.describe(population),
                needed,
                available,
            };
        }
        let Shortfall { quota, notes } = *shortfall;
        let later = quotas.iter().skip_while(|other| !std::ptr::eq(*other, quota)).skip(1);
        let unfilled: usize = later.filter(|other| other.stratum.is_within(&quota.stratum)).map(|q| q.count).sum();
        let (stratum, needed) = (quota.stratum.describe(population), needed(quota));
        Error::TooFewGroups { feature, shift, stratum, needed, available: needed - notes - unfilled }
    }
}

impl Inducer for Induction {
    fn feature(&self) -> &str {
        self.changes[0].0.name()
    }

    fn shift(&self) -> &str {
        &self.label
    }

    fn draw(&self, corpus: &Corpus, seed: u64) -> Result<Draw> {
        let mut rng = noteshift_math::rng(seed, "induced shift");
        let population = Population::new(corpus, &self.changes, &mut rng)?;
        let quotas = quotas(&population, self.side, self.held_out, &mut rng);
        let mut parts =
            deal(&population.notes, &quotas).map_err(|shortfall| self.too_few(&population, &quotas, &shortfall))?;
        parts.iter_mut().for_each(|part| part.shuffle(&mut rng));

        let scored = &population.features[0];
        let level = |member: usize| {
            if scored.change.is_reversed() { 1.0 - scored.levels[member] } else { scored.levels[member] }
        };
        let [a, b, held_out] =
            parts.each_ref().map(|part| part.iter().map(|&member| (population.notes[member].clone(), level(member))));
        let mut draw = Draw::new(a, b, held_out)?.with_missing(population.missing);
        for measured in &population.features {
            let [a, b] =
                [0, 1].map(|side| parts[side].iter().map(|&member| measured.values[member]).collect::<Vec<_>>());
            draw = draw.with_separation(Separation::new(measured.feature.name(), &a, &b));
        }
        let truths: Vec<String> =
            self.changes.iter().filter_map(|(feature, change)| change.describe(feature.description())).collect();
        Ok(if truths.is_empty() { draw } else { draw.with_truth(truths.join(" ")) })
    }
}
