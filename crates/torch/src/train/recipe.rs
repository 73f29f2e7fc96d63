//! The settings of a training run.

use noteshift_math::Rng;
use rand::RngExt;
use serde::Serialize;

use crate::Error;

/// How to train. The stage that takes a recipe checks it.
///
/// The optimiser is AdamW, with gradients clipped to a norm of 1. Its rates rise linearly through the warm-up, and then
/// fall linearly to 0. The defaults suit a small encoder and a few thousand notes on a CPU.
///
/// ```
/// // The original authors' settings, for a GPU and tens of thousands of notes.
/// let recipe = noteshift_torch::Recipe::new()
///     .with_layers(usize::MAX)
///     .with_batch(20)
///     .with_learning_rate(1e-5)
///     .with_warm_up(5000)
///     .with_class_weights(true)
///     .with_epochs(50)
///     .with_patience(10);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[must_use]
pub struct Recipe {
    pub(crate) layers: usize,
    pub(crate) epochs: usize,
    pub(crate) batch: usize,
    pub(crate) accumulation: usize,
    pub(crate) learning_rate: f64,
    pub(crate) head_learning_rate: f64,
    pub(crate) warm_up: Option<usize>,
    pub(crate) weight_decay: f64,
    pub(crate) dropout: f64,
    pub(crate) class_weights: bool,
    pub(crate) patience: usize,
}

impl Recipe {
    /// The defaults, which each setting states.
    pub fn new() -> Self {
        Self {
            layers: 4,
            epochs: 3,
            batch: 16,
            accumulation: 1,
            learning_rate: 1e-4,
            head_learning_rate: 5e-3,
            warm_up: None,
            weight_decay: 0.01,
            dropout: 0.1,
            class_weights: false,
            patience: 3,
        }
    }

    /// How many of the encoder's last layers train: 4. With 0 only the head does. With more than the encoder has, its
    /// embeddings train too.
    pub fn with_layers(self, layers: usize) -> Self {
        Self { layers, ..self }
    }

    /// The most passes over the training notes: 3.
    pub fn with_epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// The notes in a batch: 16.
    pub fn with_batch(self, batch: usize) -> Self {
        Self { batch, ..self }
    }

    /// The batches whose gradients are averaged for one step: 1.
    pub fn with_accumulation(self, accumulation: usize) -> Self {
        Self { accumulation, ..self }
    }

    /// The encoder's highest learning rate: 0.0001.
    pub fn with_learning_rate(self, learning_rate: f64) -> Self {
        Self { learning_rate, ..self }
    }

    /// The head's highest learning rate: 0.005.
    pub fn with_head_learning_rate(self, head_learning_rate: f64) -> Self {
        Self { head_learning_rate, ..self }
    }

    /// The steps of the warm-up: a tenth of all steps.
    pub fn with_warm_up(self, steps: usize) -> Self {
        Self { warm_up: Some(steps), ..self }
    }

    /// AdamW's decay, which reaches matrices only: 0.01.
    pub fn with_weight_decay(self, weight_decay: f64) -> Self {
        Self { weight_decay, ..self }
    }

    /// The share of hidden values that are dropped in the trained layers and before the head: 0.1.
    pub fn with_dropout(self, dropout: f64) -> Self {
        Self { dropout, ..self }
    }

    /// Whether a rare class weighs as much in the loss as a common one: no.
    pub fn with_class_weights(self, class_weights: bool) -> Self {
        Self { class_weights, ..self }
    }

    /// How many validations in a row may fail to improve before training stops: 3.
    pub fn with_patience(self, patience: usize) -> Self {
        Self { patience, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        let counts = [
            ("epochs", self.epochs),
            ("batch", self.batch),
            ("accumulation", self.accumulation),
            ("patience", self.patience),
        ];
        if let Some((name, _)) = counts.into_iter().find(|&(_, count)| count == 0) {
            return Err(Error::setting(name, "must be at least 1"));
        }
        for (name, rate) in [("learning_rate", self.learning_rate), ("head_learning_rate", self.head_learning_rate)] {
            if !(rate > 0.0 && rate.is_finite()) {
                return Err(Error::setting(name, format!("must be a positive number, not {rate}")));
            }
        }
        for (name, share) in [("weight_decay", self.weight_decay), ("dropout", self.dropout)] {
            if !(0.0..1.0).contains(&share) {
                return Err(Error::setting(name, format!("must be at least 0 and below 1, not {share}")));
            }
        }
        Ok(self)
    }

    /// The notes in one step of the optimiser.
    pub(crate) fn step_notes(&self) -> usize {
        self.batch.saturating_mul(self.accumulation)
    }

    /// This recipe with four settings drawn from the ranges that Grundmann et al. search.
    pub(crate) fn varied(&self, rng: &mut Rng) -> Self {
        let mut by_ratio = |least: f64, most: f64| least * (most / least).powf(rng.random());
        let (learning_rate, warm_up) = (by_ratio(5e-6, 1e-4), by_ratio(30.0, 5000.0).round() as usize);
        let varied = self.clone().with_learning_rate(learning_rate).with_warm_up(warm_up);
        varied.with_accumulation(rng.random_range(1..=20)).with_dropout(rng.random_range(0.1..=0.3))
    }
}

impl Default for Recipe {
    fn default() -> Self {
        Self::new()
    }
}
