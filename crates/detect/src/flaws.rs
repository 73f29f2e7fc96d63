//! The test of how notes arrive.

use noteshift_core::{Detection, Detector, Pool, Progress, Result, Statistic};
use noteshift_math::{p_value, test_feed_within};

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

    /// The largest absolute z-score under each labelling, and the smallest possible p-value.
    pub(crate) fn measure(&self, pool: &Pool<'_>, seed: u64) -> Option<(Vec<f64>, f64)> {
        let (scores, smallest) = test_feed_within(pool.feed()?, pool.strata(), self.permutations.count(), seed);
        Some((scores.largest, smallest))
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
        let (largest, smallest) = self.measure(pool, seed).unwrap_or((vec![0.0], 1.0));
        let mut detection = Detection::new(p_value(&largest));
        detection.smallest_possible_p_value = smallest;
        detection.statistics.push(Statistic::new(self.name(), largest[0], detection.p_value));
        Ok(detection)
    }
}
