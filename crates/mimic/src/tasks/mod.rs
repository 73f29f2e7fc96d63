//! The six outcome tasks of van Aken et al. (2021).

mod labeller;
mod leaks;
mod titles;

use std::fmt;
use std::str::FromStr;

use noteshift_core::{CodeKind, Error, Grouping};

pub use self::labeller::{LabelCounts, Labeller};

/// An outcome to predict from an admission note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MimicTask {
    /// The 3-digit groups of the ICD-9 diagnoses.
    Diagnoses,
    /// Also their 4-digit groups, and the words of their titles.
    DiagnosesPlus,
    /// The 3-digit groups of the ICD-9 procedures.
    Procedures,
    /// Also their 4-digit groups, and the words of their titles.
    ProceduresPlus,
    /// One of [`STAY_CLASSES`](Self::STAY_CLASSES), for patients who left alive.
    LengthOfStay,
    /// `1` for a death in hospital, otherwise `0`.
    Mortality,
}

impl MimicTask {
    /// Every task.
    pub const ALL: &[Self] = &[
        Self::Diagnoses,
        Self::DiagnosesPlus,
        Self::Procedures,
        Self::ProceduresPlus,
        Self::LengthOfStay,
        Self::Mortality,
    ];

    /// The classes of a stay, once it is rounded to a tenth of a day. Each includes its upper end.
    pub const STAY_CLASSES: [&str; 4] = ["up_to_3_days", "3_to_7_days", "7_to_14_days", "over_14_days"];

    /// The name of its column, which [`FromStr`] reads back.
    pub fn name(self) -> &'static str {
        match self {
            Self::Diagnoses => "diagnoses",
            Self::DiagnosesPlus => "diagnoses_plus",
            Self::Procedures => "procedures",
            Self::ProceduresPlus => "procedures_plus",
            Self::LengthOfStay => "length_of_stay",
            Self::Mortality => "mortality",
        }
    }

    /// The codes that its labels come from, if they come from codes.
    pub fn code_kind(self) -> Option<CodeKind> {
        match self {
            Self::Diagnoses | Self::DiagnosesPlus => Some(CodeKind::Diagnosis),
            Self::Procedures | Self::ProceduresPlus => Some(CodeKind::Procedure),
            Self::LengthOfStay | Self::Mortality => None,
        }
    }

    /// Whether its labels need whole codes, and not just their 3-digit groups.
    pub fn is_plus(self) -> bool {
        matches!(self, Self::DiagnosesPlus | Self::ProceduresPlus)
    }

    /// How a mapper must group ICD-9 codes for it: whole for a "plus" task, and otherwise to 3 digits.
    pub fn grouping(self) -> Grouping {
        if self.is_plus() { Grouping::Full } else { Grouping::ThreeDigits }
    }
}

impl fmt::Display for MimicTask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for MimicTask {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let wanted = name.replace('-', "_");
        Self::ALL.iter().copied().find(|task| task.name().eq_ignore_ascii_case(&wanted)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|task| task.name()).collect();
            Error::setting("task", format!("must be one of {}", names.join(", ")))
        })
    }
}
