//! Intervals keep their level however few the positives.

use noteshift_core::{Labelled, Note, Predictions};
use noteshift_eval::outcome::{Estimate, Evaluation};
use rand::RngExt;

use crate::{evaluate, matrix};

const DRAWS: u64 = 300;
/// A rate of 5% stays within this on 99 seeds in 100.
const MOST_MISSES: usize = 24;

/// A model that flags a share `found` of the positives and 2% of the others, and otherwise ranks by chance.
fn notes(count: usize, positives: usize, found: f64, seed: u64) -> Evaluation {
    let mut rng = noteshift_math::rng(seed, "rare outcome");
    let score = |row: usize| {
        let is_flagged = rng.random_bool(if row < positives { found } else { 0.02 });
        vec![rng.random_range(0.0..0.5) + if is_flagged { 0.5 } else { 0.0 }]
    };
    let predictions = Predictions::new(matrix(&(0..count).map(score).collect::<Vec<_>>())).unwrap();
    let corpus = (0..count).map(|row| Note::new("", format!("{seed} {row}"))).collect();
    evaluate(&predictions, &Labelled::binary("died", corpus, (0..count).map(|row| row < positives)).unwrap())
}

fn misses(estimate: Option<Estimate>, truth: f64) -> usize {
    let interval = estimate.unwrap().interval;
    assert!(interval.low < interval.high);
    usize::from(!(interval.low..=interval.high).contains(&truth))
}

#[test]
fn auroc_and_recall_are_covered() {
    for (positives, found) in [(2, 0.7), (3, 0.3), (10, 0.9), (30, 0.7)] {
        let (mut auroc, mut recall) = (0, 0);
        for seed in 0..DRAWS {
            let evaluation = notes(150, positives, found, seed);
            auroc += misses(evaluation.metrics().auroc, 0.5 + (found - 0.02) / 2.0);
            recall += misses(evaluation.metrics().classes[0].recall, found);
        }
        println!("{positives} positives: AUROC missed {auroc} times of {DRAWS}, and recall {recall}");
        assert!(auroc.max(recall) <= MOST_MISSES);
    }
}

#[test]
fn a_small_reference_seldom_differs_clearly_from_a_large_set_of_the_same_notes() {
    for (positives, found) in [(3, 0.7), (3, 0.3), (10, 0.9), (30, 0.7)] {
        let is_clear = |&seed: &u64| {
            let reference = notes(150, positives, found, seed);
            let change = notes(750, 5 * positives, found, DRAWS + seed).change_from(&reference).unwrap();
            change.is_drop() || change.shared_auroc.unwrap().interval.low > 0.0
        };
        let clear = (0..DRAWS).filter(is_clear).count();
        println!("{positives} positives: a clear change in {clear} of {DRAWS}");
        assert!(clear <= MOST_MISSES);
    }
}

#[test]
fn a_large_drop_still_shows_with_few_positives() {
    let is_drop =
        |&seed: &u64| notes(750, 50, 0.1, DRAWS + seed).change_from(&notes(150, 10, 0.9, seed)).unwrap().is_drop();
    assert!((0..40).filter(is_drop).count() >= 32);
}
