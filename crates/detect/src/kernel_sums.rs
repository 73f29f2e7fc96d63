//! The sums over a kernel K that MMD needs.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use noteshift_math::Rbf;

const RANDOM_FEATURES: usize = 2048;
const ROWS_AT_ONCE: usize = 8192;

/// K is centred first. That changes neither estimator, and keeps the sums small enough for f32.
pub(crate) struct KernelSums {
    /// wᵀKw for each labelling's weights w.
    pub(crate) by_labelling: Array1<f64>,
    pub(crate) diagonal: Vec<f32>,
    /// Over the pairs of notes in A, and in B.
    pub(crate) within: [f64; 2],
    /// Over the pairs of a note in A and a note in B.
    pub(crate) across: f64,
}

impl KernelSums {
    /// From the whole matrix. The first `count_a` rows are A's.
    pub(crate) fn exact(rows: ArrayView2<'_, f32>, count_a: usize, weights: ArrayView2<'_, f32>) -> Self {
        let mut matrix = Rbf::at_median_distance(rows).matrix(rows);
        let means = column_means(matrix.view());
        let overall = means.mean().unwrap_or(0.0);
        for (mut row, own) in matrix.outer_iter_mut().zip(&means) {
            row.zip_mut_with(&means, |value, other| *value += overall - own - other);
        }
        // Rows now sum to 0, so the sums within A and within B are equal, and the sum across is their negative.
        let within = column_sums(matrix.slice(s![..count_a, ..count_a])).sum();
        let by_labelling = column_sums((matrix.dot(&weights) * weights).view());
        Self { by_labelling, diagonal: matrix.diag().to_vec(), within: [within; 2], across: -within }
    }

    /// From random features whose dot products approximate K, a block of rows at a time.
    pub(crate) fn from_features(
        rows: ArrayView2<'_, f32>,
        count_a: usize,
        weights: ArrayView2<'_, f32>,
        seed: u64,
    ) -> Self {
        let rbf = Rbf::at_median_distance(rows);
        let spaced = rows.slice(s![..;rows.nrows().div_ceil(RANDOM_FEATURES), ..]).to_owned();
        let centre = column_means(rbf.features(spaced.view(), RANDOM_FEATURES, seed).view());

        let mut weighted = Array2::zeros((RANDOM_FEATURES, weights.ncols()));
        let mut diagonal = Vec::with_capacity(rows.nrows());
        let [a, b] = [0..count_a, count_a..rows.nrows()].map(|side| {
            let mut sum = Array1::zeros(RANDOM_FEATURES);
            for first in side.clone().step_by(ROWS_AT_ONCE) {
                let block = s![first..side.end.min(first + ROWS_AT_ONCE), ..];
                let features = rbf.features(rows.slice(block), RANDOM_FEATURES, seed) - &centre;
                general_mat_mul(1.0, &features.t(), &weights.slice(block), 1.0, &mut weighted);
                diagonal.extend(features.outer_iter().map(|row| row.dot(&row)));
                sum += &column_sums(features.view());
            }
            sum
        });
        let by_labelling = column_sums(weighted.mapv_into(|sum| sum * sum).view());
        Self { by_labelling, diagonal, within: [a.dot(&a), b.dot(&b)], across: a.dot(&b) }
    }
}

fn column_sums(matrix: ArrayView2<'_, f32>) -> Array1<f64> {
    matrix.fold_axis(Axis(0), 0.0, |sum, &value| sum + f64::from(value))
}

fn column_means(matrix: ArrayView2<'_, f32>) -> Array1<f32> {
    column_sums(matrix).mapv(|sum| (sum / matrix.nrows() as f64) as f32)
}
