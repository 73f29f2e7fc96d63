//! How much of each difference is likely to be real.
//!
//! In a weak shift, the words that differ most do so partly by luck. So the candidates are averaged into one direction,
//! each by how well it would account for the data, and a difference is believed as far as it lies along that. The
//! stronger the shift, the more is taken at face value.

use ndarray::{Array1, ArrayView1};
use noteshift_core::Column;
use noteshift_math::Design;

use super::settings::PLAIN_Z;
use super::test::Tested;

/// The log likelihood of a candidate is z² / 2 times at most this, since none is exactly the cause.
const FIDELITY: f32 = 0.8;
/// The best candidate's log likelihood is held to this, so that a shift with several causes keeps them all.
const MOST_EVIDENCE: f32 = 8.0;
/// The log of the odds, before any data, that a topic is the cause, and that a format or template is.
const TOPIC_ODDS: f32 = 1.5;
const STRUCTURE_ODDS: f32 = -2.0;

/// Weights for the notes that measure a difference as the contrast does, with less noise.
pub(super) struct Likely {
    weights: Vec<f32>,
}

impl Likely {
    pub(super) fn new(all: &[Tested], design: &Design, contrast: &[f32]) -> Self {
        let largest = all.iter().map(|tested| tested.z.abs()).fold(1.0, f32::max);
        let (mut direction, observed) = (direction(all, largest, contrast.len()), ArrayView1::from(contrast));
        design.centre_in_strata(&mut direction);
        let along = direction.dot(&observed) / direction.dot(&direction).max(f32::MIN_POSITIVE);
        let face_value = 1.0 / (1.0 + (PLAIN_Z / largest).powi(2));
        Self { weights: (&observed * face_value + direction * (along * (1.0 - face_value))).to_vec() }
    }

    pub(super) fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The likely z-score of a column with this difference and z-score. It is 0 rather than of the other sign.
    pub(super) fn z(&self, strengths: &Column, difference: f32, z: f32) -> f32 {
        let share = strengths.dot(&self.weights) / difference;
        if share.is_finite() { z * share.max(0.0) } else { 0.0 }
    }
}

fn direction(all: &[Tested], largest: f32, notes: usize) -> Array1<f32> {
    let slope = (FIDELITY / 2.0).min(MOST_EVIDENCE / largest.powi(2));
    let mut direction = Array1::<f32>::zeros(notes);
    for tested in all {
        let odds = match (tested.parts.is_empty(), tested.kind.is_structural()) {
            (false, _) => TOPIC_ODDS,
            (true, true) => STRUCTURE_ODDS,
            (true, false) => 0.0,
        };
        let weight = (odds + slope * tested.z.powi(2)).exp() / tested.rivals as f32 * tested.z / tested.length(notes);
        tested.strengths().iter().for_each(|(row, strength)| direction[row] += weight * strength);
    }
    let mean = direction.mean().unwrap_or(0.0);
    direction - mean
}
