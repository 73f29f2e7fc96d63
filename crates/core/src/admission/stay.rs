//! One stay in hospital.

use crate::{Code, CodeKind, IcdVersion};

const SECONDS_IN_A_DAY: f64 = 86_400.0;

/// One stay in hospital. It holds no dates, since MIMIC shifts them by a different amount for each patient.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Admission {
    /// `hadm_id`. It means nothing in another database.
    pub id: u64,
    /// `subject_id`. It means nothing in another database.
    pub patient: u64,
    /// The time of admission, in seconds since midnight.
    pub second_of_day: u32,
    /// From admission to discharge. It is negative for some organ donors.
    pub stay_seconds: i64,
    /// The patient's age in years on admission.
    pub age: u16,
    /// Whether the patient died in hospital.
    pub died: bool,
    /// Whether this is the patient's birth.
    pub newborn: bool,
    /// The number of stays in intensive care.
    pub icu_stays: u32,
    /// The days spent in intensive care, if any stay's length is known.
    pub icu_days: Option<f64>,
    /// The earliest real year in which the patient can have been admitted. Only MIMIC-IV tells.
    pub earliest_admission_year: Option<i32>,
    /// The earliest real year in which the patient can have been discharged. Only MIMIC-IV tells.
    pub earliest_discharge_year: Option<i32>,
    /// The billed diagnoses, repeats included.
    pub diagnoses: Vec<Code>,
    /// The billed procedures, repeats included.
    pub procedures: Vec<Code>,
}

impl Admission {
    /// The age that stands for "over 89", which MIMIC hides.
    pub const MASKED_AGE: u16 = 91;

    /// An admission of which nothing else is known yet.
    pub fn new(id: u64, patient: u64) -> Self {
        Self { id, patient, ..Self::default() }
    }

    /// The days from admission to discharge.
    pub fn stay_days(&self) -> f64 {
        self.stay_seconds as f64 / SECONDS_IN_A_DAY
    }

    /// The age to use when comparing MIMIC-III, where nobody ages past the mask, with MIMIC-IV, where they do.
    pub fn capped_age(&self) -> u16 {
        self.age.min(Self::MASKED_AGE)
    }

    /// The diagnoses or the procedures.
    pub fn codes(&self, kind: CodeKind) -> &[Code] {
        match kind {
            CodeKind::Diagnosis => &self.diagnoses,
            CodeKind::Procedure => &self.procedures,
        }
    }

    /// The version of all its codes, or `None` if it has no codes or some of each version.
    pub fn icd_version(&self) -> Option<IcdVersion> {
        let mut versions = self.diagnoses.iter().chain(&self.procedures).map(Code::version);
        versions.next().filter(|&first| versions.all(|version| version == first))
    }
}
