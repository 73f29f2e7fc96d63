//! How much a difference matters to a reader.

use noteshift_core::{Column, Novelty};
use noteshift_math::Design;

/// As if so many more notes had it, and as many did not, so that no share is 0 or 1.
const PRIOR_NOTES: f64 = 3.0;

/// How many notes of each side have something, and of how many. Each counts by its weight in the design.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub(super) have: [f32; 2],
    pub(super) notes: [usize; 2],
}

impl Counts {
    /// `None` unless each note either has the column's property or lacks it.
    pub(super) fn of(strengths: &Column, notes: [usize; 2], design: &Design) -> Option<Self> {
        let in_a = strengths.rows().partition_point(|&row| (row as usize) < notes[0]);
        let (a, b) = strengths.rows().split_at(in_a);
        let have =
            || [a, b].map(|rows| rows.iter().map(|&row| f64::from(design.weights()[row as usize])).sum::<f64>() as f32);
        strengths.values().is_none().then(|| Self { have: have(), notes })
    }

    pub(super) fn shares(self) -> [f32; 2] {
        [0, 1].map(|side| self.have[side] / self.notes[side] as f32)
    }

    /// Whether it is new or gone.
    pub(super) fn is_novel(self) -> bool {
        let [a, b] = self.shares().map(f64::from);
        Novelty::of(a, b).is_some()
    }
}

/// The importance of the share `left` of a difference.
///
/// That is z² for a quantity. For a share it is the change times the change in log odds, which is the log likelihood ratio
/// that a note gives for its own side. This is near z² for a slight change, and the larger the more surely something is new
/// or gone: 0% → 3% is more than 60% → 67%. Scaling z² keeps what z knows about groups.
pub(super) fn importance(z: f32, left: f32, counts: Option<Counts>) -> f32 {
    let Some(counts) = counts else { return (z * left).powi(2) };
    let all = (counts.notes[0] + counts.notes[1]) as f64;
    let [a, b] = counts.shares().map(|share| (f64::from(share) * all + PRIOR_NOTES) / (all + 2.0 * PRIOR_NOTES));
    let (low, change, pooled) = (a.min(b), (a - b).abs(), f64::from(counts.have[0] + counts.have[1]) / all);
    let log_odds = |share: f64| (share / (1.0 - share)).ln();
    let in_log_odds = log_odds(low + f64::from(left) * change) - log_odds(low);
    z * z * left * (pooled * (1.0 - pooled) * in_log_odds / change.max(f64::MIN_POSITIVE)) as f32
}
