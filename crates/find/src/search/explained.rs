//! How much of a difference follows from the findings so far.
//!
//! If a word goes with a finding among the notes of one side, then the side with more of the finding has more of the word
//! too, or less of a word that the finding displaces. This is the analysis of covariance. A finding that every note of
//! one side has does not vary within the sides, and so explains nothing.

use ndarray::{Array1, s};
use noteshift_core::Column;
use noteshift_math::Design;

use super::test::Tested;

/// Keeps the few notes that lack a nearly universal finding from speaking for all the others.
const RIDGE: f32 = 0.1;

pub(super) struct Explained<'a> {
    design: &'a Design,
    /// The weights that measure a difference between the sides.
    contrast: &'a [f32],
    count_a: usize,
    causes: Vec<Cause>,
    /// The weights that measure the difference that the causes predict.
    prediction: Array1<f32>,
    /// The standard error of that, as a z-score.
    noise: f32,
}

/// What one column adds to those before it.
struct Cause {
    within_sides: Array1<f32>,
    difference: f32,
    spread: f32,
    /// The place in the list of the finding that it belongs to. A flaw of the feed has none.
    finding: Option<usize>,
}

impl<'a> Explained<'a> {
    pub(super) fn new(design: &'a Design, contrast: &'a [f32], count_a: usize) -> Self {
        Self { design, prediction: Array1::zeros(contrast.len()), contrast, count_a, causes: Vec::new(), noise: 0.0 }
    }

    pub(super) fn contrast(&self) -> &[f32] {
        self.contrast
    }

    pub(super) fn prediction(&self) -> &[f32] {
        self.prediction.as_slice().unwrap_or_default()
    }

    pub(super) fn add(&mut self, strengths: &Column, finding: Option<usize>) {
        let mut within_sides = Array1::from(strengths.to_dense(self.contrast.len()));
        let mut difference = strengths.dot(self.contrast);
        for side in [s![..self.count_a], s![self.count_a..]] {
            let mut side = within_sides.slice_mut(side);
            side -= (side.iter().copied().map(f64::from).sum::<f64>() / side.len() as f64) as f32;
        }
        self.design.centre_in_sides_of_strata(&mut within_sides);
        for cause in &self.causes {
            let slope = within_sides.dot(&cause.within_sides) / cause.spread;
            within_sides.scaled_add(-slope, &cause.within_sides);
            difference -= slope * cause.difference;
        }
        let spread = within_sides.dot(&within_sides) + RIDGE * difference * difference;
        if spread > 1e-4 {
            self.prediction.scaled_add(difference / spread, &within_sides);
            self.noise = self.prediction.dot(&self.prediction).sqrt();
            self.causes.push(Cause { within_sides, difference, spread, finding });
        }
    }

    /// The share of a column's difference that is not explained, from 0 to 1.
    pub(super) fn left(&self, strengths: &Column, difference: f32, z: f32) -> f32 {
        self.left_of(difference, strengths.dot(self.prediction()), z)
    }

    /// The same, from a column's dot products with the contrast and the prediction.
    pub(super) fn left_of(&self, difference: f32, predicted: f32, z: f32) -> f32 {
        let explained = predicted / difference - self.noise / z.abs();
        if explained > 0.0 { 1.0 - explained.min(1.0) } else { 1.0 }
    }

    /// The finding that explains most of a candidate's difference, and the share that it surely explains.
    pub(super) fn chief_cause(&self, tested: &Tested) -> Option<(usize, f32)> {
        let (strengths, difference, z) = (tested.strengths(), tested.difference, tested.z);
        // Each finding's share, and the variance of that.
        let mut shares = vec![(0.0, 0.0); self.causes.iter().filter_map(|cause| cause.finding).max()? + 1];
        for (cause, finding) in self.causes.iter().filter_map(|cause| Some((cause, cause.finding?))) {
            let slope = strengths.dot(cause.within_sides.as_slice()?) / cause.spread;
            shares[finding].0 += slope * cause.difference / difference;
            shares[finding].1 += (cause.difference / z).powi(2) / cause.spread;
        }
        let sure = shares.into_iter().map(|(share, variance): (f32, f32)| share - 2.0 * variance.sqrt());
        sure.enumerate().max_by(|x, y| x.1.total_cmp(&y.1))
    }
}
