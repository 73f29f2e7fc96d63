//! Z-scores that mean the same for a rare word as for a common one, however lopsided the strata are.
//!
//! Where one side has a tenth of a stratum, each of its notes weighs nine times as much as the others. A word in four of
//! them then has a z-score of 5 by chance, and a word in fifty notes of the other side alone cannot reach that. So a
//! z-score is replaced by the signed root of the likelihood ratio, from the weights' moment generating function.

use ndarray::{Array1, Array2, ArrayView2};
use noteshift_core::Column;

/// The generating function is taken at this many points of each sign, each this many times the last.
const POINTS: usize = 25;
const STEP: f32 = 1.3;
/// The last point, in units of one over the distance between a note's two weights.
const FARTHEST: f32 = 6.0;
/// Below this a z-score is left as it is.
const TAIL: f32 = 2.0;

#[derive(Clone, Debug)]
pub(crate) struct Tails {
    /// The positive points, then the negative.
    points: Vec<f32>,
    /// For each note, the log of its weight's generating function at each point.
    cumulants: Array2<f32>,
    variances: Vec<f32>,
}

impl Tails {
    /// `weights` has a row for each note. Every labelling counts alike, so a test on the new scale is still exact.
    pub(crate) fn of(weights: ArrayView2<'_, f32>) -> Self {
        let labellings = weights.ncols() as f32;
        let variances = Vec::from_iter(weights.outer_iter().map(|row| row.dot(&row) / labellings));
        // A note's weight is taken to have two values: how often it is the higher, and how far apart they are.
        let two_values = |(row, &variance): (ndarray::ArrayView1<'_, f32>, &f32)| {
            let share = (row.iter().filter(|&&weight| weight > 0.0).count() as f32 + 0.5) / (labellings + 1.0);
            (share, (variance / (share * (1.0 - share))).sqrt())
        };
        let notes = Vec::from_iter(weights.outer_iter().zip(&variances).map(two_values));
        let taking_part = notes.iter().filter(|note| note.1 > 0.0).count();
        let usual_gap = notes.iter().map(|note| note.1).sum::<f32>() / taking_part as f32;
        let positive = (0..POINTS).map(|point| FARTHEST / STEP.powi(point as i32) / usual_gap);
        let points = Vec::from_iter(positive.clone().chain(positive.map(|point| -point)));
        let cumulants = Array2::from_shape_fn((notes.len(), points.len()), |(row, point)| {
            let (share, tilt) = (f64::from(notes[row].0), f64::from(notes[row].1 * points[point]));
            ((share * tilt.exp_m1()).ln_1p() - share * tilt) as f32
        });
        Self { points, cumulants, variances }
    }

    /// The new scale for a column's z-scores. `None` unless each note either has its property or lacks it.
    pub(crate) fn scale(&self, column: &Column) -> Option<impl Fn(f32) -> f32> {
        if column.values().iter().any(|&value| value != 1.0) {
            return None;
        }
        let (mut cumulants, mut variance) = (Array1::<f32>::zeros(self.points.len()), 0.0);
        for (row, _) in column.iter() {
            cumulants += &self.cumulants.row(row);
            variance += self.variances[row];
        }
        // Going by the z-score, and not the sum, keeps what it knows about groups.
        let spread = variance.sqrt();
        Some(move |z: f32| {
            if z.abs() <= TAIL {
                return z;
            }
            let at_points = self.points.iter().zip(&cumulants).map(|(point, cumulant)| point * z * spread - cumulant);
            (2.0 * at_points.fold(0.0, f32::max)).sqrt().max(TAIL).copysign(z)
        })
    }
}
