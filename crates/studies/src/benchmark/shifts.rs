//! Pairing features with the shifts that suit them.

use noteshift_core::{Corpus, Error, Inducer, Result};
use noteshift_induce::{Feature, Induction, ShiftRule};

const PAPERS_HELD_OUT: usize = 20;

/// The shifts of a benchmark, and how many notes each draws.
#[derive(Clone, Debug)]
#[must_use]
pub struct Shifts {
    features: Vec<Feature>,
    changes: Vec<ShiftRule>,
    beside: Vec<(Feature, ShiftRule)>,
    size: usize,
    held_out: Option<usize>,
}

impl Shifts {
    /// The features with the changes that suit them, as [`inductions`] pairs them.
    pub fn new(features: Vec<Feature>, changes: Vec<ShiftRule>) -> Self {
        Self { features, changes, beside: Vec::new(), size: Induction::SIDE, held_out: None }
    }

    /// Shifts another feature too in every draw, as a distraction.
    pub fn with_distraction(mut self, feature: Feature, change: ShiftRule) -> Self {
        self.beside.push((feature, change));
        self
    }

    /// The notes on each side. The default is 500.
    pub fn with_size(self, size: usize) -> Self {
        Self { size, ..self }
    }

    /// The notes to hold out. The default is 200, or for a shift that cannot spare them 100, 50 or the paper's 20.
    pub fn with_held_out(self, held_out: usize) -> Self {
        Self { held_out: Some(held_out), ..self }
    }

    /// Holds out the paper's 20 notes by default, which one prompt can hold.
    pub fn for_language_model(self) -> Self {
        Self { held_out: self.held_out.or(Some(PAPERS_HELD_OUT)), ..self }
    }

    /// An inducer for each shift.
    pub fn inductions(&self, corpus: &Corpus) -> Result<Vec<Induction>> {
        let sized = |induction: Induction| {
            let induction =
                self.beside.iter().fold(induction, |all, (feature, change)| all.and(feature.clone(), *change));
            let held_out = self.held_out.unwrap_or_else(|| self.affordable(&induction, corpus));
            induction.with_sizes(self.size, held_out)
        };
        inductions(corpus, &self.features, &self.changes)?.into_iter().map(sized).collect()
    }

    /// More held-out notes give a steadier accuracy, but should not cost a shift that the paper's number allows.
    fn affordable(&self, induction: &Induction, corpus: &Corpus) -> usize {
        let fits = |&held_out: &usize| {
            induction.clone().with_sizes(self.size, held_out).and_then(|sized| sized.draw(corpus, 0)).is_ok()
        };
        [1, 2, 4].map(|part| Induction::HELD_OUT / part).into_iter().find(fits).unwrap_or(PAPERS_HELD_OUT)
    }
}

/// Each feature with each of the `changes` that suit it, as it is binary or continuous in `corpus`. A feature that none
/// suits gets SIReNs's own, [`ShiftRule::BINARY`] or [`ShiftRule::CONTINUOUS`]. A change that suits no feature is an error.
pub fn inductions(corpus: &Corpus, features: &[Feature], changes: &[ShiftRule]) -> Result<Vec<Induction>> {
    let kinds: Vec<bool> = features.iter().map(|feature| feature.is_binary(corpus)).collect::<Result<_, _>>()?;
    if let Some(change) = changes.iter().find(|change| !kinds.iter().any(|&is_binary| change.suits(is_binary))) {
        let problem =
            format!("has `{change}`, which suits no feature: prevalences are for 0/1, and temperatures for numbers");
        return Err(Error::setting("shift", problem));
    }
    let mut inductions = Vec::new();
    for (feature, is_binary) in features.iter().zip(kinds) {
        let mut own: Vec<ShiftRule> = changes.iter().copied().filter(|change| change.suits(is_binary)).collect();
        if own.is_empty() {
            own.extend(if is_binary { ShiftRule::BINARY } else { ShiftRule::CONTINUOUS });
        }
        inductions.extend(own.into_iter().map(|change| Induction::new(feature.clone(), change)));
    }
    Ok(inductions)
}
