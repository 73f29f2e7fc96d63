//! Weights under which two sets of notes agree on some properties.
//!
//! Reweighting one side to the other fails in the commonest case: a phrase that only the other side has. Here both
//! sides move, and meet halfway. A's notes are weighted by exp(λ·f) and B's by exp(−λ·f), where f holds a note's
//! properties. The λ that minimises log Σ_A exp(λ·f) + log Σ_B exp(−λ·f) makes the weighted means of f equal, since
//! their difference is its gradient. A property that one side lacks is simply weighted away on the other.

use ndarray::{Array1, Array2, ArrayView1, Axis};

/// The direction of the tilt on sides A and B.
pub(super) const SIGNS: [f64; 2] = [1.0, -1.0];
const MOST_STEPS: usize = 50;

/// Some notes of one side.
pub(super) struct Sample<'a> {
    /// A row of properties for each note, in standard deviations.
    pub(super) properties: &'a Array2<f64>,
    /// How often each note was drawn.
    pub(super) counts: Array1<f64>,
}

/// Weights that sum to 1, and the logarithm of what they summed to before.
pub(super) fn tilted(counts: &Array1<f64>, exponents: ArrayView1<'_, f64>, scale: f64) -> (Array1<f64>, f64) {
    let drawn =
        || counts.iter().zip(exponents).map(|(&count, x)| (count, if count > 0.0 { scale * x } else { f64::MIN }));
    let highest = drawn().fold(f64::MIN, |highest, (_, exponent)| highest.max(exponent));
    let weights: Array1<f64> = drawn().map(|(count, exponent)| count * (exponent - highest).exp()).collect();
    let sum = weights.sum();
    (weights / sum, highest + sum.ln())
}

/// A tilt, and what it does to two samples.
pub(super) struct Balance {
    pub(super) tilt: Array1<f64>,
    weights: [Array1<f64>; 2],
    means: [Array1<f64>; 2],
    objective: f64,
}

impl Balance {
    /// Newton's method from `start`. A standard normal prior on each tilt keeps it finite when the sides cannot meet.
    pub(super) fn solve(sides: &[Sample<'_>; 2], start: Array1<f64>) -> Self {
        let ridge = sides.iter().map(|side| side.properties.nrows() as f64).fold(f64::INFINITY, f64::min).recip();
        let mut balance = Self::at(sides, start, ridge);
        for _ in 0..MOST_STEPS {
            let gradient = balance.imbalance() + &balance.tilt * ridge;
            let Some(step) = balance.newton_step(sides, &gradient, ridge) else { break };
            let promise = gradient.dot(&step);
            let trials = (0..30).map(|halvings| Self::at(sides, &balance.tilt - &step * 0.5f64.powi(halvings), ridge));
            match trials.take_while(|_| promise > 1e-9).find(|trial| trial.objective < balance.objective) {
                Some(better) => balance = better,
                None => break,
            }
            // Newton's method squares the error, so the next step would be far below any sampling noise.
            if promise < 1e-4 {
                break;
            }
        }
        balance
    }

    fn at(sides: &[Sample<'_>; 2], tilt: Array1<f64>, ridge: f64) -> Self {
        let [(a, log_a), (b, log_b)] =
            [0, 1].map(|side| tilted(&sides[side].counts, sides[side].properties.dot(&tilt).view(), SIGNS[side]));
        let means = [a.dot(sides[0].properties), b.dot(sides[1].properties)];
        Self { objective: log_a + log_b + ridge / 2.0 * tilt.dot(&tilt), tilt, weights: [a, b], means }
    }

    fn newton_step(&self, sides: &[Sample<'_>; 2], gradient: &Array1<f64>, ridge: f64) -> Option<Array1<f64>> {
        let mut curvature = Array2::eye(gradient.len()) * ridge;
        for ((side, weights), mean) in sides.iter().zip(&self.weights).zip(&self.means) {
            let mut spread = side.properties - mean;
            spread *= &weights.sqrt().insert_axis(Axis(1));
            curvature += &spread.t().dot(&spread);
        }
        let step = noteshift_math::solve(curvature.mapv(|x| x as f32).view(), gradient.mapv(|x| x as f32).view());
        Some(step.ok()?.mapv(f64::from))
    }

    /// How far A's weighted mean of each property still is above B's.
    pub(super) fn imbalance(&self) -> Array1<f64> {
        &self.means[0] - &self.means[1]
    }

    /// For each side, Kish's effective number of notes, and that as a share of its notes.
    pub(super) fn effective_notes(&self) -> [(f64, f64); 2] {
        self.weights.each_ref().map(|weights| {
            let notes = weights.dot(weights).recip();
            (notes, notes / weights.len() as f64)
        })
    }
}
