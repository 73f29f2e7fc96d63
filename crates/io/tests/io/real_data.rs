//! The counts are those published with the data.

use std::path::PathBuf;

use noteshift_core::Corpus;
use noteshift_io::{Reader, read};

use crate::assert_refused;

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("NOTESHIFT_DATA").expect("NOTESHIFT_DATA is set")).join(name)
}

fn rows_and_blanks(corpus: &Corpus) -> (usize, usize) {
    (corpus.len(), corpus.notes().iter().filter(|note| note.is_blank()).count())
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn vaers() {
    let corpus = Reader::new().with_attribute("died").read(data("vaers/reports.csv.gz")).unwrap();
    assert_eq!(rows_and_blanks(&corpus), (47_756, 0));
    assert_eq!(corpus.notes().iter().filter(|note| note.attribute("died") == Some("1")).count(), 675);
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn raw_vaers_needs_its_encoding() {
    let path = data("vaers/raw/2000VAERSDATA.csv");
    let reader = Reader::new().with_text_column("symptom_text").with_id_column("vaers_id");
    assert_refused(reader.read(&path), &["line", "--encoding"]);
    assert_refused(read(&path), &["no column `text`", "`SYMPTOM_TEXT`"]);
    assert_eq!(rows_and_blanks(&reader.with_encoding("windows-1252").unwrap().read(&path).unwrap()), (13_950, 39));
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn other_sets() {
    assert_eq!(rows_and_blanks(&read(data("mtsamples/mtsamples.csv.gz")).unwrap()), (4_999, 33));
    assert!(read(data("mimic-iii-demo-1.4/NOTEEVENTS.csv")).unwrap().is_empty());
    let visits = data("aci-bench/notes.csv.gz");
    assert_refused(read(&visits), &["`2nd_complaints`, `note`"]);
    let corpus = Reader::new().with_text_column("note").read(visits).unwrap();
    assert_eq!((corpus.len(), corpus.texts().iter().filter(|text| !text.is_ascii()).count()), (207, 97));
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn a_fhir_bulk_export() {
    let corpus = Reader::new().with_attribute("date").read(data("fhir")).unwrap();
    let patients: std::collections::HashSet<_> = corpus.notes().iter().filter_map(|note| note.group()).collect();
    assert_eq!((rows_and_blanks(&corpus), patients.len()), ((1215, 0), 13));
    assert!(corpus.warnings().is_empty() && corpus.notes().iter().all(|note| note.attribute("date").is_some()));
}

#[test]
#[ignore = "needs NOTESHIFT_DATA"]
fn real_notes_are_not_taken_for_markup() {
    for (file, column) in
        [("mtsamples/mtsamples.csv.gz", "text"), ("aci-bench/notes.csv.gz", "note"), ("vaers/stream.csv.gz", "text")]
    {
        let corpus = Reader::new().with_text_column(column).read(data(file)).unwrap();
        let marked: Vec<_> =
            corpus.notes().iter().filter(|note| note.markup().is_some()).map(|note| note.id()).collect();
        assert_eq!(marked, [""; 0], "{file}");
    }
}
