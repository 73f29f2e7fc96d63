//! A release of MIMIC, as its admissions.

mod cuts;
mod load;
mod patients;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use noteshift_core::{Admission, Progress};
use noteshift_io::CsvReader;
use serde::Serialize;

use self::load::Loader;
use crate::Error;
use crate::tables::{self, Table};

/// Which database a folder holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MimicVersion {
    /// MIMIC-III 1.4, its demo or its CareVue subset.
    Iii,
    /// MIMIC-IV 2.2, 3.x or its demo.
    Iv,
}

impl MimicVersion {
    fn of(folder: &Path, patients: &Path) -> Result<Self, Error> {
        let header = CsvReader::open(patients, ["subject_id"])?;
        let is_anchored = ["anchor_age", "anchor_year", "anchor_year_group"].iter().any(|name| header.has_column(name));
        Ok(if is_anchored || tables::has_modules(folder)? { Self::Iv } else { Self::Iii })
    }
}

impl fmt::Display for MimicVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Iii => "MIMIC-III",
            Self::Iv => "MIMIC-IV",
        })
    }
}

/// The rows that gave nothing to any admission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SkippedRows {
    /// Diagnoses and procedures with no code, as MIMIC-III has a few of.
    pub without_code: usize,
    /// Diagnoses, procedures and ICU stays of admissions that the release does not list.
    pub without_admission: usize,
}

/// The admissions of one release of MIMIC, with their codes and ICU stays.
#[derive(Clone)]
pub struct Database {
    folder: PathBuf,
    version: MimicVersion,
    admissions: Vec<Admission>,
    /// In the order of the table of admissions.
    patients: Vec<u64>,
    skipped: SkippedRows,
}

impl Database {
    /// Reads the tables of admissions, patients, diagnoses, procedures and ICU stays from a folder as PhysioNet ships
    /// it, and tells by itself which database that is.
    pub fn open(folder: impl AsRef<Path>, progress: &dyn Progress) -> Result<Self, Error> {
        Self::load(folder.as_ref(), None, true, progress)
    }

    /// Like [`open`](Self::open), but refuses the other database.
    pub fn open_as(version: MimicVersion, folder: impl AsRef<Path>, progress: &dyn Progress) -> Result<Self, Error> {
        Self::load(folder.as_ref(), Some(version), true, progress)
    }

    /// Like [`open_as`](Self::open_as), for work such as matching that does not depend on ICU stays. If their table is
    /// missing, that is a warning, and no admission has one.
    pub fn open_for_matching(
        version: MimicVersion,
        folder: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        Self::load(folder.as_ref(), Some(version), false, progress)
    }

    fn load(
        folder: &Path,
        expected: Option<MimicVersion>,
        needs_icu: bool,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let [admissions, patients, diagnoses, procedures, icu_stays] =
            [Table::ADMISSIONS, Table::PATIENTS, Table::DIAGNOSES, Table::PROCEDURES, Table::ICU_STAYS]
                .map(|table| table.locate(folder, progress));
        let (admissions, patients, diagnoses, procedures) = (admissions?, patients?, diagnoses?, procedures?);
        let icu_stays = match icu_stays {
            Err(Error::MissingTable { table, .. }) if !needs_icu => {
                progress.warn(&format!("{} has no table `{table}`, so ICU stays are unknown", folder.display()));
                None
            }
            found => Some(found?),
        };
        let version = MimicVersion::of(folder, &patients)?;
        if let Some(expected) = expected.filter(|&expected| expected != version) {
            return Err(Error::WrongVersion { folder: folder.into(), expected, found: version });
        }

        let mut loader = Loader::start(version, &admissions, &patients, progress)?;
        loader.add_diagnoses(&diagnoses)?;
        let diagnosis_rows = loader.take_row_count();
        loader.add_procedures(&procedures)?;
        let procedure_rows = loader.take_row_count();
        icu_stays.iter().try_for_each(|path| loader.add_icu_stays(path))?;
        let icu_rows = loader.take_row_count();
        let patients = loader.patients();
        let (admissions, skipped) = loader.finish()?;

        let database = Self { folder: folder.into(), version, admissions, patients, skipped };
        database.check_row_count(&diagnoses, diagnosis_rows, |release| release.diagnoses)?;
        database.check_row_count(&procedures, procedure_rows, |release| release.procedures)?;
        database.check_reaches_end(&diagnoses, |admission| !admission.diagnoses.is_empty())?;
        database.check_reaches_end(&procedures, |admission| !admission.procedures.is_empty())?;
        if let Some(path) = icu_stays {
            database.check_row_count(&path, icu_rows, |release| release.icu_stays)?;
            database.check_reaches_end(&path, |admission| admission.icu_stays > 0)?;
            database.compare_with_transfers(&path, progress);
        }
        Ok(database)
    }

    /// The folder that it was read from.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether its folder or the one above has a `SYNTHETIC.txt`, as those of noteshift's synthetic hospital do.
    pub fn is_synthetic(&self) -> bool {
        [".", ".."].iter().any(|place| self.folder.join(place).join("SYNTHETIC.txt").is_file())
    }

    /// Which database it is.
    pub fn version(&self) -> MimicVersion {
        self.version
    }

    /// Every admission, in order of id. Its codes are sorted too, so the order of the files' rows does not matter.
    pub fn admissions(&self) -> &[Admission] {
        &self.admissions
    }

    /// The admission with this `hadm_id`.
    pub fn admission(&self, id: u64) -> Option<&Admission> {
        let row = self.admissions.binary_search_by_key(&id, |admission| admission.id).ok()?;
        self.admissions.get(row)
    }

    /// The rows that gave nothing to any admission.
    pub fn skipped(&self) -> SkippedRows {
        self.skipped
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Database({}, {} admissions)", self.version, self.admissions.len())
    }
}

/// The `hadm_id` of each admission in a folder, from its table of admissions alone. It is all that matching needs of
/// the CareVue subset.
pub fn admission_ids(folder: impl AsRef<Path>, progress: &dyn Progress) -> Result<BTreeSet<u64>, Error> {
    let (path, mut ids) = (Table::ADMISSIONS.locate(folder.as_ref(), progress)?, Vec::new());
    tables::read(&path, ["hadm_id"], progress, |[id]| id.id().map(|id| ids.push(id)))?;
    Ok(ids.into_iter().collect())
}
