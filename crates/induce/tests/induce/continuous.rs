//! Shifts by rank.

use noteshift_core::{Corpus, Inducer, Side};
use noteshift_induce::Error;

use crate::{corpus, induction, note, refusal, rows};

#[test]
fn the_mean_rank_follows_the_weight() {
    let corpus = corpus(40_000);
    for temperature in [0.8f64, 3.0, 5.0] {
        let draw = induction("row", &format!("T={temperature}"), 1000, 0).draw(&corpus, 0).unwrap();
        // The mean of the density proportional to exp(T · x) on 0 to 1. Few enough are drawn to ignore replacement.
        let expected = 1.0 / (1.0 - (-temperature).exp()) - 1.0 / temperature;
        let separation = &draw.separations()[0];
        assert!((separation.mean_a / 40_000.0 - expected).abs() < 0.025, "{separation:?}");
        assert!((separation.mean_b / 40_000.0 - 0.5).abs() < 0.03, "{separation:?}");
    }
}

#[test]
fn the_printed_weight_takes_the_top_notes_without_overflow() {
    let draw = induction("row", "printed-T=0.1", 100, 0).draw(&corpus(20_000), 0).unwrap();
    assert!(rows(draw.side(Side::A)).iter().all(|&row| row >= 19_899));
    assert!(draw.separations()[0].auroc > 0.999);
}

#[test]
fn no_shift_leaves_the_sides_alike() {
    let draw = induction("row", "none", 2000, 0).draw(&corpus(5000), 0).unwrap();
    assert!((draw.separations()[0].auroc - 0.5).abs() < 0.03);
    assert_eq!(draw.truth(), None);
}

#[test]
fn held_out_notes_come_from_the_outer_quarters() {
    let draw = induction("row", "T=3", 100, 100).draw(&corpus(400), 0).unwrap();
    for (row, like_a) in rows(draw.held_out()).into_iter().zip(draw.held_out_like_a()) {
        assert!(if like_a { row >= 300 } else { row < 100 }, "{row}");
    }
}

#[test]
fn ties_are_not_ranked_by_their_place_in_the_file() {
    let tied: Corpus =
        (0..4000).map(|row| note(row).with_attribute("days", if row == 0 { "3" } else { "2" })).collect();
    let draw = induction("days", "printed-T=1", 500, 0).draw(&tied, 0).unwrap();
    let mean_row = rows(draw.side(Side::A)).iter().sum::<usize>() / 500;
    assert!((1800..2200).contains(&mean_row), "{mean_row}");
}

#[test]
fn a_small_corpus_says_how_many_notes_it_needs() {
    let error = refusal(&induction("row", "T=1", 500, 200), &corpus(300));
    assert!(matches!(error, Error::TooFewNotes { needed: 1200, available: 300, .. }), "{error}");
    let error = refusal(&induction("row", "T=1", 10, 200), &corpus(300));
    assert!(matches!(error, Error::TooFewNotes { needed: 100, available: 75, .. }), "{error}");
}
