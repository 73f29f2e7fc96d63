//! Kernel maximum mean discrepancy (Gretton et al., 2012).

use noteshift_core::{Detection, Detector, Pool, Progress, Result, Side, Statistic};
use noteshift_math::{Contrasts, Design, Estimator, KernelSums, Rbf, p_value};

use crate::Permutations;

/// The MMD test on embeddings, with a Gaussian kernel at the median distance and a permutation p-value.
#[derive(Clone, Copy, Debug)]
pub struct Mmd {
    estimator: Estimator,
    permutations: Permutations,
    exact_up_to: usize,
}

impl Default for Mmd {
    fn default() -> Self {
        Self { estimator: Estimator::default(), permutations: Permutations::default(), exact_up_to: 6000 }
    }
}

impl Mmd {
    /// The unbiased estimator with 999 permutations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the estimator.
    pub fn with_estimator(mut self, estimator: Estimator) -> Self {
        self.estimator = estimator;
        self
    }

    /// Sets the number of permutations.
    pub fn with_permutations(mut self, permutations: Permutations) -> Self {
        self.permutations = permutations;
        self
    }

    /// Sets the most notes for which the n × n kernel matrix is formed. The default is 6,000. Above it, random features
    /// stand in for the kernel, at a cost that is linear in n.
    pub fn with_exact_kernel_up_to(mut self, notes: usize) -> Self {
        self.exact_up_to = notes;
        self
    }

    /// MMD² between the sides, and the test statistic under each labelling.
    pub(crate) fn measure(&self, pool: &Pool<'_>, contrasts: &Contrasts, seed: u64) -> (f64, Vec<f64>) {
        let (rows, count_a, weights) = (pool.embeddings().view(), pool.rows(Side::A).len(), contrasts.weights());
        let rbf = Rbf::at_median_distance(rows);
        let sums = if rows.nrows() <= self.exact_up_to {
            KernelSums::exact(rbf, rows, count_a, weights)
        } else {
            KernelSums::from_features(rbf, rows, count_a, weights, seed)
        };
        let statistics = sums.statistics(self.estimator);
        if pool.strata().is_none() {
            return (sums.mmd(self.estimator), statistics);
        }
        // Notes of one stratum are near each other under any labelling, so only the excess over the relabellings counts.
        let chance = statistics[1..].iter().sum::<f64>() / (statistics.len() - 1) as f64;
        let of_one_side = f64::from(weights.column(0).abs().sum()) / 2.0;
        ((statistics[0] - chance) / of_one_side.powi(2).max(f64::MIN_POSITIVE), statistics)
    }
}

impl Detector for Mmd {
    fn name(&self) -> &str {
        "mmd"
    }

    fn honours_strata(&self) -> bool {
        true
    }

    fn detect(&self, pool: &Pool<'_>, seed: u64, _progress: &dyn Progress) -> Result<Detection> {
        let design = Design::of(pool);
        let (estimate, statistics) = self.measure(pool, &design.contrasts(self.permutations.count(), seed), seed);
        let mut detection = Detection::new(p_value(&statistics));
        detection.smallest_possible_p_value = design.smallest_p_value(self.permutations.count());
        detection.statistics.push(Statistic::new("mmd", estimate, detection.p_value));
        Ok(detection)
    }
}
