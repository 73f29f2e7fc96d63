//! The Gaussian kernel.

use ndarray::{Array1, Array2, ArrayView2, s};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::linear::{by_column, gram};
use crate::pca::column_means;
use crate::sparse::{sparse_product, sparse_rows};
use crate::{product, rng};

/// The kernel exp(−‖x − y‖² / 2σ²).
#[derive(Clone, Copy, Debug)]
pub struct Rbf {
    sigma: f32,
}

impl Rbf {
    /// The kernel whose σ is the median distance between distinct rows, from at most 1,000 evenly spaced rows.
    pub fn at_median_distance(rows: ArrayView2<'_, f32>) -> Self {
        Self::at_median_of(squared_distances(rows.slice(s![..;spacing(rows.nrows()), ..])).view())
    }

    /// The same kernel between every two rows.
    pub(crate) fn matrix_at_median_distance(rows: ArrayView2<'_, f32>) -> Array2<f32> {
        let (squared, step) = (squared_distances(rows), spacing(rows.nrows()));
        Self::at_median_of(squared.slice(s![..;step, ..;step])).of_distances(squared)
    }

    fn at_median_of(squared: ArrayView2<'_, f32>) -> Self {
        let rounding = 1e-5 * squared.fold(0.0f32, |most, &value| most.max(value));
        let mut pairs = Vec::with_capacity(squared.len() / 2);
        for (index, row) in squared.outer_iter().enumerate() {
            pairs.extend(row.iter().take(index).filter(|&&value| value > rounding));
        }
        if pairs.is_empty() {
            return Self { sigma: 1.0 };
        }
        let middle = pairs.len() / 2;
        Self { sigma: pairs.select_nth_unstable_by(middle, f32::total_cmp).1.sqrt() }
    }

    /// The width σ.
    pub fn sigma(&self) -> f32 {
        self.sigma
    }

    /// The kernel between every two rows.
    pub fn matrix(&self, rows: ArrayView2<'_, f32>) -> Array2<f32> {
        self.of_distances(squared_distances(rows))
    }

    fn of_distances(&self, mut matrix: Array2<f32>) -> Array2<f32> {
        let scale = -0.5 / self.sigma.powi(2);
        let rows: Vec<_> = matrix.outer_iter_mut().collect();
        rows.into_par_iter().for_each(|mut row| row.mapv_inplace(|squared| (scale * squared).exp()));
        matrix
    }

    /// `count` random Fourier features of each row (Rahimi and Recht, 2007), whose dot products approximate the kernel.
    pub fn features(&self, rows: ArrayView2<'_, f32>, count: usize, seed: u64) -> Array2<f32> {
        let mut rng = rng(seed, "fourier features");
        let directions =
            Array2::from_shape_simple_fn((rows.ncols(), count), || rng.sample::<f32, _>(StandardNormal) / self.sigma);
        let phases = Array1::from_shape_simple_fn(count, || rng.random::<f32>() * std::f32::consts::TAU);
        let scale = (2.0 / count as f32).sqrt();
        let mut features = product(rows, directions.view());
        let rows: Vec<_> = features.outer_iter_mut().collect();
        rows.into_par_iter().for_each(|mut row| row.zip_mut_with(&phases, |x, phase| *x = scale * (*x + phase).cos()));
        features
    }
}

fn spacing(rows: usize) -> usize {
    rows.div_ceil(1000).max(1)
}

fn squared_distances(rows: ArrayView2<'_, f32>) -> Array2<f32> {
    let of_dense = || {
        // Centring first keeps small distances accurate when the rows share a large offset, as BERT's do.
        let mut centred = by_column(rows);
        centred.columns_mut().into_iter().zip(column_means(rows)).for_each(|(mut column, mean)| column -= mean);
        gram(centred.view())
    };
    let mut products = sparse_rows(rows).map_or_else(of_dense, |sparse| sparse_product(&sparse, rows.t()));
    let lengths = products.diag().to_owned();
    for (mut row, own) in products.outer_iter_mut().zip(&lengths) {
        row.zip_mut_with(&lengths, |product, other| *product = (own + other - 2.0 * *product).max(0.0));
    }
    products
}
