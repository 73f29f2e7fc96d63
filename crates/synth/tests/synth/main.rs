//! Tests of the synthetic hospital. They read its files as plain CSV, not through noteshift's loaders.

mod files;
mod notes;
mod overlap;
mod real_data;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::civil::DateTime;
use noteshift_core::Silent;
use noteshift_synth::{Hospital, Truth};

/// A row by its lower-case column names.
type Row = HashMap<String, String>;

fn rows(path: impl AsRef<Path>) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(path).unwrap();
    let names: Vec<_> = reader.headers().unwrap().iter().map(str::to_lowercase).collect();
    reader.records().map(|row| names.iter().cloned().zip(row.unwrap().iter().map(str::to_owned)).collect()).collect()
}

/// One admission, gathered from a database's tables.
#[derive(Default)]
struct Admission {
    row: Row,
    patient: Row,
    codes: [Vec<String>; 2],
    is_icd10: bool,
    has_icu_stay: bool,
    summary: Option<String>,
}

impl Admission {
    fn time(&self, column: &str) -> DateTime {
        self.row[column].parse().unwrap()
    }

    fn died(&self) -> bool {
        self.row["hospital_expire_flag"] == "1"
    }

    fn has(&self, diagnosis: &str) -> bool {
        self.codes[0].iter().any(|code| code == diagnosis)
    }

    /// The earliest real year of one of a MIMIC-IV admission's times.
    fn earliest_year(&self, column: &str) -> i16 {
        let year = |column: &str| self.patient[column][..4].parse::<i16>().unwrap();
        self.time(column).year() - year("anchor_year") + year("anchor_year_group")
    }
}

fn admissions(folder: &Path, tables: [&str; 6]) -> BTreeMap<u64, Admission> {
    let [admissions, patients, diagnoses, procedures, icu_stays, notes] =
        tables.map(|name| rows(folder.join(format!("{name}.csv"))));
    let id = |row: &Row| row["hadm_id"].parse::<u64>().unwrap();
    let patients: HashMap<_, _> = patients.into_iter().map(|row| (row["subject_id"].clone(), row)).collect();
    let gather =
        |row: Row| (id(&row), Admission { patient: patients[&row["subject_id"]].clone(), row, ..Admission::default() });
    let mut all: BTreeMap<_, _> = admissions.into_iter().map(gather).collect();
    for (kind, table) in [diagnoses, procedures].into_iter().enumerate() {
        for row in table {
            let admission = all.get_mut(&id(&row)).unwrap();
            admission.codes[kind].push(row.get("icd_code").unwrap_or_else(|| &row["icd9_code"]).clone());
            admission.codes[kind].sort();
            admission.is_icd10 = row.get("icd_version").is_some_and(|version| version == "10");
        }
    }
    for row in icu_stays {
        all.get_mut(&id(&row)).unwrap().has_icu_stay = true;
    }
    for row in notes {
        let holds = |column: &str, value| row.get(column).is_some_and(|found| found == value);
        if holds("note_type", "DS") || holds("category", "Discharge summary") && holds("description", "Report") {
            all.get_mut(&id(&row)).unwrap().summary = Some(row["text"].clone());
        }
    }
    all
}

struct Written {
    folder: PathBuf,
    truth: Truth,
    iii: BTreeMap<u64, Admission>,
    iv: BTreeMap<u64, Admission>,
}

/// A static is never dropped, so this hospital goes under `target`, where the next run replaces it.
static HOSPITAL: LazyLock<Written> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("synthetic-hospital");
    if folder.exists() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    let truth = Hospital::new().with_admissions(1200, 5000).unwrap().write(&folder, &Silent).unwrap();
    let iii = ["ADMISSIONS", "PATIENTS", "DIAGNOSES_ICD", "PROCEDURES_ICD", "ICUSTAYS", "NOTEEVENTS"];
    let iv = [
        "hosp/admissions",
        "hosp/patients",
        "hosp/diagnoses_icd",
        "hosp/procedures_icd",
        "icu/icustays",
        "note/discharge",
    ];
    let (iii, iv) = (admissions(&folder.join(Hospital::III), iii), admissions(&folder.join(Hospital::IV), iv));
    Written { folder, truth, iii, iv }
});

fn mean<T>(items: impl Iterator<Item = T>, value: impl Fn(T) -> f64) -> f64 {
    let values: Vec<f64> = items.map(value).collect();
    assert!(values.len() >= 30, "too few to average");
    values.iter().sum::<f64>() / values.len() as f64
}
