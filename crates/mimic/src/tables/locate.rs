//! Finds a table's file, in any letter case, plain or gzipped.

use std::fs;
use std::path::{Path, PathBuf};

use noteshift_core::Progress;

use super::checksums;
use crate::Error;

/// The subfolders of MIMIC-IV and MIMIC-IV-Note.
const MODULES: [&str; 3] = ["hosp", "icu", "note"];

#[derive(Clone, Copy)]
pub(crate) struct Table {
    name: &'static str,
    /// Where its publisher puts it.
    expected: &'static str,
}

impl Table {
    pub(crate) const ADMISSIONS: Self = Self::new("admissions", "ADMISSIONS.csv or hosp/admissions.csv");
    pub(crate) const PATIENTS: Self = Self::new("patients", "PATIENTS.csv or hosp/patients.csv");
    pub(crate) const DIAGNOSES: Self = Self::new("diagnoses_icd", "DIAGNOSES_ICD.csv or hosp/diagnoses_icd.csv");
    pub(crate) const PROCEDURES: Self = Self::new("procedures_icd", "PROCEDURES_ICD.csv or hosp/procedures_icd.csv");
    pub(crate) const ICU_STAYS: Self = Self::new("icustays", "ICUSTAYS.csv or icu/icustays.csv");
    pub(crate) const TRANSFERS: Self = Self::new("transfers", "TRANSFERS.csv or hosp/transfers.csv");
    pub(crate) const DIAGNOSIS_TITLES: Self =
        Self::new("d_icd_diagnoses", "D_ICD_DIAGNOSES.csv or hosp/d_icd_diagnoses.csv");
    pub(crate) const PROCEDURE_TITLES: Self =
        Self::new("d_icd_procedures", "D_ICD_PROCEDURES.csv or hosp/d_icd_procedures.csv");
    pub(crate) const LAB_TESTS: Self = Self::new("d_labitems", "D_LABITEMS.csv or hosp/d_labitems.csv");
    pub(crate) const LAB_RESULTS: Self = Self::new("labevents", "LABEVENTS.csv or hosp/labevents.csv");
    pub(crate) const NOTES_III: Self = Self::new("noteevents", "NOTEEVENTS.csv");
    pub(crate) const NOTES_IV: Self = Self::new("discharge", "MIMIC-IV-Note's note/discharge.csv");
    pub(crate) const TRAIN_PATIENTS: Self = Self::new("mimic_train", "mimic_train.csv");
    pub(crate) const VAL_PATIENTS: Self = Self::new("mimic_val", "mimic_val.csv");
    pub(crate) const TEST_PATIENTS: Self = Self::new("mimic_test", "mimic_test.csv");

    const fn new(name: &'static str, expected: &'static str) -> Self {
        Self { name, expected }
    }

    /// The table's file in one of `folder`'s modules, or else in it, once it has passed any listed checksum. A gzipped
    /// file wins, since its own checksum shows it whole.
    pub(crate) fn locate(self, folder: &Path, progress: &dyn Progress) -> Result<PathBuf, Error> {
        let top = entries(folder)?;
        let modules = top.iter().filter(|entry| is_module(entry)).map(|module| entries(module));
        let files = [modules.collect::<Result<Vec<_>, _>>()?.concat(), top].concat();
        let names = [format!("{}.csv.gz", self.name), format!("{}.csv", self.name)];
        let mut found = names.iter().flat_map(|name| files.iter().filter(move |file| is_named(file, name)));
        let Some(file) = found.next() else {
            return Err(Error::MissingTable { folder: folder.into(), table: self.name, expected: self.expected });
        };
        for other in found {
            progress.warn(&format!("reading {}, and not {}", file.display(), other.display()));
        }
        checksums::verify(file, progress)?;
        Ok(file.clone())
    }
}

/// Whether a folder is laid out as MIMIC-IV is.
pub(crate) fn has_modules(folder: &Path) -> Result<bool, Error> {
    Ok(entries(folder)?.iter().any(|entry| is_named(entry, MODULES[0]) && entry.is_dir()))
}

fn is_module(path: &Path) -> bool {
    MODULES.iter().any(|module| is_named(path, module)) && path.is_dir()
}

fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|cause| Error::Folder { path: folder.into(), cause })?;
    paths.sort();
    Ok(paths)
}
