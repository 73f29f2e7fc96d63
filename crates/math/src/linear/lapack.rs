//! Products and factorisations from the system's OpenBLAS, which has threads of its own.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut2, s};
use ndarray_linalg::{Eigh, QR, SolveC, UPLO};
use noteshift_core::{Error, Result};

pub(crate) fn add_product(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>, mut sum: ArrayViewMut2<'_, f32>) {
    general_mat_mul(1.0, &left, &right, 1.0, &mut sum);
}

pub(super) fn solve(matrix: ArrayView2<'_, f32>, target: ArrayView1<'_, f32>) -> Result<Array1<f32>> {
    matrix.solvec(&target).map_err(Error::stage)
}

pub(crate) fn orthonormal_basis(columns: Array2<f32>) -> Result<Array2<f32>> {
    Ok(columns.qr().map_err(Error::stage)?.0)
}

/// Of a symmetric matrix, as columns, with the largest eigenvalue's first.
pub(crate) fn eigenvectors(matrix: Array2<f32>) -> Result<Array2<f32>> {
    let (_, smallest_first) = matrix.eigh(UPLO::Lower).map_err(Error::stage)?;
    Ok(smallest_first.slice(s![.., ..;-1]).as_standard_layout().into_owned())
}
