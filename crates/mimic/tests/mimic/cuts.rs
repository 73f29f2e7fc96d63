//! A table that is cut between two rows is told by its checksum, or else by the other tables.

use noteshift_core::Silent;
use noteshift_mimic::{Database, Error, Summaries};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::support::{Folder, Warnings};

/// A MIMIC-IV with one admission for each patient, in this order. Some have procedures, and fewer an ICU stay.
fn hospital(patients: &[u64], seed: u64) -> Folder {
    let mut rng = noteshift_math::rng(seed, "hospital");
    let mut table = |header: &str, share: f64, rest: &str| {
        let rows = patients.iter().filter(|_| rng.random_bool(share)).map(|id| format!("{id},{id},{rest}{id}\n"));
        format!("subject_id,hadm_id,{header}\n{}", rows.collect::<String>())
    };
    let time = "2150-01-01 00:00:00";
    let icu_stays = table("careunit,los", 0.3, "Medical Intensive Care Unit (MICU),");
    let admissions = "admittime,dischtime,hospital_expire_flag,admission_type";
    Folder::empty()
        .with("hosp/admissions.csv", &table(admissions, 1.0, &format!("{time},{time},0,")))
        .with("hosp/patients.csv", &table("anchor_age,anchor_year,anchor_year_group,row", 1.0, "50,2150,2008 - 2010,"))
        .with("hosp/diagnoses_icd.csv", &table("icd_code,icd_version,row", 1.0, "E119,10,"))
        .with("hosp/procedures_icd.csv", &table("icd_code,icd_version,row", 0.6, "02703E6,10,"))
        .with("hosp/d_labitems.csv", "itemid,label,fluid\n7,sodium,blood\n")
        .with("hosp/labevents.csv", &table("itemid,charttime,valuenum", 0.9, &format!("7,{time},")))
        .with("hosp/transfers.csv", &icu_stays)
        .with("icu/icustays.csv", &icu_stays)
        .with("note/discharge.csv", &table("note_type,note_seq,charttime,text", 0.7, &format!("DS,1,{time},Note ")))
}

fn shuffled(seed: u64) -> Vec<u64> {
    let mut patients: Vec<u64> = (1..=400).collect();
    patients.shuffle(&mut noteshift_math::rng(seed, "order"));
    patients
}

fn without_last_quarter(table: &str) -> String {
    table.split_inclusive('\n').take(table.lines().count() * 3 / 4).collect()
}

/// The warnings from reading every table.
fn read(folder: &Folder) -> Result<Vec<String>, Error> {
    let warnings = Warnings::default();
    let database = Database::open(folder.path(), &warnings)?;
    database.labs(&["7"], &warnings)?;
    Summaries::open(&database, None, &warnings)?;
    Ok(warnings.0.into_inner().unwrap())
}

#[test]
fn whole_tables_raise_no_doubt() {
    for seed in 0..50 {
        assert_eq!(read(&hospital(&shuffled(seed), seed)).unwrap(), [""; 0], "{seed}");
    }
}

#[test]
fn a_table_that_ends_before_the_last_patients_is_named() {
    let by_id: Vec<u64> = (1..=400).collect();
    for table in ["hosp/diagnoses_icd.csv", "hosp/procedures_icd.csv", "hosp/labevents.csv", "icu/icustays.csv"] {
        // The table is in the order of the admissions, or of the patients' ids.
        for order in [&shuffled(0), &by_id] {
            let rows = std::fs::read_to_string(hospital(order, 0).join(table)).unwrap();
            let error = read(&hospital(&shuffled(0), 0).with(table, &without_last_quarter(&rows))).unwrap_err();
            assert!(matches!(&error, Error::EndsEarly { path, .. } if path.ends_with(table)), "{error}");
        }
    }
    let warnings = read(&hospital(&by_id, 0).edited("note/discharge.csv", without_last_quarter)).unwrap();
    assert!(warnings.concat().contains("discharge.csv seems to be cut short"), "{warnings:?}");
}

#[test]
fn icu_stays_in_an_order_of_their_own_are_compared_with_the_transfers() {
    let folder =
        hospital(&shuffled(0), 0).edited("icu/icustays.csv", |table| table.split_inclusive('\n').step_by(2).collect());
    assert!(read(&folder).unwrap().concat().contains("icustays.csv may be cut short"));
}

#[test]
fn a_listed_checksum_has_the_last_word() {
    // From `sha256sum`.
    let (rows, sum) = ("hadm_id,los\n1,2\n", "7c2db5cafed9084e186dfa05be40c69d513698d7a978406a4f8ccb76ec67a10a");
    for (sums, line) in [("SHA256SUMS.txt", " icu/icustays.csv\n"), ("icu/SHA256SUMS.txt", " *./icustays.csv\r\n")] {
        let patients: Vec<u64> = (1..=400).collect();
        let folder = hospital(&patients, 0).with("icu/icustays.csv", rows).with(sums, &format!("{sum}{line}"));
        assert_eq!(read(&folder).unwrap(), [""; 0]);
        let error = Database::open(folder.with("icu/icustays.csv", "hadm_id,los\n").path(), &Silent).unwrap_err();
        assert!(matches!(&error, Error::Checksum { path, .. } if path.ends_with("icustays.csv")), "{error}");
    }
}

#[test]
fn the_admissions_of_a_whole_release_tell_how_many_rows_the_others_have() {
    let folder = hospital(&Vec::from_iter(1..=58_976), 0);
    let error = Database::open(folder.path(), &Silent).unwrap_err();
    assert!(matches!(error, Error::FewerRows { rows: 58_976, published: 651_047, .. }), "{error}");
    // The synthetic hospital can have as many admissions.
    Database::open(folder.with("SYNTHETIC.txt", "").path(), &Silent).unwrap();
}
