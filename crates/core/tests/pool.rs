//! Pools, selections and evidence.

use noteshift_core::ndarray::{Array2, array};
use noteshift_core::{Embeddings, Error, Evidence, Note, Pool, Selection, Side, Span, Unit};

fn notes(texts: &[&str]) -> Vec<Note> {
    texts.iter().enumerate().map(|(row, text)| Note::new(row.to_string(), *text)).collect()
}

fn zeros(rows: usize) -> Embeddings {
    Embeddings::new(Array2::zeros((rows, 1))).unwrap()
}

#[test]
fn a_pool_needs_both_sides_and_an_embedding_for_each_note() {
    let notes = notes(&["x", "y"]);
    assert!(matches!(Pool::new(&notes, [], zeros(2)), Err(Error::EmptySide { side: Side::B, .. })));
    assert!(matches!(Pool::new([], &notes, zeros(2)), Err(Error::EmptySide { side: Side::A, .. })));
    assert!(matches!(Pool::new(&notes, &notes, zeros(3)), Err(Error::Shape { expected: 4, found: 3, .. })));
}

#[test]
fn embeddings_that_are_not_finite_are_refused_by_row() {
    for bad in [f32::NAN, f32::INFINITY] {
        assert!(matches!(Embeddings::new(array![[0.0], [bad]]), Err(Error::NonFinite { row: 2, .. })));
    }
}

#[test]
fn the_extreme_scores_represent_the_sides_wherever_they_came_from() {
    let notes = notes(&["p", "q", "r", "s", "t"]);
    let pool = Pool::new(&notes[..2], &notes[2..], zeros(5)).unwrap();
    let selection = Selection::from_scores(&pool, &[-9.0, 4.0, 5.0, 0.0, -1.0], 2).unwrap();
    let rows = |side| selection.picks(side).iter().map(|pick| pick.row()).collect::<Vec<_>>();
    assert_eq!((rows(Side::A), rows(Side::B)), (vec![2, 1], vec![0, 4]));
    assert!(Selection::from_scores(&pool, &[0.0, f64::NAN, 0.0, 0.0, 0.0], 2).is_err());
}

#[test]
fn evidence_never_splits_a_character() {
    let text = format!("{} fièvre {}", "é".repeat(60), "°".repeat(60));
    let note = Note::new("1", text.as_str());
    let evidence = Evidence::new(Side::A, &note, Span::new(121, 128)).unwrap();
    assert_eq!(&*evidence.text, "fièvre");
    assert!(Evidence::new(Side::A, &note, Span::new(1, 4)).is_none());
    assert!(Evidence::new(Side::A, &note, Span::new(0, 999)).is_none());
    assert!(!format!("{evidence:?} {note:?}").contains("fièvre"));
}

#[test]
fn a_small_share_is_not_rounded_to_nothing() {
    assert_eq!([0.0, 0.004, 0.314].map(|share| Unit::Share.format(share)), ["0%", "0.4%", "31%"]);
    assert_eq!([0.00096, 0.0004, 0.00004].map(|share| Unit::Share.format(share)), ["0.1%", "0.04%", "0.004%"]);
}
