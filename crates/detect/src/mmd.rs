//! Kernel maximum mean discrepancy (Gretton et al., 2012).

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use noteshift_core::{Detection, Detector, Pool, Progress, Result, Side, Statistic};
use noteshift_math::{Contrasts, Design, Rbf, p_value};

use crate::Permutations;

/// Above this many notes the n × n kernel matrix gives way to random features, whose cost is linear in n.
const MOST_NOTES_FOR_EXACT_KERNEL: usize = 6000;
const RANDOM_FEATURES: usize = 2048;

/// How MMD² is estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Estimator {
    /// Leaves out each note's likeness to itself. It averages 0 when nothing has shifted, so it can be negative.
    #[default]
    Unbiased,
    /// The squared distance between the sides' mean features. It is positive even when nothing has shifted.
    Biased,
}

/// The MMD test on embeddings, with a Gaussian kernel at the median distance and a permutation p-value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mmd {
    estimator: Estimator,
    permutations: Permutations,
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

    /// MMD² between the sides, and the test statistic under each labelling.
    pub(crate) fn measure(&self, pool: &Pool<'_>, contrasts: &Contrasts, seed: u64) -> (f64, Vec<f64>) {
        let kernel = Kernel::new(pool.embeddings().view(), seed);
        let count_a = pool.rows(Side::A).len();
        (kernel.estimate(count_a, self.estimator), kernel.statistics(contrasts.weights(), self.estimator))
    }
}

impl Detector for Mmd {
    fn name(&self) -> &str {
        "mmd"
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

/// The kernel between every two notes, centred so that each row sums to 0. Centring changes neither estimator, and
/// keeps the sums small enough for f32.
enum Kernel {
    Exact(Array2<f32>),
    /// The kernel is these rows' dot products.
    Features(Array2<f32>),
}

impl Kernel {
    fn new(rows: ArrayView2<'_, f32>, seed: u64) -> Self {
        let rbf = Rbf::at_median_distance(rows);
        let column_means = |matrix: &Array2<f32>| {
            let sums = matrix.fold_axis(Axis(0), 0.0f64, |sum, &value| sum + f64::from(value));
            sums.mapv(|sum| (sum / matrix.nrows() as f64) as f32)
        };
        if rows.nrows() > MOST_NOTES_FOR_EXACT_KERNEL {
            let mut features = rbf.features(rows, RANDOM_FEATURES, seed);
            features -= &column_means(&features);
            return Self::Features(features);
        }
        let mut matrix = rbf.matrix(rows);
        let means = column_means(&matrix);
        let overall = means.mean().unwrap_or(0.0);
        for (mut row, own) in matrix.outer_iter_mut().zip(&means) {
            row.zip_mut_with(&means, |value, other| *value += overall - own - other);
        }
        Self::Exact(matrix)
    }

    fn diagonal(&self) -> Array1<f32> {
        match self {
            Self::Exact(matrix) => matrix.diag().to_owned(),
            Self::Features(features) => features.outer_iter().map(|row| row.dot(&row)).collect(),
        }
    }

    /// wᵀKw for each column w of `weights`.
    fn quadratic_forms(&self, weights: ArrayView2<'_, f32>) -> Array1<f64> {
        let products = match self {
            Self::Exact(matrix) => matrix.dot(&weights) * weights,
            Self::Features(features) => features.t().dot(&weights).mapv_into(|sum| sum * sum),
        };
        let mut sums = Array1::zeros(weights.ncols());
        products.outer_iter().for_each(|row| sums.zip_mut_with(&row, |sum, &value| *sum += f64::from(value)));
        sums
    }

    fn estimate(&self, count_a: usize, estimator: Estimator) -> f64 {
        let diagonal = self.diagonal();
        let in_a = Array2::from_shape_fn((diagonal.len(), 1), |(row, _)| f32::from(row < count_a));
        // Rows sum to 0, so the sums within A and within B are equal, and the sum across is their negative.
        let within = self.quadratic_forms(in_a.view())[0];
        let (a, b) = (count_a as f64, (diagonal.len() - count_a) as f64);
        let mean_within = |count: f64, own: f32| match estimator {
            Estimator::Unbiased if count > 1.0 => (within - f64::from(own)) / (count * (count - 1.0)),
            _ => within / (count * count),
        };
        mean_within(a, diagonal.slice(s![..count_a]).sum())
            + mean_within(b, diagonal.slice(s![count_a..]).sum())
            + 2.0 * within / (a * b)
    }

    fn statistics(&self, weights: ArrayView2<'_, f32>, estimator: Estimator) -> Vec<f64> {
        let mut statistics = self.quadratic_forms(weights);
        if estimator == Estimator::Unbiased {
            for (row, &own) in weights.outer_iter().zip(&self.diagonal()) {
                statistics.zip_mut_with(&row, |sum, &weight| *sum -= f64::from(own * weight * weight));
            }
        }
        statistics.to_vec()
    }
}
