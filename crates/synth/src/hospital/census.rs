//! Who comes to the hospital, which database records each stay, and the look-alikes planted among them.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::ToSpan;
use jiff::civil::{Date, date};
use noteshift_core::CodeKind;
use noteshift_math::Rng;
use rand::RngExt;

use super::catalog::{CATALOG, Item};
use super::record::{Database, Record, Register};
use super::stay::{MINUTES_A_DAY, Patient, Stay, minutes};
use super::{Decoy, DecoyKind, Pair};

/// MIMIC-IV begins in the first of these years, and MIMIC-III ends in the last.
const OVERLAP: (i16, i16) = (2008, 2012);
const LAST_YEAR: i16 = 2019;
const PAIRS_FOR_EACH_DECOY: usize = 8;

pub(super) struct Census {
    rng: Rng,
    iii: Register,
    iv: Register,
    /// A hash of each stay's matching key, so that only planted stays share one.
    keys: HashSet<u64>,
    pub(super) pairs: Vec<Pair>,
    pub(super) decoys: Vec<Decoy>,
}

impl Census {
    pub(super) fn new(seed: u64, iii: usize, iv: usize) -> Self {
        Self {
            rng: noteshift_math::rng(seed, "synthetic hospital"),
            iii: Register::new(Database::Iii, iii),
            iv: Register::new(Database::Iv, iv),
            keys: HashSet::new(),
            pairs: Vec::new(),
            decoys: Vec::new(),
        }
    }

    /// The records of one more patient and of any look-alikes, until both databases are full.
    pub(super) fn next_records(&mut self) -> Option<Vec<Record>> {
        let (iii, iv) = (self.iii.room() as f64, self.iv.room() as f64);
        if iii + iv == 0.0 {
            return None;
        }
        // MIMIC-III fills first, so that MIMIC-IV still has room for the stays that they share.
        let records = if !self.rng.random_bool((4.0 * iii / (iii + iv)).min(1.0)) {
            vec![self.later_patient()]
        } else if self.rng.random_bool(0.45) {
            vec![self.carevue_patient()]
        } else {
            self.shared_patient()
        };
        Some(records.into_iter().filter(|record| !record.admissions.is_empty()).collect())
    }

    fn carevue_patient(&mut self) -> Record {
        let day = self.day_in(2001, OVERLAP.0 - 1);
        let (patient, returns) = match self.rng.random_bool(0.05) {
            true => (Patient::newborn(day.year(), &mut self.rng), 0.0),
            false => (Patient::adult(day.year(), &mut self.rng), 0.22),
        };
        let mut record = self.iii.open(&patient, &mut self.rng);
        record.is_carevue = true;
        for stay in self.stays(&patient, day, OVERLAP.0 - 1, returns, |_| 1.0) {
            self.iii.admit(&mut record, stay);
        }
        record
    }

    /// A patient who never needed intensive care while MIMIC-III was collected.
    fn later_patient(&mut self) -> Record {
        let day = self.day_in(OVERLAP.0, LAST_YEAR);
        let patient = Patient::adult(day.year(), &mut self.rng);
        let mut record = self.iv.open(&patient, &mut self.rng);
        let critical = |day: Date| if day.year() > OVERLAP.1 { 0.2 } else { 0.0 };
        for stay in self.stays(&patient, day, LAST_YEAR, 0.55, critical) {
            self.iv.admit(&mut record, stay);
        }
        record
    }

    fn shared_patient(&mut self) -> Vec<Record> {
        let (patient, stays) = self.shared_stays();
        let (mut old, mut new) = (self.iii.open(&patient, &mut self.rng), self.iv.open(&patient, &mut self.rng));
        let mut records = Vec::new();
        for stay in stays {
            let year = stay.admitted.year();
            let in_iii =
                (stay.is_critical && year <= OVERLAP.1).then(|| self.iii.admit(&mut old, stay.clone())).flatten();
            // A few shared stays are lost from MIMIC-IV, and a few from its ICU module alone.
            if year < OVERLAP.0 || in_iii.is_some() && self.rng.random_bool(0.01) {
                continue;
            }
            let icu_share = stay.icu_share.filter(|_| in_iii.is_none() || self.rng.random_bool(0.97));
            if let (Some(iii), Some(iv)) = (in_iii, self.iv.admit(&mut new, Stay { icu_share, ..stay.clone() })) {
                let decoy = self.decoy_for(&stay, (old.subject_id, iii), iv);
                let ambiguous = decoy.as_ref().is_some_and(|(kind, _)| kind.is_twin());
                self.pairs.push(Pair { hadm_id_iii: iii, hadm_id_iv: iv, ambiguous });
                records.extend(decoy.map(|(_, record)| record));
            }
        }
        records.extend([old, new]);
        records
    }

