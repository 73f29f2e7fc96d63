//! Kernel maximum mean discrepancy (Gretton et al., 2012), from sums over a kernel K.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, s};

use crate::linear::{add_product, half_product};
use crate::pca::{column_means, column_sums};
use crate::{Batch, Rbf};

const RANDOM_FEATURES: usize = 2048;
const ROWS_AT_ONCE: usize = 8192;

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

/// What both estimators of MMD² need, for the real sides and for any relabellings.
///
/// The first `count_a` rows are A's. K is centred first. That changes neither estimator, and keeps the sums small enough
/// for f32.
///
/// # Panics
/// Its constructors do if there are fewer than `count_a` rows.
#[derive(Clone, Debug)]
pub struct KernelSums<'a> {
    kernel: Kernel<'a>,
    diagonal: Vec<f32>,
    count_a: usize,
    /// Over the pairs of notes in A, and in B.
    within: [f64; 2],
    /// Over the pairs of a note in A and a note in B.
    across: f64,
}

#[derive(Clone, Debug)]
enum Kernel<'a> {
    Matrix(Array2<f32>),
    Features(Features<'a>),
}

/// Vectors whose dot products are K, made a block of rows at a time.
#[derive(Clone, Debug)]
struct Features<'a> {
    rows: ArrayView2<'a, f32>,
    /// The kernel that random features stand in for, and their seed. With none, the rows are their own features.
    random: Option<(Rbf, u64)>,
    centre: Array1<f32>,
}

impl Features<'_> {
    fn uncentred(&self, rows: ArrayView2<'_, f32>) -> Array2<f32> {
        self.random.map_or_else(|| rows.to_owned(), |(rbf, seed)| rbf.features(rows, RANDOM_FEATURES, seed))
    }

    fn blocks(&self, rows: Range<usize>) -> impl Iterator<Item = (Range<usize>, Array2<f32>)> {
        let blocks = rows.clone().step_by(ROWS_AT_ONCE).map(move |first| first..rows.end.min(first + ROWS_AT_ONCE));
        blocks.map(|block| (block.clone(), self.uncentred(self.rows.slice(s![block, ..])) - &self.centre))
    }
}

impl<'a> KernelSums<'a> {
    /// From the whole matrix.
    pub fn exact(rbf: Rbf, rows: ArrayView2<'_, f32>, count_a: usize) -> Self {
        Self::of_matrix(rbf.matrix(rows), count_a)
    }

    /// The same for the kernel [at the median distance](Rbf::at_median_distance), with the distances worked out once.
    pub fn exact_at_median_distance(rows: ArrayView2<'_, f32>, count_a: usize) -> Self {
        Self::of_matrix(Rbf::matrix_at_median_distance(rows), count_a)
    }

    fn of_matrix(mut matrix: Array2<f32>, count_a: usize) -> Self {
        let means = column_means(matrix.view());
        let overall = means.mean().unwrap_or(0.0);
        for (mut row, own) in matrix.outer_iter_mut().zip(&means) {
            row.zip_mut_with(&means, |value, other| *value += overall - own - other);
        }
        // Rows now sum to 0, so the sums within A and within B are equal, and the sum across is their negative.
        let (within, diagonal) = (column_sums(matrix.slice(s![..count_a, ..count_a])).sum(), matrix.diag().to_vec());
        Self { kernel: Kernel::Matrix(matrix), diagonal, count_a, within: [within; 2], across: -within }
    }

    /// From random features whose dot products approximate K.
    pub fn from_features(rbf: Rbf, rows: ArrayView2<'a, f32>, count_a: usize, seed: u64) -> Self {
        Self::of_features(rows, Some((rbf, seed)), count_a)
    }

    /// For the linear kernel, whose MMD is the distance between the sides' means.
    pub fn linear(rows: ArrayView2<'a, f32>, count_a: usize) -> Self {
        Self::of_features(rows, None, count_a)
    }

    fn of_features(rows: ArrayView2<'a, f32>, random: Option<(Rbf, u64)>, count_a: usize) -> Self {
        let mut features = Features { rows, random, centre: Array1::zeros(0) };
        let spaced = rows.slice(s![..;rows.nrows().div_ceil(RANDOM_FEATURES), ..]).to_owned();
        features.centre = column_means(features.uncentred(spaced.view()).view());

        let mut diagonal = Vec::with_capacity(rows.nrows());
        let [a, b] = [0..count_a, count_a..rows.nrows()].map(|side| {
            let mut sum = Array1::zeros(features.centre.len());
            for (_, block) in features.blocks(side) {
                diagonal.extend(block.outer_iter().map(|row| row.dot(&row)));
                sum += &column_sums(block.view());
            }
            sum
        });
        Self {
            kernel: Kernel::Features(features),
            diagonal,
            count_a,
            within: [a.dot(&a), b.dot(&b)],
            across: a.dot(&b),
        }
    }

    /// MMD² between the real sides.
    pub fn mmd(&self, estimator: Estimator) -> f64 {
        let mean_within = |within: f64, diagonal: &[f32]| {
            let count = diagonal.len() as f64;
            if estimator == Estimator::Unbiased && count > 1.0 {
                (within - diagonal.iter().copied().map(f64::from).sum::<f64>()) / (count * (count - 1.0))
            } else {
                within / (count * count)
            }
        };
        let (a, b) = self.diagonal.split_at(self.count_a);
        let across = self.across / (a.len() as f64 * b.len() as f64);
        mean_within(self.within[0], a) + mean_within(self.within[1], b) - 2.0 * across
    }

    /// The test statistic under each labelling of a batch: wᵀKw for its weights w.
    ///
    /// # Panics
    /// If the batch is of another number of rows.
    pub fn statistics(&self, batch: &Batch<'_>, estimator: Estimator) -> Vec<f64> {
        let mut statistics = Array1::<f64>::zeros(batch.labellings());
        let mut weights = |rows: Range<usize>| {
            let weights = batch.weights(rows.clone());
            if estimator == Estimator::Unbiased {
                for (row, &own) in weights.outer_iter().zip(&self.diagonal[rows]) {
                    statistics.zip_mut_with(&row, |sum, &weight| *sum -= f64::from(own * weight * weight));
                }
            }
            weights
        };
        let products = match &self.kernel {
            Kernel::Matrix(matrix) => {
                let weights = weights(0..matrix.nrows());
                half_product(matrix.view(), weights.view()) * weights
            }
            Kernel::Features(features) => {
                let mut weighted = Array2::zeros((features.centre.len(), batch.labellings()));
                for (rows, block) in features.blocks(0..self.diagonal.len()) {
                    add_product(block.t(), weights(rows).view(), weighted.view_mut());
                }
                weighted.mapv_into(|sum| sum * sum)
            }
        };
        (statistics + column_sums(products.view())).to_vec()
    }
}
