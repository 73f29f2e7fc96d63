//! Signs in the other tables that one with no checksum was cut between two rows.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use noteshift_core::{Admission, Progress, Silent};

use super::Database;
use crate::tables::{self, Table, checksums};
use crate::{Error, MimicVersion};

/// The chance below which a run of patients without rows is no accident.
const NO_ACCIDENT: f64 = 1e-6;
/// A run is compared with at least this many patients before it, and not with all, since later ones may differ.
const NEIGHBOURS: usize = 100;

/// The published numbers of rows in a release's tables.
pub(super) struct Release {
    admissions: usize,
    pub(super) diagnoses: usize,
    pub(super) procedures: usize,
    pub(super) icu_stays: usize,
}

/// MIMIC-III 1.4, and MIMIC-IV 2.2 and 3.1.
const RELEASES: [Release; 3] = [
    Release { admissions: 58_976, diagnoses: 651_047, procedures: 240_095, icu_stays: 61_532 },
    Release { admissions: 431_231, diagnoses: 4_756_326, procedures: 669_186, icu_stays: 73_181 },
    Release { admissions: 546_028, diagnoses: 6_364_488, procedures: 859_655, icu_stays: 94_458 },
];

impl Database {
    /// Fails if the admissions are those of a whole release, and the table at `path` has fewer rows than it does there.
    pub(super) fn check_row_count(&self, path: &Path, rows: usize, of: fn(&Release) -> usize) -> Result<(), Error> {
        match RELEASES.iter().find(|release| release.admissions == self.admissions.len()).map(of) {
            Some(published) if rows < published && !self.is_synthetic() && !checksums::is_listed(path) => {
                Err(Error::FewerRows { path: path.into(), rows, published })
            }
            _ => Ok(()),
        }
    }

    /// Fails if the table at `path` has rows up to some patient and then none. `has_rows` tells which admissions it has.
    pub(crate) fn check_reaches_end(&self, path: &Path, has_rows: impl Fn(&Admission) -> bool) -> Result<(), Error> {
        let mut by_id = BTreeMap::new();
        for admission in &self.admissions {
            *by_id.entry(admission.patient).or_insert(false) |= has_rows(admission);
        }
        let by_row = self.patients.iter().map(|patient| by_id[patient]).collect();
        match [by_id.into_values().collect(), by_row].map(|patients: Vec<bool>| unlikely_end(&patients)) {
            [Some(count), _] | [_, Some(count)] if !checksums::is_listed(path) => {
                Err(Error::EndsEarly { path: path.into(), count })
            }
            _ => Ok(()),
        }
    }

    /// Warns if `icustays`, in whatever order, lacks many of the admissions that `transfers` puts in an ICU.
    pub(super) fn compare_with_transfers(&self, icu_stays: &Path, progress: &dyn Progress) {
        if checksums::is_listed(icu_stays) {
            return;
        }
        // No result depends on `transfers`, so it may be missing or damaged.
        let Ok(in_icu) = self.transferred_to_icu() else { return };
        let lacking = in_icu.iter().filter(|&&id| self.admission(id).is_some_and(|stay| stay.icu_stays == 0)).count();
        // A stay that the ICU's own system did not chart is in `transfers` alone.
        if lacking > (in_icu.len() / 10).max(2) {
            let path = icu_stays.display();
            progress.warn(&format!(
                "{lacking} admissions were moved to an ICU but have no stay, so {path} may be cut short"
            ));
        }
    }

    fn transferred_to_icu(&self) -> Result<HashSet<u64>, Error> {
        let (column, is_icu): (_, fn(&str) -> bool) = match self.version {
            MimicVersion::Iii => ("icustay_id", |stay| !stay.is_empty()),
            MimicVersion::Iv => ("careunit", |unit| unit.contains("Intensive Care")),
        };
        let mut ids = HashSet::new();
        tables::read(&Table::TRANSFERS.locate(&self.folder, &Silent)?, ["hadm_id", column], &Silent, |[id, place]| {
            ids.extend(id.id().ok().filter(|_| is_icu(place.text())));
            Ok::<_, Error>(())
        })?;
        Ok(ids)
    }
}

/// How many patients at the end have no rows, if a shuffle of them and their neighbours would hardly ever end so.
fn unlikely_end(has_rows: &[bool]) -> Option<usize> {
    let run = has_rows.iter().rev().take_while(|&&has| !has).count();
    let near = &has_rows[has_rows.len().saturating_sub(run + run.max(NEIGHBOURS))..];
    let without = near.iter().filter(|&&has| !has).count();
    let chance: f64 = (0..run).map(|drawn| (without - drawn) as f64 / (near.len() - drawn) as f64).product();
    (chance < NO_ACCIDENT).then_some(run)
}
