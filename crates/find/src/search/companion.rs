//! How far other columns go with one.

use noteshift_core::Column;

pub(super) struct Companion {
    dense: Vec<f32>,
    notes: [usize; 2],
    /// Its sum on each side.
    sums: [f64; 2],
    squares: f64,
}

impl Companion {
    pub(super) fn new(column: &Column, notes: [usize; 2]) -> Self {
        let (sums, squares) = sums(column, notes[0]);
        Self { dense: column.to_dense(notes[0] + notes[1]), notes, sums, squares }
    }

    /// A column's correlations with this one: over all notes, and between notes of the same side.
    pub(super) fn correlations(&self, other: &Column) -> [f32; 2] {
        let (sums, squares) = sums(other, self.notes[0]);
        let shared = self.covariances(other.dot(&self.dense).into(), self.sums, sums);
        let (own, others) =
            (self.covariances(self.squares, self.sums, self.sums), self.covariances(squares, sums, sums));
        [0, 1].map(|kind| {
            if own[kind].min(others[kind]) > 1e-6 {
                (shared[kind] / (own[kind] * others[kind]).sqrt()) as f32
            } else {
                0.0
            }
        })
    }

    fn covariances(&self, products: f64, x: [f64; 2], y: [f64; 2]) -> [f64; 2] {
        let notes = self.notes.map(|count| count as f64);
        let overall = (x[0] + x[1]) * (y[0] + y[1]) / (notes[0] + notes[1]);
        [overall, x[0] * y[0] / notes[0] + x[1] * y[1] / notes[1]].map(|expected| products - expected)
    }
}

fn sums(column: &Column, count_a: usize) -> ([f64; 2], f64) {
    column.iter().fold(([0.0; 2], 0.0), |(mut sums, squares), (row, value)| {
        sums[usize::from(row >= count_a)] += f64::from(value);
        (sums, squares + f64::from(value).powi(2))
    })
}
