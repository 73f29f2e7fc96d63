//! Which notes are tied together when nobody says.

use noteshift_io::Reader;

use crate::{fixture, groups, read, read_with, rows};

#[test]
fn a_conventional_column_of_patients_is_the_group() {
    for name in ["patient_id", "SUBJECT_ID", "PersonId", "MRN", "Patient", "Medical Record Number", "PAT_ID"] {
        let csv = read("a.csv", format!("{name},text\n7,a\n7,b\n")).unwrap();
        let json = read("a.jsonl", format!("{{\"id\":1,\"text\":\"a\"}}\n{{\"{name}\":7,\"text\":\"b\"}}")).unwrap();
        assert_eq!((groups(&csv), groups(&json)), (vec![Some("7"); 2], vec![None, Some("7")]));
        assert_eq!([&csv, &json].map(|corpus| corpus.grouped_by().column.as_deref()), [Some(name); 2]);
    }
    assert_eq!(groups(&noteshift_io::read(fixture("notes.parquet")).unwrap()), [Some("007"), None, Some("007")]);
    assert_eq!(groups(&read("a.csv", "patient,mrn,patient_id,text\nAnn,2,3,a\n").unwrap()), [Some("3")]);
    assert_eq!(groups(&read("a.csv", "patient_age,subject,text\n50,Visit,a\n").unwrap()), [None]);
}

#[test]
fn the_caller_can_name_another_column_or_none() {
    let file = "id,patient_id,ward,text\n1,7,east,a\n1,7,east,b\n";
    assert_eq!(groups(&read_with(&Reader::new().with_group_column("ward"), "a.csv", file).unwrap()), [Some("east"); 2]);
    assert_eq!(groups(&read_with(&Reader::new().without_groups(), "a.csv", file).unwrap()), [None; 2]);
}

#[test]
fn an_empty_or_nested_column_that_nobody_asked_for_is_passed_over() {
    assert_eq!(groups(&read("a.csv", "patient_id,mrn,text\nNULL,2,a\n,2,b\n").unwrap()), [Some("2"); 2]);
    let nested = read("a.jsonl", r#"{"patient": {"age": 50}, "text": "a"}"#).unwrap();
    assert_eq!((groups(&nested), &nested.grouped_by().column), (vec![None], &None));
}

#[test]
fn a_masked_column_of_patients_gets_a_warning_that_names_the_flag() {
    let file = format!("mrn,text\n{}", "REDACTED,a\n".repeat(30));
    assert!(read("a.csv", &file).unwrap().warnings()[0].contains("--no-group"));
    assert!(read_with(&Reader::new().with_group_column("mrn"), "a.csv", &file).unwrap().warnings().is_empty());
}

#[test]
fn placeholders_are_no_group_and_a_float_is_its_whole_number() {
    let cells = ["NULL", "\\N", "#N/A", "(null)", "nan", "17.0", " 17 ", "017", "17.5"];
    let corpus = read("a.csv", format!("text,mrn\n{}", cells.map(|cell| format!("a,{cell}\n")).concat())).unwrap();
    assert_eq!(groups(&corpus), [None, None, None, None, None, Some("17"), Some("17"), Some("017"), Some("17.5")]);
}

#[test]
fn rows_that_repeat_an_id_are_one_group() {
    let corpus = read("a.csv", "id,text\n1,a\n2,b\n1.0,c\nNULL,d\nNULL,e\n").unwrap();
    assert_eq!(groups(&corpus), [Some("id 1"), None, Some("id 1"), None, None]);
    assert_eq!((rows(&corpus)[3].0, corpus.grouped_by().to_string().as_str()), ("row 4", " by repeated id"));

    let corpus = read("a.csv", "id,mrn,text\n1,,a\n1,9,b\n2,9,c\n").unwrap();
    assert_eq!((groups(&corpus), corpus.grouped_by().repeated_id), (vec![Some("9"); 3], false));
}

#[test]
fn ids_that_a_spreadsheet_rounded_are_reported() {
    let corpus = read("a.csv", "id;mrn;text\n1;5;a\n4,2E+12;1.23457E+11;b\n4,2E+12;1.23457E+11;c\n").unwrap();
    for (warning, column) in corpus.warnings().iter().zip(["`mrn`", "`id`"]) {
        assert!(["2 of the ids", column, "record 2", "spreadsheet"].iter().all(|part| warning.contains(part)));
    }
    assert_eq!(corpus.warnings().len(), 2);
    assert!(read("a.csv", "mrn,text\n1e+05,a\n12E4,b\n1.25E+2,c\n").unwrap().warnings().is_empty());
}
