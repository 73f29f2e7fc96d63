//! Kernel maximum mean discrepancy (Gretton et al., 2012), from sums over a kernel K.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use crate::linear::add_product;
use crate::{Rbf, product};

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
/// The first `count_a` rows are A's, and `weights` has a column for each labelling. K is centred first. That changes
/// neither estimator, and keeps the sums small enough for f32.
#[derive(Clone, Debug)]
pub struct KernelSums<'a> {
    weights: ArrayView2<'a, f32>,
    /// wᵀKw for each labelling's weights w.
    by_labelling: Array1<f64>,
    diagonal: Vec<f32>,
    count_a: usize,
    /// Over the pairs of notes in A, and in B.
    within: [f64; 2],
    /// Over the pairs of a note in A and a note in B.
    across: f64,
}

impl<'a> KernelSums<'a> {
    /// From the whole matrix.
    ///
    /// # Panics
    /// If there are fewer than `count_a` rows, or `weights` has another number of them.
    pub fn exact(rbf: Rbf, rows: ArrayView2<'_, f32>, count_a: usize, weights: ArrayView2<'a, f32>) -> Self {
        let mut matrix = rbf.matrix(rows);
        let means = column_means(matrix.view());
        let overall = means.mean().unwrap_or(0.0);
        for (mut row, own) in matrix.outer_iter_mut().zip(&means) {
            row.zip_mut_with(&means, |value, other| *value += overall - own - other);
        }
        // Rows now sum to 0, so the sums within A and within B are equal, and the sum across is their negative.
        let within = column_sums(matrix.slice(s![..count_a, ..count_a])).sum();
        let by_labelling = column_sums((product(matrix.view(), weights) * weights).view());
        Self { weights, by_labelling, diagonal: matrix.diag().to_vec(), count_a, within: [within; 2], across: -within }
    }

    /// From random features whose dot products approximate K, a block of rows at a time.
    ///
    /// # Panics
    /// As [`exact`](Self::exact) does.
    pub fn from_features(
        rbf: Rbf,
        rows: ArrayView2<'_, f32>,
        count_a: usize,
        weights: ArrayView2<'a, f32>,
        seed: u64,
    ) -> Self {
        let spaced = rows.slice(s![..;rows.nrows().div_ceil(RANDOM_FEATURES), ..]).to_owned();
        let centre = column_means(rbf.features(spaced.view(), RANDOM_FEATURES, seed).view());

        let mut weighted = Array2::zeros((RANDOM_FEATURES, weights.ncols()));
        let mut diagonal = Vec::with_capacity(rows.nrows());
        let [a, b] = [0..count_a, count_a..rows.nrows()].map(|side| {
            let mut sum = Array1::zeros(RANDOM_FEATURES);
            for first in side.clone().step_by(ROWS_AT_ONCE) {
                let block = s![first..side.end.min(first + ROWS_AT_ONCE), ..];
                let features = rbf.features(rows.slice(block), RANDOM_FEATURES, seed) - &centre;
                add_product(features.t(), weights.slice(block), weighted.view_mut());
                diagonal.extend(features.outer_iter().map(|row| row.dot(&row)));
                sum += &column_sums(features.view());
            }
            sum
        });
        let by_labelling = column_sums(weighted.mapv_into(|sum| sum * sum).view());
        Self { weights, by_labelling, diagonal, count_a, within: [a.dot(&a), b.dot(&b)], across: a.dot(&b) }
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

    /// The test statistic under each labelling.
    pub fn statistics(&self, estimator: Estimator) -> Vec<f64> {
        let mut statistics = self.by_labelling.clone();
        if estimator == Estimator::Unbiased {
            for (row, &own) in self.weights.outer_iter().zip(&self.diagonal) {
                statistics.zip_mut_with(&row, |sum, &weight| *sum -= f64::from(own * weight * weight));
            }
        }
        statistics.to_vec()
    }
}

fn column_sums(matrix: ArrayView2<'_, f32>) -> Array1<f64> {
    matrix.fold_axis(Axis(0), 0.0, |sum, &value| sum + f64::from(value))
}

fn column_means(matrix: ArrayView2<'_, f32>) -> Array1<f32> {
    column_sums(matrix).mapv(|sum| (sum / matrix.nrows() as f64) as f32)
}
