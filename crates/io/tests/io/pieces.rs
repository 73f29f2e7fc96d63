use noteshift_core::Corpus;
use noteshift_io::{Error, Reader};

use crate::{assert_refused, assert_warns, attributes, groups, read_with, rows};

fn joined(body: &str) -> Result<Corpus, Error> {
    let reader = Reader::new().with_part_column("line").with_attribute("date");
    read_with(&reader, "a.csv", format!("id,line,mrn,date,text\n{body}"))
}

#[test]
fn pieces_are_joined_by_number_with_nothing_between() {
    let mut body: Vec<_> =
        "abcdefghij".chars().zip(1..).map(|(letter, line)| format!("7,{line},,NULL,{letter}\n")).collect();
    body.reverse();
    body.insert(3, "8,,p2,,whole\n7,11.0,p1,2024-01-31, k \n,1,,,x\n,1,,,y\n".into());
    let corpus = joined(&body.concat()).unwrap();
    assert_eq!(rows(&corpus), [("7", "abcdefghij k "), ("8", "whole"), ("row 6", "x"), ("row 7", "y")]);
    assert_eq!((groups(&corpus)[0], attributes(&corpus, "date")[0]), (Some("p1"), Some("2024-01-31")));
    assert_eq!(corpus.warnings(), [""; 0]);
}

#[test]
fn markup_is_taken_off_the_whole_note() {
    assert_eq!(joined("7,1,,,ar b}\n7,0,,,{\\rtf1 a\\p\n").unwrap().texts(), ["a\nb"]);
}

#[test]
fn gaps_and_repeats_are_counted() {
    let corpus = joined("7,1,,,a\n7,3,,,c\n7,1,,,a\n8,2,,,b\n9,1,,,a\n").unwrap();
    assert_eq!(corpus.texts(), ["ac", "b", "a"]);
    assert_warns(&corpus, &["2 of the 3 notes", "skip"]);
    assert_warns(&corpus, &["1 repeating"]);
}

#[test]
fn rows_with_no_one_order_are_refused() {
    assert_refused(joined("7,1,,,secret\n7,1,,,other\n"), &["record 2", "id and part number", "--part"]);
    assert_refused(joined("7,1,,,secret\n7,,,,other\n"), &["record 2", "no part number"]);
    assert_refused(joined("7,secret,,,a\n"), &["record 1", "whole number"]);
    assert_refused(joined("7,1,p1,,secret\n7,2,p2,,b\n"), &["record 2", "another patient"]);
    assert_refused(read_with(&Reader::new().with_part_column("line"), "a.csv", "line,text\n"), &["--id"]);
}
