//! The features along which SIReNs induces its shifts.

use noteshift_core::{Admission, Code, IcdVersion};

/// One of SIReNs's six features of an admission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AdmissionFeature {
    /// 1 for a death in hospital.
    Died,
    /// The days from admission to discharge.
    LosDays,
    /// The age in years, not capped.
    Age,
    /// The number of billed diagnoses.
    DiagnosisCount,
    /// 1 if any procedure was billed.
    AnyProcedure,
    /// 1 for the diagnosis V66.7 in ICD-9 or Z51.5 in ICD-10.
    Palliative,
}

impl AdmissionFeature {
    /// Every feature.
    pub const ALL: &[Self] =
        &[Self::Died, Self::LosDays, Self::Age, Self::DiagnosisCount, Self::AnyProcedure, Self::Palliative];

    /// The name of its column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Died => "died",
            Self::LosDays => "los_days",
            Self::Age => "age",
            Self::DiagnosisCount => "diagnosis_count",
            Self::AnyProcedure => "any_procedure",
            Self::Palliative => "palliative",
        }
    }

    /// Its value for an admission.
    pub fn of(self, admission: &Admission) -> f64 {
        match self {
            Self::Died => admission.died.into(),
            Self::LosDays => admission.stay_days(),
            Self::Age => admission.age.into(),
            Self::DiagnosisCount => admission.diagnoses.len() as f64,
            Self::AnyProcedure => (!admission.procedures.is_empty()).into(),
            Self::Palliative => admission.diagnoses.iter().any(is_palliative).into(),
        }
    }
}

fn is_palliative(code: &Code) -> bool {
    matches!((code.version(), code.as_str()), (IcdVersion::Icd9, "V667") | (IcdVersion::Icd10, "Z515"))
}
