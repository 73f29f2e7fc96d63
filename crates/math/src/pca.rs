//! Principal components.

use ndarray::{Array2, ArrayView2, Axis, s};
use ndarray_linalg::{Eigh, QR, UPLO};
use noteshift_core::{Error, Result};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::rng;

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
        basis = centred.t().dot(&centred.dot(&basis)).qr().map_err(Error::stage)?.0;
    }
    let projected = centred.dot(&basis);
    let (_, rotation) = projected.t().dot(&projected).eigh(UPLO::Lower).map_err(Error::stage)?;
    let found = count.min(rank);
    // LAPACK lists the smallest eigenvalue first.
    let rotated = projected.dot(&rotation);
    coordinates.slice_mut(s![.., ..found]).assign(&rotated.slice(s![.., rank - found..;-1]));
    Ok(coordinates)
}

pub(crate) fn centred(rows: ArrayView2<'_, f32>) -> Array2<f32> {
    // Summed in f64, so that equal rows centre to exactly 0.
    let sums = rows.fold_axis(Axis(0), 0.0f64, |sum, &value| sum + f64::from(value));
    &rows - &sums.mapv(|sum| (sum / rows.nrows().max(1) as f64) as f32)
}
