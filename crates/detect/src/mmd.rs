//! Kernel maximum mean discrepancy (Gretton et al., 2012).

use noteshift_core::{Detection, Detector, Error, Pool, Progress, Result, Side, Statistic};
use noteshift_math::{Batch, Design, Estimator, KernelSums, Rbf, is_settled, p_value};

use crate::Permutations;

pub(crate) const EXACT_UP_TO: usize = 6000;

/// The MMD test on embeddings, with a Gaussian kernel at the median distance and a permutation p-value.
#[derive(Clone, Copy, Debug)]
pub struct Mmd {
    estimator: Estimator,
    permutations: Permutations,
    exact_up_to: usize,
}

impl Default for Mmd {
    fn default() -> Self {
        Self { estimator: Estimator::default(), permutations: Permutations::default(), exact_up_to: EXACT_UP_TO }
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
}

/// MMD under the labellings so far.
pub(crate) struct Discrepancy<'a> {
    pool: &'a Pool<'a>,
    sums: KernelSums<'a>,
    estimator: Estimator,
    /// The total weight of one side under the real labelling.
    of_one_side: f64,
    pub(crate) statistics: Vec<f64>,
}

impl<'a> Discrepancy<'a> {
    pub(crate) fn gaussian(pool: &'a Pool<'a>, test: &Mmd, seed: u64) -> Self {
        let (rows, count_a) = (pool.embeddings().view(), pool.rows(Side::A).len());
        let sums = if rows.nrows() <= test.exact_up_to {
            KernelSums::exact_at_median_distance(rows, count_a)
        } else {
            KernelSums::from_features(Rbf::at_median_distance(rows), rows, count_a, seed)
        };
        Self { pool, sums, estimator: test.estimator, of_one_side: 0.0, statistics: Vec::new() }
    }

    pub(crate) fn linear(pool: &'a Pool<'a>) -> Self {
        let sums = KernelSums::linear(pool.embeddings().view(), pool.rows(Side::A).len());
        Self { pool, sums, estimator: Estimator::default(), of_one_side: 0.0, statistics: Vec::new() }
    }

    pub(crate) fn add(&mut self, batch: &Batch<'_>) {
        if self.statistics.is_empty() && self.pool.strata().is_some() {
            self.of_one_side = batch.first_weights().iter().map(|weight| f64::from(weight.abs())).sum::<f64>() / 2.0;
        }
        self.statistics.extend(self.sums.statistics(batch, self.estimator));
    }

    /// MMD² between the real sides, with its p-value.
    pub(crate) fn statistic(&self, name: &str) -> Statistic {
        let statistics = &self.statistics;
        // Notes of one stratum are near each other under any labelling, so only the excess over the relabellings counts.
        let excess = |_| {
            let chance = statistics[1..].iter().sum::<f64>() / (statistics.len() - 1) as f64;
            (statistics[0] - chance) / self.of_one_side.powi(2).max(f64::MIN_POSITIVE)
        };
        Statistic::new(
            name,
            self.pool.strata().map_or_else(|| self.sums.mmd(self.estimator), excess),
            p_value(statistics),
        )
    }
}

impl Detector for Mmd {
    fn name(&self) -> &str {
        "mmd"
    }

    fn honours_strata(&self) -> bool {
        true
    }

    fn detect(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Detection> {
        let design = Design::of(pool);
        let mut mmd = Discrepancy::gaussian(pool, self, seed);
        for batch in design.contrasts(self.permutations.count(), seed).batches() {
            Error::check_cancelled(progress)?;
            mmd.add(&batch);
            if is_settled(p_value(&mmd.statistics)) {
                break;
            }
        }
        let mut detection = Detection::new(p_value(&mmd.statistics));
        detection.smallest_possible_p_value = design.smallest_p_value(self.permutations.count());
        detection.statistics.push(mmd.statistic("mmd"));
        Ok(detection)
    }
}
