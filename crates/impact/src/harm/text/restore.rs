//! The score that a damaged note would have had.
//!
//! A model's level is the stand-in's plus a remainder, which is what the model knows and the stand-in does not. Damage
//! is taken to scale the level, shift it and add noise. How much of each shows in how the damaged notes' levels follow
//! the stand-in, and tells how much of their remainder is still knowledge.

use crate::harm::fit::{dot, mean};

/// Fewer notes than this cannot show what the damage did, so the stand-in is believed.
const FEWEST_NOTES: usize = 30;

/// What some damaged notes' levels say about the remainders that they would have had.
pub(super) struct Remainders {
    /// Each note's expected remainder.
    pub(super) expected: Vec<f64>,
    /// The share of a remainder's variance that this accounts for.
    pub(super) known: f64,
    /// How closely the levels follow the stand-in.
    pub(super) correlation: f64,
}

impl Remainders {
    /// Takes the model's `levels`, the stand-in's for the `mended` and `damaged` texts, and the remainder's variance in
    /// the reference.
    pub(super) fn new(levels: &[f64], mended: &[f64], damaged: &[f64], variance: f64) -> Self {
        if levels.len() < FEWEST_NOTES {
            return Self { expected: minus(levels, damaged, 1.0), known: 1.0, correlation: 1.0 };
        }
        let (levels, effect, mended) = (centred(levels), centred(&minus(damaged, mended, 1.0)), centred(mended));
        let slope = |y: &[f64], x: &[f64]| dot(y, x) / (dot(x, x) + 1e-9);
        let (scale, effect) = (slope(&levels, &mended), minus(&effect, &mended, slope(&effect, &mended)));
        let rest = minus(&levels, &mended, scale);
        let rest = minus(&rest, &effect, slope(&rest, &effect));

        let spread = mean(rest.iter().map(|x| x * x)) + 1e-9;
        let known = (scale.max(0.0).powi(2) * variance / spread).min(1.0);
        let factor = (known * variance / spread).sqrt();
        Self { expected: rest.iter().map(|x| factor * x).collect(), known, correlation: correlation(&levels, &mended) }
    }
}

pub(super) fn correlation(x: &[f64], y: &[f64]) -> f64 {
    let (x, y) = (centred(x), centred(y));
    dot(&x, &y) / (dot(&x, &x) * dot(&y, &y) + 1e-18).sqrt()
}

fn centred(values: &[f64]) -> Vec<f64> {
    let centre = mean(values.iter().copied());
    values.iter().map(|x| x - centre).collect()
}

fn minus(x: &[f64], y: &[f64], times: f64) -> Vec<f64> {
    x.iter().zip(y).map(|(x, y)| x - times * y).collect()
}
