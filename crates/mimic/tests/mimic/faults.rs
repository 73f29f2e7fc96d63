//! A missing table or column, or a file cut short, is an error that names it.

use std::fs;

use noteshift_core::Silent;
use noteshift_mimic::{Database, Error, MimicVersion, Summaries};

use crate::support::{Folder, TEMPLATED, Warnings};

#[track_caller]
fn assert_refused(folder: &Folder, words: &[&str]) {
    let read =
        Database::open(folder.path(), &Silent).and_then(|database| Summaries::open(&database, None, &Silent).map(drop));
    let message = read.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn each_missing_table_is_named() {
    for table in ["ADMISSIONS", "PATIENTS", "DIAGNOSES_ICD", "PROCEDURES_ICD", "ICUSTAYS"] {
        let folder = Folder::iii();
        fs::remove_file(folder.join(&format!("{table}.csv"))).unwrap();
        assert_refused(&folder, &["has no table", table]);
    }
    assert_refused(&Folder::iii(), &["NOTEEVENTS"]);
    assert_refused(&Folder::iv(), &["note/discharge.csv"]);
    assert_refused(&Folder::iii().with_notes_iii(&[]), &["NOTEEVENTS.csv has no discharge summary"]);
}

#[test]
fn a_missing_column_is_named_with_those_that_are_there() {
    for column in ["SUBJECT_ID", "DISCHTIME", "HOSPITAL_EXPIRE_FLAG"] {
        let folder = Folder::iii().edited("ADMISSIONS.csv", |text| text.replace(column, "OTHER"));
        assert_refused(&folder, &["ADMISSIONS.csv", &format!("no column `{}`", column.to_lowercase()), "`ADMITTIME`"]);
    }
    let folder = Folder::iv().with("hosp/diagnoses_icd.csv.gz", "hadm_id,icd_code\n11,E119\n");
    assert_refused(&folder, &["diagnoses_icd.csv.gz", "`icd_version`"]);
    let folder = Folder::iv().with("hosp/patients.csv.gz", "subject_id,gender\n1,F\n");
    assert_refused(&folder, &["patients.csv.gz", "`anchor_age`"]);
}

#[test]
fn what_a_job_can_do_without_is_only_a_warning() {
    let folder = Folder::iii()
        .edited("ADMISSIONS.csv", |text| text.replace("ADMISSION_TYPE", "OTHER"))
        .with("ICUSTAYS.csv", "HADM_ID\n11\n11\n");
    let warnings = Warnings::default();
    let database = Database::open(folder.path(), &warnings).unwrap();
    let stay = database.admission(11).unwrap();
    assert_eq!((stay.icu_stays, stay.icu_days), (2, None));

    fs::remove_file(folder.join("ICUSTAYS.csv")).unwrap();
    assert!(Database::open_as(MimicVersion::Iii, folder.path(), &Silent).is_err());
    assert_eq!(Database::open_for_matching(MimicVersion::Iii, folder.path(), &warnings).unwrap().admissions().len(), 4);
    let warnings = warnings.0.lock().unwrap().join("\n");
    assert!(["`admission_type`", "`los`", "`icustays`"].iter().all(|name| warnings.contains(name)), "{warnings}");
}

#[test]
fn a_gzipped_table_cut_at_any_byte_is_named() {
    let folder = Folder::iv();
    let path = folder.join("hosp/diagnoses_icd.csv.gz");
    let whole = fs::read(&path).unwrap();
    for length in 0..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        assert_refused(&folder, &["diagnoses_icd.csv.gz"]);
    }
}

#[test]
fn a_plain_table_cut_short_is_named() {
    let cut = |table: &str, end: &str| Folder::iii().edited(table, |text| text[..text.find(end).unwrap()].to_owned());
    assert_refused(&cut("ADMISSIONS.csv", "URGENT"), &["record 2", "ADMISSIONS.csv", "cut off"]);
    assert_refused(&cut("ADMISSIONS.csv", "1,1,11"), &["ADMISSIONS.csv is cut short"]);
    assert_refused(&cut("PATIENTS.csv", "2,1850"), &["PATIENTS.csv is cut short", "2 of the patients"]);
    assert_refused(&cut("DIAGNOSES_ICD.csv", "61\n"), &["DIAGNOSES_ICD.csv is cut short"]);

    // What is left of this one could be a whole table.
    let warnings = Warnings::default();
    Database::open(cut("PROCEDURES_ICD.csv", "3\n").path(), &warnings).unwrap();
    assert!(warnings.0.lock().unwrap()[0].contains("PROCEDURES_ICD.csv does not end with a line break"));
}

#[test]
fn notes_cut_off_inside_a_quote_name_the_quote_and_the_record_but_no_text() {
    let notes = [("11", "2150-03-04", "Report", "First"), ("12", "2150-01-21", "Report", TEMPLATED)];
    let folder = Folder::iii()
        .with_notes_iii(&notes)
        .edited("NOTEEVENTS.csv", |text| text[..text.find("gout").unwrap()].to_owned());
    assert_refused(&folder, &["NOTEEVENTS.csv ends inside an open quote", "record 2"]);
    let error = Summaries::open(&folder.open(), None, &Silent).unwrap_err();
    assert!(!format!("{error} {error:?}").contains("Mother"));
}

#[test]
fn a_bad_cell_is_named_by_its_column_and_record() {
    let with = |old: &str, new: &str| Folder::iii().edited("ADMISSIONS.csv", |text| text.replace(old, new));
    assert_refused(&with("2150-01-21 00:00:00", "1/21/2150 0:00"), &["`dischtime`", "YYYY-MM-DD", "record 2 (line 3)"]);
    assert_refused(&with("URGENT,1", "URGENT,2"), &["`hospital_expire_flag`", "0 or 1"]);
    assert_refused(&with("4,1,14", "4,1,11"), &["record 4", "repeats an earlier `hadm_id`"]);
    let folder = Folder::iv().with("hosp/diagnoses_icd.csv.gz", "hadm_id,icd_code,icd_version\n11,E119,\n");
    assert_refused(&folder, &["`icd_version`", "9 or 10"]);
}

#[test]
fn a_stray_row_is_counted() {
    let warnings = Warnings::default();
    let folder = Folder::iii().edited("ICUSTAYS.csv", |text| format!("{text}77,1\n"));
    assert_eq!(Database::open(folder.path(), &warnings).unwrap().skipped().without_admission, 1);
    assert_eq!(warnings.0.lock().unwrap().len(), 1);
}

#[test]
fn the_other_database_is_refused() {
    let error = Database::open_as(MimicVersion::Iii, Folder::iv().path(), &Silent).unwrap_err();
    assert!(matches!(error, Error::WrongVersion { expected: MimicVersion::Iii, found: MimicVersion::Iv, .. }));
}

#[test]
fn a_table_that_changes_between_its_readings_is_refused() {
    let folder = Folder::iv().with_notes_iv(&[("11", "DS", 1, "One"), ("21", "DS", 1, "Two")]);
    let database = folder.open();
    let summaries = Summaries::open(&database, None, &Silent).unwrap();
    let _folder = folder.with_notes_iv(&[("11", "DS", 1, "One")]);
    assert!(matches!(summaries.for_each(&Silent, |_, _| Ok(())), Err(Error::Changed { .. })));
}
