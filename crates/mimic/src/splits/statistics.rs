//! What a split is like.

use std::collections::HashSet;

use noteshift_core::Admission;
use serde::Serialize;

/// A row of Grundmann et al.'s Table 1. A mean is `None` when there is nothing to average.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SplitStatistics {
    /// The number of admissions.
    pub admissions: usize,
    /// The number of patients.
    pub patients: usize,
    /// The mean number of diagnoses.
    pub diagnoses: Option<f64>,
    /// The mean number of procedures, with the admissions that have none.
    pub procedures: Option<f64>,
    /// The mean days in hospital.
    pub hospital_days: Option<f64>,
    /// The mean days in intensive care, of the admissions that had any.
    pub icu_days: Option<f64>,
    /// The share of admissions that ended in death.
    pub mortality: Option<f64>,
    /// The mean of the [capped](Admission::capped_age) ages.
    pub age: Option<f64>,
    /// The admissions that are, or may be, in III-train.
    pub training_stays: usize,
    /// The admissions of patients who are, or may be, in III-train.
    pub stays_of_training_patients: usize,
}

/// What one database shares with III-train, by its own ids.
pub(super) struct Trained {
    pub(super) stays: HashSet<u64>,
    pub(super) patients: HashSet<u64>,
}

impl SplitStatistics {
    pub(super) fn of(stays: &[&Admission], trained: &Trained) -> Self {
        let mean = |value: fn(&Admission) -> Option<f64>| {
            let (sum, count) =
                stays.iter().filter_map(|stay| value(stay)).fold((0.0, 0), |(sum, n), x| (sum + x, n + 1));
            (count > 0).then(|| sum / f64::from(count))
        };
        Self {
            admissions: stays.len(),
            patients: stays.iter().map(|stay| stay.patient).collect::<HashSet<_>>().len(),
            diagnoses: mean(|stay| Some(stay.diagnoses.len() as f64)),
            procedures: mean(|stay| Some(stay.procedures.len() as f64)),
            hospital_days: mean(|stay| Some(stay.stay_days())),
            icu_days: mean(|stay| stay.icu_days),
            mortality: mean(|stay| Some(stay.died.into())),
            age: mean(|stay| Some(stay.capped_age().into())),
            training_stays: stays.iter().filter(|stay| trained.stays.contains(&stay.id)).count(),
            stays_of_training_patients: stays.iter().filter(|stay| trained.patients.contains(&stay.patient)).count(),
        }
    }
}
