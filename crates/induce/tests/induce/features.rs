//! Reading features and settings.

use noteshift_core::{Corpus, Inducer, Note, Side};
use noteshift_induce::{Error, Feature, Induction, ShiftRule};

use crate::{corpus, induction, refusal, rows};

fn cells(cells: &[&str]) -> Corpus {
    let note =
        |(row, cell): (usize, &&str)| Note::new(row.to_string(), format!("note {row}")).with_attribute("x", *cell);
    cells.iter().enumerate().map(note).collect()
}

/// The rows that have the feature, and the count of missing values, where `with` notes have it and as many do not.
fn having(feature: Feature, corpus: &Corpus, with: usize) -> (Vec<usize>, usize) {
    let induction = Induction::new(feature, ShiftRule::prevalences(1.0, 0.0).unwrap()).with_sizes(with, 0).unwrap();
    let draw = induction.draw(corpus, 0).unwrap();
    let mut rows = rows(draw.side(Side::A));
    rows.sort_unstable();
    (rows, draw.missing())
}

#[test]
fn placeholders_are_missing_and_a_float_is_its_whole_number() {
    let corpus = cells(&["17.0", "17", "3", "3.0", "\\N", "(null)", "#N/A"]);
    assert_eq!(having(Feature::equals("x", "17.0"), &corpus, 2), (vec![0, 1], 3));
}

#[test]
fn flags_are_read_however_they_are_spelled() {
    let corpus = cells(&["1", "1.0", "TRUE", " Yes ", "y", "0", "0.0", "false", "No", "N", "", "NA", "NaN", "null"]);
    assert!(Feature::column("x").is_binary(&corpus).unwrap());
    assert_eq!(having(Feature::column("x"), &corpus, 5), (vec![0, 1, 2, 3, 4], 4));
}

#[test]
fn categories_lists_and_functions() {
    let corpus = cells(&["VARCEL", "mmr; varcel", "VARCEL2", "", "3.0", "03"]);
    assert_eq!(having("x=varcel".parse().unwrap(), &corpus, 1), (vec![0], 1));
    assert_eq!(having("x = 3".parse().unwrap(), &corpus, 1), (vec![4], 1));
    assert_eq!(having("x~VARCEL".parse().unwrap(), &corpus, 2), (vec![0, 1], 0));
    let last = |note: &Note| Some(if note.id() == "0" { f64::NAN } else { f64::from(note.text().ends_with('5')) });
    assert_eq!(having(Feature::from_fn("last", last), &corpus, 1), (vec![5], 1));
}

#[test]
fn a_bad_cell_is_named_but_not_quoted() {
    for cell in ["Mrs Quill", "1,5", "inf"] {
        let error = refusal(&induction("x", "T=1", 1, 0), &cells(&["2", "3", cell]));
        assert!(matches!(error, Error::Value { row: 3, .. }) && !error.to_string().contains(cell), "{error}");
    }
}

#[test]
fn a_feature_must_vary_and_suit_its_change() {
    let error = refusal(&induction("x", "0.9v0.1", 1, 0), &cells(&["Y", "", "Y"]));
    assert!(matches!(error, Error::Constant { notes: 2, .. }), "{error}");
    assert!(matches!(refusal(&induction("absent", "T=1", 1, 0), &corpus(9)), Error::Constant { notes: 0, .. }));
    assert!(matches!(refusal(&induction("row", "0.9v0.1", 1, 0), &corpus(9)), Error::NotBinary { .. }));
}

#[test]
fn changes_read_back_as_they_are_shown() {
    let others = [ShiftRule::NONE, ShiftRule::printed_temperature(0.5).unwrap()];
    for change in [ShiftRule::BINARY, ShiftRule::CONTINUOUS, &others].concat() {
        assert_eq!(change.to_string().parse::<ShiftRule>().unwrap(), change);
    }
}

#[test]
fn bad_settings_are_refused() {
    for change in ["", "3", "1.1v0", "NaNv0", "0.5v", "0.5=0.4", "T=0", "T=-1", "T=nan", "T=inf"] {
        assert!(change.parse::<ShiftRule>().is_err(), "{change}");
    }
    for feature in ["", "=x", "x=", "x~ "] {
        assert!(feature.parse::<Feature>().is_err(), "{feature}");
    }
    for (side, held_out) in [(0, 2), (5, 3), (usize::MAX, 2)] {
        assert!(Induction::new(Feature::column("x"), ShiftRule::NONE).with_sizes(side, held_out).is_err());
    }
}
