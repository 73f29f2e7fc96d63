//! The Gaussian kernel.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use crate::rng;

/// The kernel exp(−‖x − y‖² / 2σ²).
#[derive(Clone, Copy, Debug)]
pub struct Rbf {
    sigma: f32,
}

impl Rbf {
    /// The kernel whose σ is the median distance between distinct rows, from at most 1,000 evenly spaced rows.
    pub fn at_median_distance(rows: ArrayView2<'_, f32>) -> Self {
        let spaced: Vec<usize> = (0..rows.nrows()).step_by(rows.nrows().div_ceil(1000).max(1)).collect();
        let squared = squared_distances(rows.select(Axis(0), &spaced).view());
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
        let scale = -0.5 / self.sigma.powi(2);
        let mut matrix = squared_distances(rows);
        let rows: Vec<_> = matrix.outer_iter_mut().collect();
        rows.into_par_iter().for_each(|mut row| row.mapv_inplace(|squared| (scale * squared).exp()));
        matrix
    }

    /// The kernel's mean over the pairs within the first `count_a` rows, within the rest, and across the two. Each row
    /// pairs with itself too. No matrix of all pairs is formed.
    ///
    /// # Panics
    /// If there are fewer than `count_a` rows.
    pub fn mean_within_and_across(&self, rows: ArrayView2<'_, f32>, count_a: usize) -> ([f64; 2], f64) {
        const TILE_ROWS: usize = 256;
        let (centred, scale) = (crate::pca::centred(rows), -0.5 / self.sigma.powi(2));
        let (a, b) = centred.view().split_at(Axis(0), count_a);
        let mut tiles = Vec::new();
        for (side, rows) in [&a, &b].into_iter().enumerate() {
            for tile in rows.axis_chunks_iter(Axis(0), TILE_ROWS) {
                tiles.push((side, tile, tile.map_axis(Axis(1), |row| row.dot(&row))));
            }
        }

        let mut sums = [[0.0; 2]; 2];
        for (first, (side, tile, lengths)) in tiles.iter().enumerate() {
            for (step, (other_side, other, other_lengths)) in tiles[first..].iter().enumerate() {
                let products = tile.dot(&other.t());
                let row_sum = |(products, own): (ArrayView1<'_, f32>, &f32)| {
                    let squared =
                        products.iter().zip(other_lengths).map(|(product, length)| own + length - 2.0 * product);
                    f64::from(squared.map(|squared| (scale * squared.max(0.0)).exp()).sum::<f32>())
                };
                // A tile off the diagonal stands for its mirror image too.
                let copies = if step > 0 && side == other_side { 2.0 } else { 1.0 };
                sums[*side][*other_side] += copies * products.outer_iter().zip(lengths).map(row_sum).sum::<f64>();
            }
        }
        let [a, b] = [a, b].map(|side| side.nrows() as f64);
        ([sums[0][0] / (a * a), sums[1][1] / (b * b)], sums[0][1] / (a * b))
    }

    /// `count` random Fourier features of each row (Rahimi and Recht, 2007), whose dot products approximate the kernel.
    pub fn features(&self, rows: ArrayView2<'_, f32>, count: usize, seed: u64) -> Array2<f32> {
        let mut rng = rng(seed, "fourier features");
        let directions =
            Array2::from_shape_simple_fn((rows.ncols(), count), || rng.sample::<f32, _>(StandardNormal) / self.sigma);
        let phases = Array1::from_shape_simple_fn(count, || rng.random::<f32>() * std::f32::consts::TAU);
        let scale = (2.0 / count as f32).sqrt();
        let mut features = rows.dot(&directions);
        let rows: Vec<_> = features.outer_iter_mut().collect();
        rows.into_par_iter().for_each(|mut row| row.zip_mut_with(&phases, |x, phase| *x = scale * (*x + phase).cos()));
        features
    }
}

fn squared_distances(rows: ArrayView2<'_, f32>) -> Array2<f32> {
    // Centring first keeps small distances accurate when the rows share a large offset, as BERT's do.
    let centred = crate::pca::centred(rows);
    let mut products = centred.dot(&centred.t());
    let lengths = products.diag().to_owned();
    for (mut row, own) in products.outer_iter_mut().zip(&lengths) {
        row.zip_mut_with(&lengths, |product, other| *product = (own + other - 2.0 * *product).max(0.0));
    }
    products
}
