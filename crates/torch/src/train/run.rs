//! The training loop.

use noteshift_core::{OutcomeError, Progress, task};
use noteshift_math::{Rng, rng};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use tch::Tensor;

use super::optimizer::AdamW;
use super::{Inputs, Network, Recipe, StateFile, Tensors};
use crate::error::Result;
use crate::model::Dropout;
use crate::workers::Shared;

/// Validation comes twice an epoch, but within these numbers of steps, and always after the last step.
const STEPS_BETWEEN_VALIDATIONS: (usize, usize) = (10, 500);

/// What a network is trained for.
pub(crate) trait Objective: Sync {
    /// One note's loss, from the last states of its tokens. `weights` holds the head's.
    fn loss(&self, weights: &Tensors, row: usize, states: &Tensor, rng: &mut Rng) -> Result<Tensor>;

    /// How well a network does on the validation notes. Higher is better, and NaN means that it has diverged.
    fn validate(&self, network: &Network, inputs: &Inputs) -> noteshift_core::Result<f64>;
}

/// One training of a network that has a head.
pub(crate) struct Run<'a> {
    pub(crate) network: &'a Network,
    pub(crate) inputs: &'a Inputs,
    /// The rows of `inputs` to learn from. There is at least one.
    pub(crate) rows: &'a [usize],
    pub(crate) objective: &'a dyn Objective,
    pub(crate) recipe: &'a Recipe,
    pub(crate) seed: u64,
}

/// The trained weights that did best in validation.
pub(crate) struct Best {
    pub(crate) weights: Tensors,
    pub(crate) score: f64,
    pub(crate) step: usize,
}

/// All that a run needs to go on. Every random draw follows from the seed and the step, so no generator is here.
pub(super) struct State {
    pub(super) position: Position,
    /// Empty once the run is over.
    pub(super) optimizer: AdamW,
    pub(super) best: Tensors,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Position {
    step: usize,
    best_step: usize,
    /// The bits of the best score, which JSON's decimals might not give back exactly.
    best_score: u64,
    /// The validations since the last that improved.
    stale: usize,
    is_over: bool,
}

impl Run<'_> {
    /// Trains as one task of `progress`. With a `file`, it starts from the state there, and saves at each validation.
    pub(crate) fn train(
        &self,
        name: &str,
        file: Option<&StateFile>,
        progress: &dyn Progress,
    ) -> noteshift_core::Result<Best> {
        let mut state = match file.map(|file| file.read(self.network.backend, progress)).transpose()?.flatten() {
            Some(state) => state,
            None => {
                let optimizer = AdamW::new(self.network.trained_part(self.recipe.layers)?)?;
                State { position: Position::default(), optimizer, best: Tensors::default() }
            }
        };
        task(progress, name, self.steps(), || -> noteshift_core::Result<()> {
            progress.advance(state.position.step as u64);
            let (masks, gradients) = (self.masks()?, state.optimizer.weights.snapshot()?);
            while !state.position.is_over {
                noteshift_core::Error::check_cancelled(progress)?;
                self.step(&mut state, &gradients, &masks)?;
                if self.is_validation_due(state.position.step) {
                    self.validate(&mut state)?;
                    file.map(|file| file.write(&state)).transpose()?;
                }
                progress.advance(1);
            }
            Ok(())
        })?;
        Ok(Best {
            weights: state.best,
            score: f64::from_bits(state.position.best_score),
            step: state.position.best_step,
        })
    }

    fn steps_in_epoch(&self) -> usize {
        self.rows.len().div_ceil(self.recipe.step_notes())
    }

    fn steps(&self) -> usize {
        self.steps_in_epoch().saturating_mul(self.recipe.epochs)
    }

    fn is_validation_due(&self, step: usize) -> bool {
        let (fewest, most) = STEPS_BETWEEN_VALIDATIONS;
        step == self.steps() || step.is_multiple_of(self.steps_in_epoch().div_ceil(2).clamp(fewest, most))
    }

    pub(super) fn masks(&self) -> Result<Shared> {
        let masks =
            Dropout::masks(self.recipe.dropout, self.network.config.width, &mut rng(self.seed, "dropout masks"))?;
        Ok(Shared::new(self.network.backend.adopt(&masks)?))
    }

    /// The notes of the step that follows `done` others. An epoch's steps differ in size by one note at most.
    fn batch(&self, done: usize) -> Vec<usize> {
        let steps = self.steps_in_epoch();
        let mut rows = self.rows.to_vec();
        rows.shuffle(&mut rng(self.seed, &format!("epoch {}", done / steps)));
        rows.into_iter().skip(done % steps).step_by(steps).collect()
    }

    fn step(&self, state: &mut State, gradients: &Tensors, masks: &Shared) -> noteshift_core::Result<()> {
        let rows = self.batch(state.position.step);
        state.position.step += 1;
        let step = state.position.step;
        let loss = self.gradient(&state.optimizer.weights, gradients, &rows, step, masks)?;
        if loss.is_finite() && state.optimizer.step(gradients, rows.len(), self.recipe, step, self.steps())? {
            return Ok(());
        }
        Err(OutcomeError::non_finite_loss(step as u64).into())
    }

    fn validate(&self, state: &mut State) -> noteshift_core::Result<()> {
        let State { position, optimizer, best } = state;
        let score = self.objective.validate(&self.network.with(&optimizer.weights)?, self.inputs)?;
        if !score.is_finite() {
            return Err(OutcomeError::non_finite_loss(position.step as u64).into());
        }
        let best_score = if position.best_step == 0 { f64::NEG_INFINITY } else { f64::from_bits(position.best_score) };
        position.stale = if score > best_score { 0 } else { position.stale + 1 };
        // A few validation notes are soon ranked perfectly, so a tie goes to the network that has trained longer.
        if score >= best_score {
            (position.best_step, position.best_score) = (position.step, score.to_bits());
            *best = optimizer.weights.snapshot()?;
        }
        position.is_over = position.step == self.steps() || position.stale >= self.recipe.patience;
        if position.is_over {
            *optimizer = AdamW::default();
        }
        Ok(())
    }
}
