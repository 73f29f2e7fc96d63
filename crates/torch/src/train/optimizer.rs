//! AdamW (Loshchilov and Hutter 2019). tch's own keeps its moments out of reach, so it could not resume.

use rayon::prelude::*;

use super::{Recipe, Tensors};
use crate::error::Result;

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;
const LARGEST_NORM: f64 = 1.0;

/// Weights, and the running means of their gradients and of those squared.
#[derive(Default)]
pub(crate) struct AdamW {
    pub(crate) weights: Tensors,
    pub(super) means: Tensors,
    pub(super) squares: Tensors,
}

impl AdamW {
    /// It will change `weights` in place.
    pub(crate) fn new(weights: Tensors) -> Result<Self> {
        let zeros = || weights.map(|_, weight| weight.f_zeros_like());
        Ok(Self { means: zeros()?, squares: zeros()?, weights })
    }

    /// Takes step `step` of `steps`, counted from 1, on `gradients` summed over so many notes. It spoils them.
    ///
    /// Returns false, and changes nothing, if they are not finite.
    pub(crate) fn step(
        &self,
        gradients: &Tensors,
        notes: usize,
        recipe: &Recipe,
        step: usize,
        steps: usize,
    ) -> Result<bool> {
        let mut square_sum = 0.0;
        for (_, gradient) in gradients.iter() {
            square_sum += gradient.f_norm()?.f_double_value(&[])?.powi(2);
        }
        let norm = square_sum.sqrt() / notes as f64;
        if !norm.is_finite() {
            return Ok(false);
        }
        let scale = (LARGEST_NORM / (norm + 1e-6)).min(1.0) / notes as f64;
        let mean_debt = 1.0 - MEAN_DECAY.powf(step as f64);
        let root_debt = (1.0 - SQUARE_DECAY.powf(step as f64)).sqrt();

        gradients.iter().collect::<Vec<_>>().into_par_iter().try_for_each(|(name, mut gradient)| -> Result<()> {
            // A neck has the encoder's rate. At the head's, one step of it moves a note further than prototypes lie apart.
            let highest = if name.starts_with("head.") { recipe.head_learning_rate } else { recipe.learning_rate };
            let rate = highest * schedule(recipe, step, steps);
            let mean = self.means.get(name)?.f_lerp_(&gradient.f_mul_scalar_(scale)?, 1.0 - MEAN_DECAY)?;
            let square = self.squares.get(name)?.f_lerp_(&gradient.f_square_()?, 1.0 - SQUARE_DECAY)?;
            let divisor = square
                .f_sqrt_out(&gradient)?
                .f_add_scalar_(EPSILON * root_debt)?
                .f_mul_scalar_(-mean_debt / (root_debt * rate))?;
            let mut weight = self.weights.get(name)?;
            if weight.dim() > 1 {
                weight = weight.f_mul_scalar_(1.0 - rate * recipe.weight_decay)?;
            }
            Ok(weight.f_addcdiv_(&mean, &divisor).map(drop)?)
        })?;
        Ok(true)
    }
}

/// The share of the highest rate at a step counted from 1. It is never 0, so no step is wasted.
fn schedule(recipe: &Recipe, step: usize, steps: usize) -> f64 {
    let warm_up = recipe.warm_up.unwrap_or(steps / 10);
    if step <= warm_up { step as f64 / warm_up as f64 } else { (steps - step + 1) as f64 / (steps - warm_up) as f64 }
}
