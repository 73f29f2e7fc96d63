//! Principal components.

use ndarray::{Array2, ArrayView2, Axis, s};
use noteshift_core::Result;
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::linear::{eigenvectors, orthonormal_basis};
use crate::{product, rng};

/// The coordinates of each row along the `count` directions of greatest variance, by subspace iteration (Halko,
/// Martinsson and Tropp, 2011). Directions that the data does not have are 0.
pub fn principal_components(rows: ArrayView2<'_, f32>, count: usize, seed: u64) -> Result<Array2<f32>> {
    const SPARE_DIRECTIONS: usize = 10;
    const ITERATIONS: usize = 4;

    let mut coordinates = Array2::zeros((rows.nrows(), count));
    let rank = (count + SPARE_DIRECTIONS).min(rows.nrows()).min(rows.ncols());
    if rank == 0 {
        return Ok(coordinates);
    }
    let centred = centred(rows);
    let mut rng = rng(seed, "principal components");
    let mut basis = Array2::from_shape_simple_fn((rows.ncols(), rank), || rng.sample::<f32, _>(StandardNormal));
    for _ in 0..ITERATIONS {
        basis = orthonormal_basis(product(centred.t(), product(centred.view(), basis.view()).view()))?;
    }
    let projected = product(centred.view(), basis.view());
    let rotation = eigenvectors(product(projected.t(), projected.view()))?;
    let found = count.min(rank);
    coordinates.slice_mut(s![.., ..found]).assign(&product(projected.view(), rotation.slice(s![.., ..found])));
    // A direction's sign is free, and each library would pick its own.
    for mut column in coordinates.columns_mut() {
        column *= column.fold(0.0f32, |furthest, &at| if at.abs() > furthest.abs() { at } else { furthest }).signum();
    }
    Ok(coordinates)
}

pub(crate) fn centred(rows: ArrayView2<'_, f32>) -> Array2<f32> {
    // Summed in f64, so that equal rows centre to exactly 0.
    let sums = rows.fold_axis(Axis(0), 0.0f64, |sum, &value| sum + f64::from(value));
    &rows - &sums.mapv(|sum| (sum / rows.nrows().max(1) as f64) as f32)
}
