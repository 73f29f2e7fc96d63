//! Matrix products and factorisations: in Rust, or with the feature `openblas` through BLAS and LAPACK.

#[cfg(feature = "openblas")]
mod lapack;
#[cfg(any(test, not(feature = "openblas")))]
mod rust;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, ShapeBuilder, s};
use noteshift_core::{Error, Result};

#[cfg(feature = "openblas")]
use self::lapack as backend;
#[cfg(not(feature = "openblas"))]
use self::rust as backend;
pub(crate) use backend::{add_product, eigenvectors, orthonormal_basis};

/// Symmetric matrices are taken this many columns at a time.
const BAND: usize = 256;

/// The matrix product, on every core. It is the same with any number of them.
///
/// # Panics
/// If `left` has not as many columns as `right` has rows.
pub fn product(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>) -> Array2<f32> {
    let mut sum = Array2::zeros((left.nrows(), right.ncols()));
    add_product(left, right, sum.view_mut());
    sum
}

/// The same matrix, laid out a column at a time, which is how products read their left factor.
pub(crate) fn by_column(matrix: ArrayView2<'_, f32>) -> Array2<f32> {
    // Few enough to stay in the cache.
    const ROWS_AT_ONCE: usize = 16;
    let mut copy = Array2::zeros(matrix.dim().f());
    let parts = copy.axis_chunks_iter_mut(Axis(0), ROWS_AT_ONCE).zip(matrix.axis_chunks_iter(Axis(0), ROWS_AT_ONCE));
    for (mut copy, rows) in parts {
        copy.columns_mut().into_iter().zip(rows.columns()).for_each(|(mut copy, column)| copy.assign(&column));
    }
    copy
}

/// The dot product of every two rows. Each pair is worked out once.
pub(crate) fn gram(rows: ArrayView2<'_, f32>) -> Array2<f32> {
    let (count, mut products) = (rows.nrows(), Array2::zeros((rows.nrows(), rows.nrows())));
    for first in (0..count).step_by(BAND) {
        let band = first..count.min(first + BAND);
        let (from_here, own) = (rows.slice(s![first.., ..]), rows.slice(s![band.clone(), ..]));
        add_product(from_here, own.t(), products.slice_mut(s![first.., band.clone()]));
        let (below, mut beside) =
            products.multi_slice_mut((s![band.end.., band.clone()], s![band.clone(), band.end..]));
        beside.assign(&below.t());
    }
    products
}

/// A stand-in for the product of a symmetric matrix and some columns, at half the cost. It has the same dot product with
/// each column, since what lies below the diagonal counts twice.
pub(crate) fn half_product(symmetric: ArrayView2<'_, f32>, columns: ArrayView2<'_, f32>) -> Array2<f32> {
    let (count, mut sum) = (symmetric.nrows(), Array2::zeros(columns.dim()));
    // Rows below a band lie across its columns' memory, which is the quicker to read.
    let symmetric = symmetric.t();
    for first in (0..count).step_by(BAND) {
        let (band, rest) = (first..count.min(first + BAND), count.min(first + BAND)..count);
        let own = columns.slice(s![band.clone(), ..]);
        add_product(symmetric.slice(s![band.clone(), band.clone()]), own, sum.slice_mut(s![band.clone(), ..]));
        add_product(symmetric.slice(s![rest.clone(), band]), (&own * 2.0).view(), sum.slice_mut(s![rest, ..]));
    }
    sum
}

/// The x for which `matrix` · x = `target`, where `matrix` is symmetric and positive definite.
pub fn solve(matrix: ArrayView2<'_, f32>, target: ArrayView1<'_, f32>) -> Result<Array1<f32>> {
    Error::check_shape("rows", target.len(), matrix.nrows())?;
    if target.is_empty() {
        return Ok(Array1::zeros(0));
    }
    backend::solve(matrix, target)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn random(rows: usize, columns: usize) -> Array2<f32> {
        let mut rng = crate::rng((rows * columns) as u64, "matrices");
        Array2::from_shape_simple_fn((rows, columns), || rng.random_range(-1.0..1.0))
    }

    #[track_caller]
    fn assert_close<'a>(x: impl IntoIterator<Item = &'a f32>, y: impl IntoIterator<Item = &'a f32>) {
        let gaps: Vec<f32> = x.into_iter().zip(y).map(|(x, y)| (x - y).abs()).collect();
        assert!(gaps.iter().all(|&gap| gap < 1e-3), "{:?}", gaps.iter().copied().reduce(f32::max));
    }

    #[test]
    fn a_product_is_the_sums_of_its_definition_in_any_shape_and_layout() {
        for (rows, inner, columns) in [(700, 30, 9), (9, 300, 700), (1, 1, 1), (0, 3, 2), (2, 0, 3)] {
            let (left, right) = (random(inner, rows).reversed_axes(), random(inner, columns));
            let sum = |(row, column): (usize, usize)| (0..inner).map(|at| left[[row, at]] * right[[at, column]]).sum();
            let found = product(left.view(), right.view());
            assert_eq!(found.dim(), (rows, columns));
            assert_close(&found, &Array2::<f32>::from_shape_fn((rows, columns), sum));
        }
    }

    #[test]
    fn eigenvectors_are_those_that_were_planted_the_largest_first() {
        let planted = rust::orthonormal_basis(random(12, 12)).unwrap();
        let values = Array2::from_diag(&Array1::from_iter((1..=12).rev().map(|value| value as f32)));
        let found = eigenvectors(planted.dot(&values).dot(&planted.t())).unwrap();
        assert_close(&found.t().dot(&planted).mapv(f32::abs), &Array2::eye(12));
    }

    #[cfg(feature = "openblas")]
    #[test]
    fn rust_and_lapack_give_the_same_answers() {
        for (rows, columns) in [(1, 1), (5, 2), (40, 40), (300, 60)] {
            let tall = random(rows, columns);
            let square = tall.t().dot(&tall) + Array2::<f32>::eye(columns);
            let solved = [rust::solve, lapack::solve].map(|solve| solve(square.view(), tall.row(0)).unwrap());
            assert_close(&solved[0], &solved[1]);

            // A direction's sign is free, so each must lie wholly along its twin.
            let bases = [rust::orthonormal_basis, lapack::orthonormal_basis].map(|of| of(tall.clone()).unwrap());
            let axes = [rust::eigenvectors, lapack::eigenvectors].map(|of| of(square.clone()).unwrap());
            for [ours, theirs] in [bases, axes] {
                assert_close(&ours.t().dot(&theirs).mapv(f32::abs), &Array2::eye(columns));
            }

            let sums = [rust::add_product, lapack::add_product].map(|add| {
                let mut sum = tall.clone();
                add(tall.view(), square.view(), sum.view_mut());
                sum
            });
            assert_close(&sums[0], &sums[1]);
        }
    }
}
