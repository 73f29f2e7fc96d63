//! The permutation test of a feed's flaws.

use noteshift_core::{Column, Feed, Side, Strata};
use rand::seq::index;

use crate::sample::MOST_NOTES;
use crate::{Design, ZScores, rng};

/// The z-score of each flaw of a feed within any strata, and the smallest p-value that any flaw could have had.
///
/// Of a side with over 20,000 rows, it tests a random sample of that size.
pub fn test_feed_within(feed: &Feed<'_>, strata: Option<&Strata>, permutations: usize, seed: u64) -> (ZScores, f64) {
    if feed.flaws().is_empty() {
        return (ZScores { observed: Vec::new(), largest: vec![0.0; permutations + 1] }, 1.0);
    }
    let mut rng = rng(seed, "feed");
    let mut rows = Vec::new();
    for side in [feed.rows(Side::A), feed.rows(Side::B)] {
        let drawn = index::sample(&mut rng, side.len(), side.len().min(MOST_NOTES));
        rows.extend(drawn.into_iter().map(|place| side.start + place));
    }
    rows.sort_unstable();
    let in_rows = |all: &Column| {
        let all = all.to_dense(feed.notes().len());
        Column::from_dense(rows.iter().map(|&row| all[row]))
    };
    let columns: Vec<Column> = feed.flaws().iter().map(|flaw| in_rows(flaw.strengths())).collect();
    let design = Design::of_feed_within(feed, strata, &rows);
    let scores = design.contrasts(permutations, seed).z_scores(&columns.iter().collect::<Vec<_>>());
    (scores, design.smallest_p_value(permutations))
}
