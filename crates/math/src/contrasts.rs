//! Labellings of the notes, as weights.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use noteshift_core::Column;

use crate::tails::Tails;

/// The real labelling of some notes, then random relabellings.
///
/// Each is a weight for every note: positive for A, negative for B, summing to 0, of length 1. A weighted sum of any
/// per-note value then measures how much larger that value is in A.
#[derive(Clone, Debug)]
pub struct Contrasts {
    /// Notes by labellings, so that adding a note to every labelling's sum reads one contiguous row.
    weights: Array2<f32>,
    tails: Option<Tails>,
}

/// The z-scores of some columns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ZScores {
    /// Each column's under the real labelling: positive when it is larger in A.
    pub observed: Vec<f32>,
    /// The largest absolute one under each labelling, the real one first.
    pub largest: Vec<f64>,
}

impl Contrasts {
    pub(crate) fn from_labellings(labellings: Array2<f32>, has_strata: bool) -> Self {
        let weights = labellings.t().as_standard_layout().into_owned();
        Self { tails: has_strata.then(|| Tails::of(weights.view())), weights }
    }

    /// The weights: a row for each note, and a column for each labelling, the real one first.
    pub fn weights(&self) -> ArrayView2<'_, f32> {
        self.weights.view()
    }

    /// The number of labellings, the real one included.
    pub fn labellings(&self) -> usize {
        self.weights.ncols()
    }

    /// Tests how far each column differs between the sides.
    ///
    /// A column's spread is taken over the labellings, so it allows for groups. It must treat the real labelling like
    /// any other, or the test would not be exact; a mean absolute value lets one large sum inflate it very little.
    /// Within strata, where weights are often lopsided, the z-score of a share is the signed root of its likelihood ratio.
    pub fn z_scores(&self, columns: &[&Column]) -> ZScores {
        const SUMS_AT_ONCE: usize = 1 << 20;
        let mut observed = Vec::with_capacity(columns.len());
        let mut largest = vec![0.0f32; self.labellings()];
        for batch in columns.chunks(SUMS_AT_ONCE.div_ceil(self.labellings())) {
            for (sums, column) in self.sums(batch).outer_iter().zip(batch) {
                let spread = sums.abs().sum() / sums.len() as f32 * std::f32::consts::FRAC_PI_2.sqrt();
                let size = column.values().iter().map(|value| value * value).sum::<f32>().sqrt();
                // What no labelling moves by more than rounding does not differ.
                let scale = if spread > 1e-5 * size { spread.recip() } else { 0.0 };
                let tails = self.tails.as_ref().and_then(|tails| tails.scale(column));
                let z = |sum: f32| tails.as_ref().map_or(sum * scale, |rescale| rescale(sum * scale));
                observed.push(z(sums[0]));
                for (most, &sum) in largest.iter_mut().zip(sums.as_slice().unwrap_or_default()) {
                    *most = most.max(z(sum).abs());
                }
            }
        }
        ZScores { observed, largest: largest.into_iter().map(f64::from).collect() }
    }

    /// The weighted sum of each column (rows of the result) under each labelling.
    pub fn sums(&self, columns: &[&Column]) -> Array2<f32> {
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
            for (product, &index) in crate::product(values.view(), self.weights.view()).outer_iter().zip(batch) {
                sums.index_axis_mut(Axis(0), index).assign(&product);
            }
        }
        sums
    }
}
