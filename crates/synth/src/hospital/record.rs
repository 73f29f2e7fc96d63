//! A patient as one database knows them: under its own identifiers, and with its own shift of dates.

use jiff::ToSpan;
use jiff::civil::{DateTime, date};
use noteshift_math::Rng;
use rand::RngExt;

use super::stay::{MINUTES_A_DAY, Patient, Stay, minutes};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Database {
    Iii,
    Iv,
}

pub(super) struct Record {
    pub(super) database: Database,
    pub(super) subject_id: u64,
    pub(super) patient: Patient,
    /// Whether the patient belongs to MIMIC-III's CareVue subset.
    pub(super) is_carevue: bool,
    /// Each `hadm_id` with its stay, in order of time.
    pub(super) admissions: Vec<(u64, Stay)>,
    pub(super) years_ahead: i16,
}

impl Record {
    /// A real time as the database shows it. Time of day, weekday and season are kept.
    pub(super) fn shifted(&self, time: DateTime) -> DateTime {
        let weeks = (f64::from(self.years_ahead) * 365.2425 / 7.0).round() as i64;
        time + minutes(weeks * 7 * MINUTES_A_DAY)
    }

    /// The date of birth in MIMIC-III, where anyone who is ever over 89 is born 300 years before their first admission.
    pub(super) fn birth(&self) -> DateTime {
        let first = &self.admissions[0].1;
        let first_day = self.shifted(first.admitted).start_of_day();
        if self.admissions.iter().any(|(_, stay)| stay.presentation.age > 89) {
            first_day - 300.years()
        } else if first.is_newborn() {
            first_day
        } else {
            date(self.patient.birth_year + self.years_ahead, 1, 1).into()
        }
    }

    /// The shifted time of death in hospital.
    pub(super) fn death(&self) -> Option<DateTime> {
        self.admissions.iter().find(|(_, stay)| stay.died).map(|(_, stay)| self.shifted(stay.discharged()))
    }
}

/// Hands out one database's identifiers, and its room for admissions.
pub(super) struct Register {
    database: Database,
    capacity: usize,
    subjects: u64,
    admissions: usize,
}

impl Register {
    pub(super) fn new(database: Database, capacity: usize) -> Self {
        Self { database, capacity, subjects: 0, admissions: 0 }
    }

    pub(super) fn room(&self) -> usize {
        self.capacity - self.admissions
    }

    pub(super) fn open(&mut self, patient: &Patient, rng: &mut Rng) -> Record {
        self.subjects += 1;
        Record {
            database: self.database,
            subject_id: self.subjects + if self.database == Database::Iv { 10_000_000 } else { 0 },
            patient: patient.clone(),
            is_carevue: false,
            admissions: Vec::new(),
            years_ahead: rng.random_range(102..180),
        }
    }

    /// Adds the stay to the record and returns its `hadm_id`, unless the database is full.
    pub(super) fn admit(&mut self, record: &mut Record, stay: Stay) -> Option<u64> {
        if self.room() == 0 {
            return None;
        }
        self.admissions += 1;
        // A step that shares no factor with the range visits every number once, in no telling order.
        let (first, range) = if self.database == Database::Iv { (20_000_000, 10_000_000) } else { (100_000, 900_000) };
        let hadm_id = first + self.admissions as u64 * 3_819_661 % range;
        record.admissions.push((hadm_id, stay));
        Some(hadm_id)
    }
}
