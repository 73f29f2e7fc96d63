//! Labellings of the notes, as weights.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use noteshift_core::Column;

/// The real labelling of some notes, then random relabellings.
///
/// Each is a weight for every note: positive for A, negative for B, summing to 0, of length 1. A weighted sum of any
/// per-note value then measures how much larger that value is in A.
#[derive(Clone, Debug)]
pub struct Contrasts {
    /// Notes by labellings, so that adding a note to every labelling's sum reads one contiguous row.
    weights: Array2<f32>,
}

impl Contrasts {
    pub(crate) fn from_labellings(labellings: Array2<f32>) -> Self {
        Self { weights: labellings.t().as_standard_layout().into_owned() }
    }

    /// The weights: a row for each note, and a column for each labelling, the real one first.
    pub fn weights(&self) -> ArrayView2<'_, f32> {
        self.weights.view()
    }

    /// The number of labellings, the real one included.
    pub fn labellings(&self) -> usize {
        self.weights.ncols()
    }

    /// The z-score of each column (rows of the result) under each labelling. A column that no labelling moves has 0.
    ///
    /// The spread is taken over the labellings, so it allows for groups. It must treat the real labelling like any
    /// other, or the test would not be exact; a mean absolute value lets one large z-score inflate it very little.
    pub fn z_scores(&self, columns: &[&Column]) -> Array2<f32> {
        let mut scores = self.sums(columns);
        for (mut sums, column) in scores.outer_iter_mut().zip(columns) {
            let mean_size = sums.iter().map(|sum| sum.abs()).sum::<f32>() / sums.len() as f32;
            let spread = mean_size * std::f32::consts::FRAC_PI_2.sqrt();
            let rounding = 1e-5 * column.values().iter().fold(0.0f32, |most, value| most.max(value.abs()));
            sums *= if spread > rounding { 1.0 / spread } else { 0.0 };
        }
        scores
    }

    /// The largest absolute z-score of any column under each labelling.
    pub fn largest_z_scores(&self, columns: &[&Column]) -> Vec<f64> {
        const COLUMNS_AT_ONCE: usize = 4096;
        let mut largest = vec![0.0f64; self.labellings()];
        for batch in columns.chunks(COLUMNS_AT_ONCE) {
            for scores in self.z_scores(batch).outer_iter() {
                for (most, score) in largest.iter_mut().zip(scores) {
                    *most = most.max(f64::from(score.abs()));
                }
            }
        }
        largest
    }

    fn sums(&self, columns: &[&Column]) -> Array2<f32> {
        // A well-filled column is cheaper in a matrix product than note by note.
        let is_dense = |column: &Column| column.rows().len() * 8 > self.weights.nrows();
        let mut sums = Array2::zeros((columns.len(), self.labellings()));
        let rows: Vec<_> = sums.outer_iter_mut().zip(columns).filter(|(_, column)| !is_dense(column)).collect();
        rows.into_par_iter().for_each(|(mut sum, column)| {
            for (row, value) in column.iter() {
                sum.zip_mut_with(&self.weights.row(row), |sum, weight| *sum += value * weight);
            }
        });

        let dense: Vec<usize> = (0..columns.len()).filter(|&index| is_dense(columns[index])).collect();
        for batch in dense.chunks(256) {
            let mut values = Array2::zeros((batch.len(), self.weights.nrows()));
            for (mut dense_row, &index) in values.outer_iter_mut().zip(batch) {
                columns[index].iter().for_each(|(row, value)| dense_row[row] = value);
            }
            for (product, &index) in values.dot(&self.weights).outer_iter().zip(batch) {
                sums.index_axis_mut(Axis(0), index).assign(&product);
            }
        }
        sums
    }
}
