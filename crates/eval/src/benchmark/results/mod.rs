//! What a benchmark found.

mod mean;
mod summarise;

use noteshift_core::{EncoderInfo, Separation, Tally};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

pub use self::mean::Mean;

/// All that a benchmark found, as plain data with no note text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// The scores of each method on each shift.
    pub cells: Vec<MethodScores>,
    /// How strong each shift came out.
    pub shifts: Vec<InducedShift>,
    /// What became of the corpus's notes. Truncation is counted among those that were drawn.
    pub tally: Tally,
    /// What went wrong without stopping the work.
    pub warnings: Vec<String>,
    /// How the results were made.
    pub settings: BenchmarkSettings,
}

/// What is needed to repeat a benchmark.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BenchmarkSettings {
    /// The version of noteshift.
    pub version: String,
    /// The seed of all randomness.
    pub seed: u64,
    /// The number of draws of each shift.
    pub trials: usize,
    /// The encoder.
    pub encoder: EncoderInfo,
    /// The judge's name.
    pub judge: String,
    /// The name of the explainer that put passages into words, if one did.
    pub explainer: Option<String>,
}

/// One method's scores on one shift. In JSON, each mean `x` is the two fields `x` and `x_se`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MethodScores {
    /// The feature that was shifted.
    pub feature: String,
    /// How it was shifted.
    pub shift: String,
    /// The method's name.
    pub method: String,
    /// How many notes a selector was asked to pick for each side.
    pub k: Option<usize>,
    /// The share of held-out notes that the judge assigned rightly. A single trial has the binomial standard error.
    pub accuracy: Option<Mean>,
    /// The grade from −3 to +3, if the judge is a language model.
    pub rubric: Option<Mean>,
    /// How many of a selector's picks were right.
    pub purity: Option<Purity>,
    /// The trials that were finished.
    pub trials: usize,
    /// The judge's replies that could not be used. They count in no mean.
    pub unusable: usize,
    /// The trials that a failed call to a language model left unfinished.
    pub failed: usize,
}

/// How many of a selector's k picks for each side were right.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Purity {
    /// The picks for A that came from A, and those for B that came from B.
    pub by_side: [Mean; 2],
    /// The picks for A that have the feature or are above its median, and those for B that do not or are not.
    pub by_feature: [Mean; 2],
}

/// One shift, as it came out over the trials.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InducedShift {
    /// The feature that was shifted.
    pub feature: String,
    /// How it was shifted.
    pub shift: String,
    /// The notes in A.
    pub notes_a: usize,
    /// The notes in B.
    pub notes_b: usize,
    /// The held-out notes.
    pub held_out: usize,
    /// The corpus's notes that had no value of the feature.
    pub missing: usize,
    /// The mean separation on each feature that was shifted.
    pub separations: Vec<Separation>,
    /// The squared MMD of the sides' embeddings by the biased estimator, which is above 0 even with no shift.
    pub mmd_biased: Option<Mean>,
    /// The same by the unbiased estimator.
    pub mmd_unbiased: Option<Mean>,
}

impl MethodScores {
    /// Each mean, with its name in JSON and CSV.
    pub fn means(&self) -> impl Iterator<Item = (&'static str, Option<Mean>)> + use<> {
        let [side_a, side_b, feature_a, feature_b] =
            self.purity.map_or([None; 4], |Purity { by_side: [a, b], by_feature: [c, d] }| [a, b, c, d].map(Some));
        [
            ("accuracy", self.accuracy),
            ("rubric", self.rubric),
            ("purity_side_a", side_a),
            ("purity_side_b", side_b),
            ("purity_feature_a", feature_a),
            ("purity_feature_b", feature_b),
        ]
        .into_iter()
    }
}

impl Serialize for MethodScores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (name, text) in [("feature", &self.feature), ("shift", &self.shift), ("method", &self.method)] {
            map.serialize_entry(name, text)?;
        }
        map.serialize_entry("k", &self.k)?;
        for (name, estimate) in self.means() {
            map.serialize_entry(name, &estimate.map(|estimate| estimate.mean))?;
            map.serialize_entry(&format!("{name}_se"), &estimate.and_then(|estimate| estimate.se))?;
        }
        for (name, count) in [("trials", self.trials), ("unusable", self.unusable), ("failed", self.failed)] {
            map.serialize_entry(name, &count)?;
        }
        map.end()
    }
}
