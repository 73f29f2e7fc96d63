//! Products from matrixmultiply, through ndarray, and factorisations from linfa-linalg.
//!
//! faer multiplies faster, but takes two minutes to build on two cores, and these take seconds.

use linfa_linalg::cholesky::SolveCInplace;
use linfa_linalg::eigh::{EigSort, EighInto};
use linfa_linalg::qr::QRInto;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis};
use noteshift_core::{Error, Result};
use rayon::prelude::*;

/// A fixed size, so that sums round alike at any thread count.
const ROWS_AT_ONCE: usize = 256;

pub(crate) fn add_product(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>, mut sum: ArrayViewMut2<'_, f32>) {
    if sum.nrows() < sum.ncols() {
        return add_product(right.t(), left.t(), sum.reversed_axes());
    }
    let blocks = left.axis_chunks_iter(Axis(0), ROWS_AT_ONCE).zip(sum.axis_chunks_iter_mut(Axis(0), ROWS_AT_ONCE));
    Vec::from_iter(blocks)
        .into_par_iter()
        .for_each(|(left, mut sum)| general_mat_mul(1.0, &left, &right, 1.0, &mut sum));
}

pub(super) fn solve(matrix: ArrayView2<'_, f32>, target: ArrayView1<'_, f32>) -> Result<Array1<f32>> {
    let solved = matrix.to_owned().solvec_into(target.to_owned().insert_axis(Axis(1)));
    Ok(solved.map_err(Error::stage)?.remove_axis(Axis(1)))
}

pub(crate) fn orthonormal_basis(columns: Array2<f32>) -> Result<Array2<f32>> {
    // Its reflections read whole columns.
    let by_column = columns.t().as_standard_layout().mapv(f64::from).reversed_axes();
    Ok(by_column.qr_into().map_err(Error::stage)?.generate_q().mapv(|value| value as f32))
}

/// Of a symmetric matrix, as columns, with the largest eigenvalue's first.
pub(crate) fn eigenvectors(matrix: Array2<f32>) -> Result<Array2<f32>> {
    let (_, vectors) = matrix.mapv(f64::from).eigh_into().map_err(Error::stage)?.sort_eig_desc();
    Ok(vectors.mapv(|value| value as f32))
}
