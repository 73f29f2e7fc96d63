//! Flags that say how a BERT model trains.

use std::path::Path;

use noteshift::{EncoderSpec, OutcomeModel};

use super::models::Kind;
use crate::output::Outcome;

/// docs/training.md gives the defaults.
#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Finetune and proto")]
pub(crate) struct RecipeFlags {
    /// How many of the encoder's last layers train; more than it has also trains its embeddings
    #[arg(long, value_name = "N")]
    layers: Option<usize>,
    /// The most passes over the training notes
    #[arg(long, value_name = "N")]
    epochs: Option<usize>,
    /// The notes in a batch
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// The batches in a step
    #[arg(long, value_name = "N")]
    accumulation: Option<usize>,
    /// The encoder's highest learning rate
    #[arg(long, value_name = "X")]
    learning_rate: Option<f64>,
    /// The head's highest learning rate
    #[arg(long, value_name = "X")]
    head_learning_rate: Option<f64>,
    /// The steps of the warm-up
    #[arg(long, value_name = "N")]
    warm_up: Option<usize>,
    /// AdamW's decay
    #[arg(long, value_name = "X")]
    weight_decay: Option<f64>,
    /// The share of hidden values that are dropped
    #[arg(long, value_name = "X")]
    dropout: Option<f64>,
    /// Weigh a rare class as much as a common one
    #[arg(long)]
    class_weights: bool,
    /// How many validations in a row may fail to improve
    #[arg(long, value_name = "N")]
    patience: Option<usize>,
    /// Also train this many random variations in the paper's ranges, and keep the best
    #[arg(long, value_name = "N")]
    search: Option<usize>,
}

impl RecipeFlags {
    /// A killed run goes on from what it left in `checkpoints`.
    #[cfg(feature = "torch")]
    pub(crate) fn model(
        &self,
        kind: Kind,
        encoder: &EncoderSpec,
        checkpoints: Option<&Path>,
    ) -> Outcome<Box<dyn OutcomeModel>> {
        use noteshift::torch::{Classifier, Recipe};

        let mut recipe = self.layers.into_iter().fold(Recipe::new(), Recipe::with_layers);
        recipe = self.epochs.into_iter().fold(recipe, Recipe::with_epochs);
        recipe = self.batch.into_iter().fold(recipe, Recipe::with_batch);
        recipe = self.accumulation.into_iter().fold(recipe, Recipe::with_accumulation);
        recipe = self.learning_rate.into_iter().fold(recipe, Recipe::with_learning_rate);
        recipe = self.head_learning_rate.into_iter().fold(recipe, Recipe::with_head_learning_rate);
        recipe = self.warm_up.into_iter().fold(recipe, Recipe::with_warm_up);
        recipe = self.weight_decay.into_iter().fold(recipe, Recipe::with_weight_decay);
        recipe = self.dropout.into_iter().fold(recipe, Recipe::with_dropout);
        recipe = self.patience.into_iter().fold(recipe, Recipe::with_patience);
        recipe = if self.class_weights { recipe.with_class_weights(true) } else { recipe };

        let bert = encoder.bert(&crate::bars::Bars::default())?;
        let classifier = if kind == Kind::Proto { Classifier::proto(bert) } else { Classifier::finetune(bert) };
        let classifier = self.search.into_iter().fold(classifier.with_recipe(recipe)?, Classifier::with_search);
        Ok(Box::new(checkpoints.into_iter().fold(classifier, Classifier::with_checkpoints)))
    }

    #[cfg(not(feature = "torch"))]
    pub(crate) fn model(&self, _: Kind, _: &EncoderSpec, _: Option<&Path>) -> Outcome<Box<dyn OutcomeModel>> {
        Err(noteshift::Error::not_built("--kind finetune or proto", "torch").into())
    }
}
