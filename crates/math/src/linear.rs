//! Linear systems.

use ndarray::{Array1, ArrayView1, ArrayView2};
use ndarray_linalg::SolveC;
use noteshift_core::{Error, Result};

/// The x for which `matrix` · x = `target`, where `matrix` is symmetric and positive definite.
pub fn solve(matrix: ArrayView2<'_, f32>, target: ArrayView1<'_, f32>) -> Result<Array1<f32>> {
    Error::check_shape("rows", target.len(), matrix.nrows())?;
    if target.is_empty() {
        return Ok(Array1::zeros(0));
    }
    matrix.solvec(&target).map_err(Error::stage)
}
