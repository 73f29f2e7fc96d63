//! Shifts in prevalence.

use noteshift_core::{Inducer, Side};
use noteshift_induce::{Error, Feature, Induction, ShiftRule};

use crate::{corpus, induction, multiples, parts, refusal, rows};

#[test]
fn prevalences_are_exact() {
    for (change, with) in ShiftRule::BINARY.iter().zip([[450, 50, 100], [300, 200, 100], [150, 0, 100]]) {
        let draw = Induction::new(Feature::column("third"), *change).draw(&corpus(3000), 1).unwrap();
        assert_eq!(parts(&draw).map(|part| part.len()), [500, 500, 200]);
        assert_eq!(parts(&draw).map(|part| multiples(part, 3)), with);
        let separation = &draw.separations()[0];
        assert_eq!([separation.mean_a, separation.mean_b], [with[0] as f64 / 500.0, with[1] as f64 / 500.0]);
        assert!((separation.auroc - (0.5 + (separation.mean_a - separation.mean_b) / 2.0)).abs() < 1e-12);
    }
}

#[test]
fn like_a_follows_the_direction_of_the_shift() {
    for (change, a_is_even, truth) in [("0.8v0.2", true, "More cases"), ("0.2v0.8", false, "Fewer cases")] {
        let draw = induction("even", change, 10, 20).draw(&corpus(100), 0).unwrap();
        let expected: Vec<bool> = rows(draw.held_out()).iter().map(|row| row.is_multiple_of(2) == a_is_even).collect();
        assert_eq!(draw.held_out_like_a(), expected);
        assert_eq!(draw.levels(Side::A).iter().sum::<f64>(), 8.0);
        assert!(draw.truth().unwrap().starts_with(truth));
    }
}

#[test]
fn a_seed_fixes_the_draw() {
    let draw = |seed| induction("even", "0.6v0.4", 50, 20).draw(&corpus(500), seed).unwrap();
    assert_eq!(draw(3), draw(3));
    assert_ne!(draw(3), draw(4));
}

#[test]
fn order_tells_nothing() {
    let draw = induction("even", "0.5v0.5", 400, 400).draw(&corpus(2000), 0).unwrap();
    assert_eq!(draw.truth(), None);
    for part in parts(&draw) {
        let early = rows(part)[..200].iter().filter(|row| row.is_multiple_of(2)).count();
        assert!((80..=120).contains(&early), "{early}");
    }
}

#[test]
fn a_small_stratum_says_how_many_notes_it_needs() {
    let error = refusal(&induction("third", "0.9v0.1", 500, 200), &corpus(1797));
    assert!(matches!(error, Error::TooFewNotes { needed: 600, available: 599, .. }), "{error}");
    assert!(
        error.to_string().contains("0.9 v 0.1 in `third` needs 600 distinct notes with `third`, and there are 599")
    );
    assert!(induction("third", "0.9v0.1", 500, 200).draw(&corpus(1800), 0).is_ok());
}

#[test]
fn several_shifts_hold_at_once() {
    let three = induction("even", "0.9v0.1", 101, 20)
        .and(Feature::column("third"), ShiftRule::prevalences(0.3, 0.7).unwrap())
        .and(Feature::column("row"), ShiftRule::temperature(5.0).unwrap());
    assert_eq!(three.shift(), "0.9 v 0.1, and 0.3 v 0.7 in third, and T = 5 in row");
    let draw = three.draw(&corpus(6000), 0).unwrap();
    let (a, b) = (draw.side(Side::A), draw.side(Side::B));
    assert_eq!([multiples(a, 2), multiples(b, 2), multiples(a, 3), multiples(b, 3)], [91, 10, 30, 71]);
    assert_eq!(multiples(a, 6), 27, "the features are independent: 0.9 × 0.3 × 101");
    assert!(draw.separations()[2].auroc > 0.7);
    assert_eq!(draw.truth().unwrap().matches("set A").count(), 3);
}

#[test]
fn accuracy_shares_tied_places() {
    let draw = induction("even", "0.9v0.1", 10, 8).draw(&corpus(100), 0).unwrap();
    let truth: Vec<f64> = draw.held_out_like_a().into_iter().map(f64::from).collect();
    assert_eq!(draw.accuracy(&truth).unwrap(), 1.0);
    assert_eq!(draw.accuracy(&truth.iter().map(|score| -score).collect::<Vec<_>>()).unwrap(), 0.0);

    // One of A's notes stands out. The other three places go to seven notes, three of which are A's.
    let mut one = vec![0.0; 8];
    one[truth.iter().position(|&score| score == 1.0).unwrap()] = 1.0;
    assert!((draw.accuracy(&one).unwrap() - (1.0 + 9.0 / 7.0) / 4.0).abs() < 1e-12);
    assert!(draw.accuracy(&[f64::NAN; 8]).is_err() && draw.accuracy(&[0.0; 7]).is_err());
}
