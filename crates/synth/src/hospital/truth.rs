//! What was planted in a synthetic hospital.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Error, Hospital};

pub(super) const SCHEMA: u32 = 1;

/// What was planted in a [`Hospital`], as its `truth.json` records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Truth {
    pub(super) schema: u32,
    /// Always true, so that the file says what it is.
    pub(super) synthetic: bool,
    /// The seed that wrote it.
    pub seed: u64,
    /// What MIMIC-III holds.
    pub iii: Contents,
    /// The part of MIMIC-III that is in the CareVue subset. The subset itself is written without notes.
    pub carevue: Contents,
    /// What MIMIC-IV holds.
    pub iv: Contents,
    /// The stays that are in both databases.
    pub pairs: Vec<Pair>,
    /// Admissions that resemble each other but are different stays.
    pub decoys: Vec<Decoy>,
}

/// What one database holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contents {
    /// Patients.
    pub patients: usize,
    /// Admissions.
    pub admissions: usize,
    /// Admissions with a row in `icustays`.
    pub icu: usize,
    /// Deaths in hospital.
    pub deaths: usize,
    /// Admissions with a discharge summary. Addenda and other notes are not counted.
    pub summaries: usize,
}

/// One stay that both databases hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pair {
    /// Its `hadm_id` in MIMIC-III.
    pub hadm_id_iii: u64,
    /// Its `hadm_id` in MIMIC-IV.
    pub hadm_id_iv: u64,
    /// Whether a twin has the same codes, length of stay and time of day, so that no matcher can tell them apart.
    pub ambiguous: bool,
}

/// Two admissions that must not be matched. One of them belongs to a [`Pair`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decoy {
    /// The `hadm_id` in MIMIC-III.
    pub hadm_id_iii: u64,
    /// The `hadm_id` in MIMIC-IV.
    pub hadm_id_iv: u64,
    /// What sets them apart.
    pub kind: DecoyKind,
}

/// What sets the two admissions of a [`Decoy`] apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DecoyKind {
    /// One diagnosis.
    Diagnosis,
    /// One procedure.
    Procedure,
    /// One minute in the length of stay.
    LengthOfStay,
    /// One minute in the time of day of admission.
    TimeOfDay,
    /// Everything but their `subject_id` and `hadm_id`.
    Identifier,
    /// Only the patient and the note. The admission in MIMIC-III is the stranger.
    TwinInIii,
    /// Only the patient and the note. The admission in MIMIC-IV is the stranger.
    TwinInIv,
}

impl DecoyKind {
    pub(super) const ALL: [Self; 7] = [
        Self::TwinInIv,
        Self::Diagnosis,
        Self::LengthOfStay,
        Self::TwinInIii,
        Self::Procedure,
        Self::TimeOfDay,
        Self::Identifier,
    ];

    pub(super) fn is_twin(self) -> bool {
        matches!(self, Self::TwinInIii | Self::TwinInIv)
    }
}

impl Truth {
    /// Reads the truth of the hospital that was written to `folder`.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Stamp {
            schema: u32,
        }
        let path = folder.as_ref().join(Hospital::TRUTH);
        let unreadable = |cause| Error::Read { path: path.clone(), cause };
        let bytes = fs::read(&path).map_err(unreadable)?;
        match serde_json::from_slice(&bytes).map_err(|cause| unreadable(cause.into()))? {
            Stamp { schema } if schema > SCHEMA => {
                Err(Error::NewerVersion { path, found: schema.into(), supported: SCHEMA.into() })
            }
            Stamp { .. } => serde_json::from_slice(&bytes).map_err(|cause| unreadable(cause.into())),
        }
    }
}
