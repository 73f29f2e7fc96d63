//! Matrices that are mostly zeros, as the use of words and the lexical encoder's vectors are.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use noteshift_core::Column;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::Centred;

/// Products gain while at most one number in so many is not 0.
const ONE_IN: usize = 8;
/// A product's sums for so many columns stay in registers.
const LANES: usize = 64;
const ROWS_AT_ONCE: usize = 128;

/// The rows of a matrix, if it is sparse.
pub(crate) fn sparse_rows(matrix: ArrayView2<'_, f32>) -> Option<Vec<Column>> {
    let filled = matrix.fold(0, |count, &value| count + usize::from(value != 0.0));
    let row = |row: usize| Column::from_dense(matrix.row(row).iter().copied());
    (ONE_IN * filled <= matrix.len()).then(|| (0..matrix.nrows()).into_par_iter().map(row).collect())
}

/// The product of a matrix with these rows and a dense one.
pub(crate) fn sparse_product(rows: &[Column], right: ArrayView2<'_, f32>) -> Array2<f32> {
    let panel = |part: ArrayView2<'_, f32>| {
        let mut panel = Array2::zeros((part.nrows(), LANES));
        panel.slice_mut(s![.., ..part.ncols()]).assign(&part);
        panel
    };
    let panels: Vec<_> = Vec::from_iter(right.axis_chunks_iter(Axis(1), LANES)).into_par_iter().map(panel).collect();
    let mut sums = Array2::zeros((rows.len(), right.ncols()));
    let parts = sums.as_slice_mut().unwrap_or_default().par_chunks_mut(ROWS_AT_ONCE * right.ncols().max(1));
    parts
        .zip(rows.par_chunks(ROWS_AT_ONCE))
        .for_each(|(sums, rows)| Arch::new().dispatch(Product(rows, &panels, sums)));
    sums
}

/// Some rows, the right factor's panels, and room for the sums. The order of those is fixed, so the result is the same
/// with any vectors.
struct Product<'a>(&'a [Column], &'a [Array2<f32>], &'a mut [f32]);

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let Self(rows, panels, sums) = self;
        let width = sums.len() / rows.len();
        for (first, panel) in (0..width).step_by(LANES).zip(panels) {
            let (panel, _) = panel.as_slice().unwrap_or_default().as_chunks::<LANES>();
            for (row, sums) in rows.iter().zip(sums.chunks_mut(width)) {
                let mut own = [0.0; LANES];
                for (at, value) in row.iter() {
                    let right = &panel[at];
                    for lane in 0..LANES {
                        own[lane] += value * right[lane];
                    }
                }
                let count = LANES.min(width - first);
                sums[first..first + count].copy_from_slice(&own[..count]);
            }
        }
    }
}

fn transposed(rows: &[Column], width: usize) -> Vec<Column> {
    let mut columns = vec![Column::default(); width];
    for (place, row) in rows.iter().enumerate() {
        row.iter().for_each(|(at, value)| columns[at].push(place, value));
    }
    columns
}

/// A sparse matrix less the mean of each column, which is never filled in.
#[derive(Clone, Debug)]
pub struct CentredSparse {
    rows: Vec<Column>,
    columns: Vec<Column>,
    means: Array1<f32>,
}

impl CentredSparse {
    /// From its columns, each of `len` rows.
    ///
    /// # Panics
    /// If a column has a row beyond those.
    pub fn of_columns(columns: Vec<Column>, len: usize) -> Self {
        Self::new(transposed(&columns, len), columns)
    }

    pub(crate) fn of_rows(rows: Vec<Column>, width: usize) -> Self {
        let columns = transposed(&rows, width);
        Self::new(rows, columns)
    }

    fn new(rows: Vec<Column>, columns: Vec<Column>) -> Self {
        let means = columns.iter().map(|column| (column.moments()[0] / rows.len().max(1) as f64) as f32).collect();
        Self { rows, columns, means }
    }
}

impl Centred for CentredSparse {
    fn shape(&self) -> (usize, usize) {
        (self.rows.len(), self.columns.len())
    }

    fn times(&self, right: ArrayView2<'_, f32>) -> Array2<f32> {
        sparse_product(&self.rows, right) - self.means.dot(&right)
    }

    fn transposed_times(&self, right: ArrayView2<'_, f32>) -> Array2<f32> {
        let (mut sums, totals) = (sparse_product(&self.columns, right), right.sum_axis(Axis(0)));
        sums.outer_iter_mut().zip(&self.means).for_each(|(mut sums, &mean)| sums.scaled_add(-mean, &totals));
        sums
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn products_are_those_of_the_matrix_filled_in() {
        let mut rng = crate::rng(0, "sparse");
        let mut random = |shape: (usize, usize), share: f64| {
            Array2::from_shape_simple_fn(shape, || {
                if rng.random_bool(share) { rng.random_range(-1.0..2.0f32) } else { 0.0 }
            })
        };
        let (matrix, right, left) = (random((300, 90), 0.08), random((90, 70), 1.0), random((300, 3), 1.0));
        assert!(sparse_rows(right.view()).is_none());
        let sparse = CentredSparse::of_rows(sparse_rows(matrix.view()).unwrap(), 90);
        let centred = &matrix - &matrix.mean_axis(Axis(0)).unwrap();
        for gaps in [
            sparse.times(right.view()) - centred.dot(&right),
            sparse.transposed_times(left.view()) - centred.t().dot(&left),
        ] {
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-4));
        }
    }
}