    fn shared_stays(&mut self) -> (Patient, Vec<Stay>) {
        let story = self.rng.random_range(0..100);
        let first = match story {
            // First seen under CareVue, but not in that subset, because of the later stays.
            0..4 => self.day_in(OVERLAP.0 - 1, OVERLAP.0 - 1),
            4..7 => self.day_in(OVERLAP.1 - 1, OVERLAP.1 - 1),
            _ => self.day_in(OVERLAP.0, OVERLAP.1),
        };
        let patient = Patient::adult(first.year(), &mut self.rng);
        let critical = |day: Date| if day == first || day.year() < OVERLAP.0 { 1.0 } else { 0.35 };
        let (last_year, returns) = if story < 7 { (first.year(), 0.0) } else { (LAST_YEAR, 0.5) };
        let mut stays = self.stays(&patient, first, last_year, returns, critical);
        if story < 7 {
            // The return runs over MIMIC-III's last New Year. From an anchor in 2011, that is outside EPY.
            let mut last = Stay::new(&patient, date(OVERLAP.1, 12, 24), true, &mut self.rng);
            last.minutes += 14 * MINUTES_A_DAY;
            stays[0].died = false;
            stays.push(self.with_own_key(last));
        }
        (patient, stays)
    }

    /// Stays from `day` until the patient dies, stops returning, or outlives `last_year`.
    fn stays(
        &mut self,
        who: &Patient,
        mut day: Date,
        last_year: i16,
        returns: f64,
        critical: impl Fn(Date) -> f64,
    ) -> Vec<Stay> {
        let mut stays = Vec::new();
        while day.year() <= last_year {
            let stay = Stay::new(who, day, self.rng.random_bool(critical(day)), &mut self.rng);
            let is_last = stay.died || !self.rng.random_bool(returns);
            day = clear_of_new_year(stay.discharged().date() + self.rng.random_range(10..700).days());
            stays.push(self.with_own_key(stay));
            if is_last {
                break;
            }
        }
        stays
    }

    /// Now and then, another patient whose one stay resembles a shared one. The kinds take turns.
    fn decoy_for(&mut self, shared: &Stay, (subject_iii, iii): (u64, u64), iv: u64) -> Option<(DecoyKind, Record)> {
        if !(self.pairs.len() + 1).is_multiple_of(PAIRS_FOR_EACH_DECOY) {
            return None;
        }
        let kind = DecoyKind::ALL[self.pairs.len() / PAIRS_FOR_EACH_DECOY % DecoyKind::ALL.len()];
        let mut patient = Patient::adult(shared.admitted.year(), &mut self.rng);
        (patient.birth_year, patient.is_female) =
            (shared.admitted.year() - shared.presentation.age, shared.presentation.is_female);
        let mut stay = Stay { seed: self.rng.random(), ..shared.clone() };
        match kind {
            DecoyKind::Diagnosis => toggle(&mut stay.presentation.history, &CATALOG.chronic[0]),
            DecoyKind::Procedure => toggle(&mut stay.procedures, &CATALOG.procedures[0]),
            DecoyKind::LengthOfStay => stay.minutes += 1,
            DecoyKind::TimeOfDay => stay.admitted += minutes(1),
            DecoyKind::Identifier => stay = Stay::new(&patient, shared.admitted.date(), false, &mut self.rng),
            DecoyKind::TwinInIii | DecoyKind::TwinInIv => {}
        }
        if !kind.is_twin() && !self.keys.insert(key(&stay)) {
            return None;
        }
        let register = if kind == DecoyKind::TwinInIii { &mut self.iii } else { &mut self.iv };
        let mut record = register.open(&patient, &mut self.rng);
        let mut id = register.admit(&mut record, stay)?;
        if kind == DecoyKind::Identifier {
            (record.subject_id, record.admissions[0].0, id) = (subject_iii, iii, iii);
        }
        let (hadm_id_iii, hadm_id_iv) = if kind == DecoyKind::TwinInIii { (id, iv) } else { (iii, id) };
        self.decoys.push(Decoy { hadm_id_iii, hadm_id_iv, kind });
        Some((kind, record))
    }

    fn with_own_key(&mut self, mut stay: Stay) -> Stay {
        while !self.keys.insert(key(&stay)) {
            stay.minutes += 1;
        }
        stay
    }

    fn day_in(&mut self, first_year: i16, last_year: i16) -> Date {
        date(self.rng.random_range(first_year..=last_year), 1, 8) + self.rng.random_range(0..350).days()
    }
}

/// A shift by whole weeks moves a date by a few days within its year, and must not move it into another.
fn clear_of_new_year(day: Date) -> Date {
    if (8..358).contains(&day.day_of_year()) { day } else { day + 16.days() }
}

fn toggle(items: &mut Vec<&'static Item>, item: &'static Item) {
    match items.iter().position(|&other| other == item) {
        Some(position) => drop(items.remove(position)),
        None => items.push(item),
    }
}

fn key(stay: &Stay) -> u64 {
    let mut codes = [CodeKind::Diagnosis, CodeKind::Procedure].map(|kind| stay.codes(kind));
    codes.iter_mut().for_each(|codes| codes.sort_unstable());
    let mut hasher = DefaultHasher::new();
    (stay.admitted.time(), stay.minutes, codes).hash(&mut hasher);
    hasher.finish()
}
