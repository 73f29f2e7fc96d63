//! Patients, and what happens to them in one stay. Dates here are the real ones, before any shift.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};
use noteshift_core::{CodeKind, IcdVersion};
use noteshift_math::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

use super::catalog::{CATALOG, Item};

pub(super) const MINUTES_A_DAY: i64 = 24 * 60;
const FIRST_DAY_OF_ICD10: Date = date(2015, 10, 1);

pub(super) fn normal(rng: &mut Rng) -> f64 {
    rng.sample(StandardNormal)
}

pub(super) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub(super) fn minutes(count: i64) -> SignedDuration {
    SignedDuration::from_mins(count)
}

#[derive(Clone)]
pub(super) struct Patient {
    pub(super) birth_year: i16,
    pub(super) is_female: bool,
    chronic: Vec<&'static Item>,
}

impl Patient {
    pub(super) fn adult(year: i16, rng: &mut Rng) -> Self {
        let age = (62.0 + 17.0 * normal(rng)).clamp(18.0, 99.0);
        let chronic = CATALOG.chronic.iter().filter(|item| rng.random_bool(item.weight * age / 62.0)).collect();
        Self { birth_year: year - age as i16, is_female: rng.random(), chronic }
    }

    pub(super) fn newborn(year: i16, rng: &mut Rng) -> Self {
        Self { birth_year: year, is_female: rng.random(), chronic: Vec::new() }
    }
}

/// What is known on arrival. The admission sections are written from this alone, so they cannot tell the outcome.
#[derive(Clone)]
pub(super) struct Presentation {
    pub(super) age: i16,
    pub(super) is_female: bool,
    pub(super) illness: &'static Item,
    pub(super) history: Vec<&'static Item>,
    /// How ill the patient is, in standard deviations from an average patient on a ward.
    pub(super) acuity: f64,
}

impl Presentation {
    fn new(patient: &Patient, year: i16, is_critical: bool, rng: &mut Rng) -> Self {
        let age = year - patient.birth_year;
        let weight = |item: &Item| item.weight * if is_critical { (0.6 * item.risk).exp() } else { 1.0 };
        let illness = CATALOG.acute.choose_weighted(rng, weight).expect("the weights are positive");
        Self {
            age,
            is_female: patient.is_female,
            illness: if age == 0 { &CATALOG.newborn } else { illness },
            history: patient.chronic.iter().copied().filter(|_| rng.random_bool(0.9)).collect(),
            acuity: normal(rng) + if is_critical { 1.0 } else { 0.0 },
        }
    }

    fn risk(&self) -> f64 {
        let chronic: f64 = self.history.iter().map(|item| item.risk).sum();
        self.illness.risk + chronic + self.acuity + f64::from(self.age - 62) / 35.0
    }
}

#[derive(Clone)]
pub(super) struct Stay {
    pub(super) admitted: DateTime,
    pub(super) minutes: i64,
    pub(super) presentation: Presentation,
    /// Whether the patient needed intensive care, which the note says even where `icustays` has no row.
    pub(super) is_critical: bool,
    /// The share of the stay that `icustays` records.
    pub(super) icu_share: Option<f64>,
    pub(super) complications: Vec<&'static Item>,
    pub(super) procedures: Vec<&'static Item>,
    pub(super) is_palliative: bool,
    pub(super) died: bool,
    /// Fixes the wording and the lab values, so that both databases tell the same story.
    pub(super) seed: u64,
}

impl Stay {
    pub(super) fn new(patient: &Patient, day: Date, is_critical: bool, rng: &mut Rng) -> Self {
        let presentation = Presentation::new(patient, day.year(), is_critical, rng);
        let (risk, acuity) = (presentation.risk(), presentation.acuity);
        let died = rng.random_bool(logistic(risk + if is_critical { -4.7 } else { -5.8 }));
        let hazard = (0.5 * acuity + if died { 1.0 } else { 0.0 }).exp();
        let complications: Vec<_> =
            CATALOG.complications.iter().filter(|item| rng.random_bool((item.weight * hazard).min(0.9))).collect();
        let causes = complications.iter().chain([&presentation.illness]);
        let procedures = causes.filter_map(|cause| cause.procedure()).filter(|item| rng.random_bool(item.weight));
        let procedures = without_repeats(procedures);
        let delay = 0.2 * acuity + 0.12 * complications.len() as f64 + if is_critical { 0.25 } else { -0.2 };
        let days = presentation.illness.days * (delay + 0.5 * normal(rng)).exp();
        // As in MIMIC, planned admissions and those with no recorded time pile up at two times of day.
        let time_of_day = match rng.random_range(0..100) {
            0..10 => 7 * 60 + 15,
            10..15 => 0,
            _ => rng.random_range(0..MINUTES_A_DAY),
        };
        Self {
            admitted: DateTime::from(day) + minutes(time_of_day),
            minutes: (days.clamp(0.2, 120.0) * MINUTES_A_DAY as f64) as i64,
            presentation,
            is_critical,
            icu_share: is_critical.then(|| rng.random_range(0.15..0.65)),
            complications,
            procedures,
            is_palliative: rng.random_bool(if died { 0.5 } else { logistic(risk - 5.0) }),
            died,
            seed: rng.random(),
        }
    }

    pub(super) fn discharged(&self) -> DateTime {
        self.admitted + minutes(self.minutes)
    }

    pub(super) fn is_newborn(&self) -> bool {
        self.presentation.age == 0
    }

    pub(super) fn version(&self) -> IcdVersion {
        if self.discharged().date() < FIRST_DAY_OF_ICD10 { IcdVersion::Icd9 } else { IcdVersion::Icd10 }
    }

    /// The recorded codes, the principal one first.
    pub(super) fn codes(&self, kind: CodeKind) -> Vec<&'static str> {
        let palliative = self.is_palliative.then_some(&CATALOG.palliative);
        let items = match kind {
            CodeKind::Procedure => self.procedures.clone(),
            CodeKind::Diagnosis => [
                &[self.presentation.illness][..],
                &self.complications,
                &self.presentation.history,
                palliative.as_slice(),
            ]
            .concat(),
        };
        let version = self.version();
        without_repeats(items.into_iter().flat_map(|item| item.codes(version)).copied())
    }
}

fn without_repeats<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
