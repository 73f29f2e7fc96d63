//! Joins the tables into admissions, a row at a time.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::civil::Time;
use noteshift_core::{Admission, CodeKind, IcdVersion, Progress};

use super::{SkippedRows, patients};
use crate::tables::{self, Cell};
use crate::{Error, MimicVersion};

pub(super) struct Loader<'a> {
    version: MimicVersion,
    path: &'a Path,
    progress: &'a dyn Progress,
    admissions: Vec<Admission>,
    rows: HashMap<u64, usize>,
    /// The admissions that only other tables name.
    unlisted: HashSet<u64>,
    skipped: SkippedRows,
    rows_added: usize,
}

impl<'a> Loader<'a> {
    pub(super) fn start(
        version: MimicVersion,
        path: &'a Path,
        patients_path: &Path,
        progress: &'a dyn Progress,
    ) -> Result<Self, Error> {
        let patients = patients::read(patients_path, version, progress)?;
        let (mut admissions, mut rows, mut strangers) = (Vec::new(), HashMap::new(), HashSet::new());
        let mut add = |[patient, id, admitted, discharged, died]: [Cell<'_>; 5], newborn| {
            let mut admission = Admission::new(id.id()?, patient.id()?);
            let (admitted, discharged) = (admitted.time()?, discharged.time()?);
            admission.second_of_day = admitted.time().duration_since(Time::midnight()).as_secs() as u32;
            admission.stay_seconds = discharged.duration_since(admitted).as_secs();
            admission.died = died.flag()?;
            admission.newborn = newborn;
            if let Some(patient) = patients.get(&admission.patient) {
                admission.age = patient.age_on(admitted.date());
                admission.earliest_admission_year = patient.earliest_real_year(admitted.date());
                admission.earliest_discharge_year = patient.earliest_real_year(discharged.date());
            } else {
                strangers.insert(admission.patient);
            }
            if rows.insert(admission.id, admissions.len()).is_some() {
                return Err(id.repeated());
            }
            admissions.push(admission);
            Ok(())
        };
        let columns @ [patient, id, admitted, discharged, died] =
            ["subject_id", "hadm_id", "admittime", "dischtime", "hospital_expire_flag"];
        if tables::has_optional(path, "admission_type", "newborns cannot be told apart", progress)? {
            let columns = [patient, id, admitted, discharged, died, "admission_type"];
            tables::read(path, columns, progress, |[cells @ .., kind]| add(cells, kind.is("newborn")))?;
        } else {
            tables::read(path, columns, progress, |cells| add(cells, false))?;
        }
        if !strangers.is_empty() {
            let what = "patients who were admitted";
            return Err(Error::Incomplete { path: patients_path.into(), count: strangers.len(), what });
        }
        Ok(Self {
            version,
            path,
            progress,
            admissions,
            rows,
            unlisted: HashSet::new(),
            skipped: SkippedRows::default(),
            rows_added: 0,
        })
    }

    pub(super) fn add_diagnoses(&mut self, path: &Path) -> Result<(), Error> {
        let ends_whole = self.add_codes(path, CodeKind::Diagnosis)?;
        // Nearly every real admission has a diagnosis, so their absence shows a cut that left the rows well formed.
        let count = self.admissions.iter().filter(|admission| admission.diagnoses.is_empty()).count();
        if count > self.stray_allowance() {
            let incomplete = Error::Incomplete { path: path.into(), count, what: "admissions" };
            if !ends_whole {
                return Err(incomplete);
            }
            self.progress
                .warn(&format!("{count} admissions have no diagnosis, so {} may be cut short", path.display()));
        }
        Ok(())
    }

    pub(super) fn add_procedures(&mut self, path: &Path) -> Result<(), Error> {
        self.add_codes(path, CodeKind::Procedure).map(drop)
    }

    fn add_codes(&mut self, path: &Path, kind: CodeKind) -> Result<bool, Error> {
        let progress = self.progress;
        match self.version {
            MimicVersion::Iii => tables::read(path, ["hadm_id", "icd9_code"], progress, |[id, code]| {
                self.add_code(id, code, kind, || Ok(IcdVersion::Icd9))
            }),
            MimicVersion::Iv => {
                tables::read(path, ["hadm_id", "icd_code", "icd_version"], progress, |[id, code, version]| {
                    self.add_code(id, code, kind, || version.icd_version())
                })
            }
        }
    }

    fn add_code(
        &mut self,
        id: Cell<'_>,
        code: Cell<'_>,
        kind: CodeKind,
        version: impl FnOnce() -> Result<IcdVersion, Error>,
    ) -> Result<(), Error> {
        self.rows_added += 1;
        let Some(code) = code.optional(|code| code.code(version()?, kind))? else {
            self.skipped.without_code += 1;
            return Ok(());
        };
        match (self.admission(id)?, kind) {
            (Some(admission), CodeKind::Diagnosis) => admission.diagnoses.push(code),
            (Some(admission), CodeKind::Procedure) => admission.procedures.push(code),
            (None, _) => {}
        }
        Ok(())
    }

    pub(super) fn add_icu_stays(&mut self, path: &Path) -> Result<(), Error> {
        let progress = self.progress;
        let mut add = |id: Cell<'_>, days: Option<f64>| {
            self.rows_added += 1;
            if let Some(admission) = self.admission(id)? {
                admission.icu_stays += 1;
                admission.icu_days = admission.icu_days.into_iter().chain(days).reduce(|sum, days| sum + days);
            }
            Ok(())
        };
        if tables::has_optional(path, "los", "the days in the ICU are unknown", progress)? {
            tables::read(path, ["hadm_id", "los"], progress, |[id, days]| add(id, days.optional(Cell::number)?))
        } else {
            tables::read(path, ["hadm_id"], progress, |[id]| add(id, None))
        }
        .map(drop)
    }

    /// How many rows of codes or ICU stays were read since this was last called.
    pub(super) fn take_row_count(&mut self) -> usize {
        std::mem::take(&mut self.rows_added)
    }

    /// Each patient once, in the order of the rows.
    pub(super) fn patients(&self) -> Vec<u64> {
        let mut seen = HashSet::new();
        self.admissions.iter().map(|admission| admission.patient).filter(|&patient| seen.insert(patient)).collect()
    }

    pub(super) fn finish(mut self) -> Result<(Vec<Admission>, SkippedRows), Error> {
        if self.unlisted.len() > self.stray_allowance() {
            let what = "admissions that have codes or ICU stays";
            return Err(Error::Incomplete { path: self.path.into(), count: self.unlisted.len(), what });
        }
        if let count @ 1.. = self.skipped.without_admission {
            self.progress.warn(&format!("skipped {count} rows of admissions that {} lacks", self.path.display()));
        }
        self.admissions.sort_unstable_by_key(|admission| admission.id);
        for admission in &mut self.admissions {
            for codes in [&mut admission.diagnoses, &mut admission.procedures] {
                codes.sort_unstable();
                codes.shrink_to_fit();
            }
        }
        self.admissions.shrink_to_fit();
        Ok((self.admissions, self.skipped))
    }

    fn admission(&mut self, id: Cell<'_>) -> Result<Option<&mut Admission>, Error> {
        let id = id.id()?;
        let row = self.rows.get(&id);
        if row.is_none() {
            self.unlisted.insert(id);
            self.skipped.without_admission += 1;
        }
        Ok(row.map(|&row| &mut self.admissions[row]))
    }

    /// How many admissions two tables of a whole release may disagree about.
    fn stray_allowance(&self) -> usize {
        (self.admissions.len() / 100).max(2)
    }
}
