//! Two sides with a known shift.

use std::collections::HashMap;

use serde::Serialize;

use crate::{Corpus, Error, Note, Result, Side};

/// Two sides, held-out notes, and the truth about them. No text or group is in more than one of the three.
///
/// Each note has a *level* from 0 to 1: how much it has of what A has more of. That is 0 or 1 for a binary feature, and
/// the note's rank for a continuous one. A note above one half is *like A*.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// A, B and the held-out notes.
    notes: [Corpus; 3],
    levels: [Vec<f64>; 3],
    truth: Option<String>,
    separations: Vec<Separation>,
    missing: usize,
}

impl Draw {
    /// Takes each note with its level. Half of the held-out notes must be like A.
    pub fn new(
        a: impl IntoIterator<Item = (Note, f64)>,
        b: impl IntoIterator<Item = (Note, f64)>,
        held_out: impl IntoIterator<Item = (Note, f64)>,
    ) -> Result<Self> {
        let parts: [(Vec<Note>, Vec<f64>); 3] =
            [a.into_iter().unzip(), b.into_iter().unzip(), held_out.into_iter().unzip()];
        let [(a, levels_a), (b, levels_b), (held_out, levels_held_out)] = parts;
        let draw = Self {
            notes: [a, b, held_out].map(Corpus::new),
            levels: [levels_a, levels_b, levels_held_out],
            truth: None,
            separations: Vec::new(),
            missing: 0,
        };
        draw.check()?;
        Ok(draw)
    }

    fn check(&self) -> Result<()> {
        if let Some(side) = [Side::A, Side::B].into_iter().find(|&side| self.side(side).is_empty()) {
            return Err(Error::empty_side(side, None));
        }
        if !self.levels.iter().flatten().all(|level| (0.0..=1.0).contains(level)) {
            return Err(Error::setting("level", "must be from 0 to 1 for every note of a draw"));
        }
        let like_a = self.held_out_like_a().into_iter().filter(|&like_a| like_a).count();
        Error::check_shape("held-out notes, twice those that are like A", 2 * like_a, self.held_out().len())?;

        let (mut texts, mut groups) = (HashMap::new(), HashMap::new());
        for (part, corpus) in self.notes.iter().enumerate() {
            for note in corpus.notes() {
                let group_part = note.group().map_or(part, |group| *groups.entry(group).or_insert(part));
                if group_part != part || *texts.entry(note.text()).or_insert(part) != part {
                    return Err(Error::contract(
                        "inducer",
                        None,
                        "put the same text or group in two of A, B and the held-out notes",
                    ));
                }
            }
        }
        Ok(())
    }

    /// States the shift in words. A draw without them has no shift.
    #[must_use]
    pub fn with_truth(mut self, truth: impl Into<String>) -> Self {
        self.truth = Some(truth.into());
        self
    }

    /// Records how far apart the sides came out on a feature.
    #[must_use]
    pub fn with_separation(mut self, separation: Separation) -> Self {
        self.separations.push(separation);
        self
    }

    /// Records how many notes of the corpus had no value of the feature.
    #[must_use]
    pub fn with_missing(mut self, notes: usize) -> Self {
        self.missing = notes;
        self
    }

    /// The notes of a side.
    pub fn side(&self, side: Side) -> &Corpus {
        &self.notes[usize::from(side == Side::B)]
    }

    /// The level of each note of a side.
    pub fn levels(&self, side: Side) -> &[f64] {
        &self.levels[usize::from(side == Side::B)]
    }

    /// The held-out notes.
    pub fn held_out(&self) -> &Corpus {
        &self.notes[2]
    }

    /// Whether each held-out note is like A.
    pub fn held_out_like_a(&self) -> Vec<bool> {
        self.levels[2].iter().map(|&level| level > 0.5).collect()
    }

    /// The shift in words, or `None` if there is no shift.
    pub fn truth(&self) -> Option<&str> {
        self.truth.as_deref()
    }

    /// How far apart the sides came out on each feature.
    pub fn separations(&self) -> &[Separation] {
        &self.separations
    }

    /// How many notes of the corpus had no value of the feature, and so could not be drawn.
    pub fn missing(&self) -> usize {
        self.missing
    }

    /// The share of held-out notes that are right when the higher-scoring half is called A. Notes that tie for the last
    /// places share them, so their order counts for nothing.
    pub fn accuracy(&self, scores: &[f64]) -> Result<f64> {
        Error::check_shape("scores of held-out notes", self.held_out().len(), scores.len())?;
        if scores.is_empty() || scores.iter().any(|score| score.is_nan()) {
            return Err(Error::setting("scores", "must be for at least one held-out note, and none may be NaN"));
        }
        let mut ranked: Vec<(f64, bool)> = scores.iter().copied().zip(self.held_out_like_a()).collect();
        ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
        let (mut places, mut right) = (scores.len() / 2, 0.0);
        for tied in ranked.chunk_by(|x, y| x.0 == y.0) {
            let taken = places.min(tied.len());
            right += (taken * tied.iter().filter(|(_, like_a)| *like_a).count()) as f64 / tied.len() as f64;
            places -= taken;
        }
        Ok(right / (scores.len() / 2) as f64)
    }
}

/// How far apart two sides are on a feature.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Separation {
    /// The feature's name.
    pub feature: String,
    /// Its mean, or prevalence, in A.
    pub mean_a: f64,
    /// The same in B.
    pub mean_b: f64,
    /// The chance that a note of A has a higher value than a note of B, with ties counting half. Outliers do not move it.
    pub auroc: f64,
}

impl Separation {
    /// Measures it from the feature's values on each side.
    pub fn new(feature: impl Into<String>, a: &[f64], b: &[f64]) -> Self {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
        let mut sorted = b.to_vec();
        sorted.sort_by(f64::total_cmp);
        let twice_beaten = |value: &f64| sorted.partition_point(|b| b < value) + sorted.partition_point(|b| b <= value);
        let auroc = a.iter().map(twice_beaten).sum::<usize>() as f64 / (2 * a.len() * b.len()).max(1) as f64;
        Self { feature: feature.into(), mean_a: mean(a), mean_b: mean(b), auroc }
    }
}
