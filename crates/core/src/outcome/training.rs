//! The notes that a model learns from, and those that it is tuned on.

use crate::{Error, Labelled, OutcomeError, Result};

/// Training and validation notes of one task.
///
/// In each of the two, some label is had by one note and lacked by another, so a model has something to learn and a
/// validation AUROC exists. Other labels may be missing from either: see [`ModelCard::predictions`].
///
/// [`ModelCard::predictions`]: crate::ModelCard::predictions
#[derive(Clone, Debug)]
pub struct Training {
    train: Labelled,
    validation: Labelled,
}

impl Training {
    /// The share of notes that is set aside when no validation notes are given.
    pub const VALIDATION_SHARE: f64 = 0.15;

    /// Uses the caller's own split.
    pub fn new(train: Labelled, validation: Labelled) -> Result<Self> {
        let task = train.task().name().to_owned();
        if train.task() != validation.task() {
            return Err(OutcomeError::OtherTask { task }.into());
        }
        if !varies(&train) {
            return Err(OutcomeError::OneClass { task, notes: train.len() }.into());
        }
        if !varies(&validation) {
            return Err(OutcomeError::NoValidation { task, notes: validation.len() }.into());
        }
        Ok(Self { train, validation })
    }

    /// Sets about `share` of the notes aside for validation, keeping each of the [units](Labelled::units) whole.
    ///
    /// Units are stratified by their rarest label. A stratum's only unit is trained on, and in a task with a few
    /// classes every stratum of two or more units is on both sides.
    pub fn split(notes: &Labelled, share: f64, seed: u64) -> Result<Self> {
        const FEW_STRATA: usize = 10;
        if !(share > 0.0 && share <= 0.5) {
            return Err(Error::setting("validation_share", format!("must be above 0 and at most 0.5, not {share}")));
        }
        let mut units: Vec<_> = strata(notes).into_iter().zip(notes.units()).collect();
        units.sort_by_key(|(stratum, rows)| (*stratum, scramble(seed, rows[0] as u64)));
        let strata: Vec<_> = units.chunk_by(|x, y| x.0 == y.0).collect();

        let (mut train, mut validation) = (Vec::new(), Vec::new());
        for stratum in &strata {
            for (place, (_, rows)) in stratum.iter().enumerate() {
                let seen = train.len() + validation.len() + rows.len();
                let is_due = validation.len() as f64 + rows.len() as f64 / 2.0 <= share * seen as f64;
                let is_held = place > 0 && (is_due || (place == 1 && strata.len() <= FEW_STRATA));
                if is_held { &mut validation } else { &mut train }.extend(rows);
            }
        }
        train.sort_unstable();
        validation.sort_unstable();
        Self::new(notes.select(&train), notes.select(&validation))
    }

    /// The notes to learn from.
    pub fn train(&self) -> &Labelled {
        &self.train
    }

    /// The notes on which to choose settings, stop early and calibrate.
    pub fn validation(&self) -> &Labelled {
        &self.validation
    }
}

fn varies(notes: &Labelled) -> bool {
    notes.positives().iter().any(|&count| count > 0 && count < notes.len())
}

/// For each unit, the count and index of its rarest label. Having no label counts as one more label.
fn strata(notes: &Labelled) -> Vec<Option<(usize, usize)>> {
    let positives = notes.positives();
    let unlabelled = (notes.labels().iter().filter(|labels| labels.is_empty()).count(), positives.len());
    let rarest =
        |&row: &usize| notes.labels()[row].iter().map(|&label| (positives[label], label)).min().unwrap_or(unlabelled);
    notes.units().iter().map(|rows| rows.iter().map(rarest).min()).collect()
}

/// SplitMix64's output function, applied twice so that neighbouring seeds give unrelated orders.
fn scramble(seed: u64, value: u64) -> u64 {
    let mix = |x: u64| {
        let x = x.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        x ^ (x >> 31)
    };
    mix(mix(seed) ^ value)
}
