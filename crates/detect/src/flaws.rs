//! The test of how notes arrive.

use noteshift_core::{Detection, Detector, Pool, Progress, Result, Statistic};
use noteshift_math::{Design, p_value};

use crate::Permutations;

/// Tests the strongest flaw of the pool's [feed](Pool::feed), and nothing that the notes say. It still works when a whole
/// side is one stub.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flaws {
    permutations: Permutations,
}

impl Flaws {
    /// The test, with 999 permutations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of permutations.
    pub fn with_permutations(self, permutations: Permutations) -> Self {
        Self { permutations }
    }

    /// The largest absolute z-score under each labelling, and the feed's design unless it has no flaw.
    pub(crate) fn measure(&self, pool: &Pool<'_>, seed: u64) -> Option<(Vec<f64>, Option<Design>)> {
        let (feed, permutations) = (pool.feed()?, self.permutations.count());
        if feed.flaws().is_empty() {
            return Some((vec![0.0; permutations + 1], None));
        }
        let design = Design::of_feed(feed, pool.strata());
        Some((design.contrasts(permutations, seed).z_scores(feed.flaws()).largest, Some(design)))
    }
}

impl Detector for Flaws {
    fn name(&self) -> &str {
        "feed"
    }

    fn honours_strata(&self) -> bool {
        true
    }

    fn detect(&self, pool: &Pool<'_>, seed: u64, _progress: &dyn Progress) -> Result<Detection> {
        let (largest, design) = self.measure(pool, seed).unwrap_or((vec![0.0], None));
        let mut detection = Detection::new(p_value(&largest));
        detection.smallest_possible_p_value =
            design.map_or(1.0, |design| design.smallest_p_value(self.permutations.count()));
        detection.statistics.push(Statistic::new(self.name(), largest[0], detection.p_value));
        Ok(detection)
    }
}
