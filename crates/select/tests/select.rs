//! The selectors, on planted directions and against scikit-learn.

use std::collections::HashSet;

use ndarray::Array2;
use noteshift_core::{Embeddings, Note, Pool, Selection, Selector, Side, Silent};
use noteshift_select::{MeanDifference, Probe, Random};

fn select(selector: &dyn Selector, rows: &Array2<f32>, count_a: usize, k: usize, seed: u64) -> Selection {
    let notes: Vec<Note> = rows.outer_iter().map(|row| Note::new("", row.to_string())).collect();
    let pool = Pool::new(&notes[..count_a], &notes[count_a..], Embeddings::new(rows.clone()).unwrap()).unwrap();
    selector.select(&pool, k, seed, &Silent).unwrap()
}

fn picked(selection: &Selection, side: Side) -> Vec<usize> {
    selection.picks(side).iter().map(|pick| pick.row()).collect()
}

/// The first column falls from A to B. The second is louder, and the same on both sides.
fn planted() -> Array2<f32> {
    Array2::from_shape_fn((40, 2), |(row, column)| [-(row as f32), 100.0 * (row % 2) as f32][column])
}

#[test]
fn mean_difference_follows_the_shift_and_not_the_loudest_direction() {
    let selection = select(&MeanDifference::new(), &planted(), 20, 3, 0);
    assert_eq!((picked(&selection, Side::A), picked(&selection, Side::B)), (vec![0, 1, 2], vec![39, 38, 37]));
}

#[test]
fn the_probe_scores_notes_as_scikit_learn_does() {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../../math/tests/fixtures/reference.json")).unwrap();
    let rows = Array2::from_shape_vec((30, 4), serde_json::from_value(all["rows"].clone()).unwrap()).unwrap();
    let selection = select(&Probe::new().with_penalty(2.0).unwrap(), &rows, 12, 15, 0);
    let picks = [selection.picks(Side::A), selection.picks(Side::B)].concat();
    assert_eq!(picks.len(), 30);
    assert!(picks.iter().all(|pick| (pick.score() - all["probabilities"][pick.row()].as_f64().unwrap()).abs() < 1e-3));
    assert!([0.0, f32::NAN].into_iter().all(|penalty| Probe::new().with_penalty(penalty).is_err()));
}

#[test]
fn random_picks_come_from_their_own_side_and_follow_the_seed() {
    let draw = |seed| select(&Random::new(), &planted(), 20, 5, seed);
    assert!(picked(&draw(0), Side::A).iter().all(|&row| row < 20));
    assert!(picked(&draw(0), Side::B).iter().all(|&row| row >= 20));
    assert!(draw(0) == draw(0) && draw(0) != draw(1));
}

#[test]
fn no_text_is_picked_twice_when_there_are_too_few() {
    let rows = Array2::from_shape_fn((6, 1), |(row, _)| (row % 2) as f32);
    for selector in [&MeanDifference::new() as &dyn Selector, &Probe::new(), &Random::new()] {
        for k in [4, 7] {
            let selection = select(selector, &rows, 3, k, 0);
            let all = [picked(&selection, Side::A), picked(&selection, Side::B)].concat();
            assert_eq!((all.len(), all.iter().map(|row| row % 2).collect::<HashSet<_>>().len()), (2, 2));
        }
    }
}
