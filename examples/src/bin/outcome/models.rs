//! Flags that choose a kind of model and how it trains.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use noteshift::eval::outcome::ProbeModel;
use noteshift::torch::{Classifier, Recipe};
use noteshift::{Encoder, OutcomeModel, Training};
use noteshift_examples::{EncoderFlags, Outcome, tell};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Kind {
    /// Logistic regression on frozen embeddings
    Probe,
    /// A BERT model with a classification head
    Finetune,
    /// ProtoPatient: a BERT model with a prototype for each label
    Proto,
}

#[derive(clap::Args)]
pub(crate) struct ModelFlags {
    #[command(flatten)]
    encoder: EncoderFlags,
    /// Set up once, however many tasks there are.
    #[arg(skip)]
    frozen: OnceCell<Arc<dyn Encoder>>,
    /// An L2 penalty to try; repeat it for several [default: ten from 100 to 0.003]
    #[arg(long, value_name = "X", help_heading = "Probe")]
    penalty: Vec<f32>,
    #[command(flatten)]
    recipe: RecipeFlags,
}

/// docs/training.md gives the defaults.
#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Finetune and proto")]
struct RecipeFlags {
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
    fn recipe(&self) -> Recipe {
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
        if self.class_weights { recipe.with_class_weights(true) } else { recipe }
    }
}

impl ModelFlags {
    /// Refuses settings that none of these kinds would use.
    pub(crate) fn check(&self, kinds: &[Kind]) -> Outcome {
        if !self.penalty.is_empty() && !kinds.contains(&Kind::Probe) {
            return Err("--penalty applies only to --kind probe".into());
        }
        if self.recipe != RecipeFlags::default() && kinds.iter().all(|&kind| kind == Kind::Probe) {
            return Err("--epochs, --layers, --search and the like apply only to --kind finetune or proto".into());
        }
        Ok(())
    }

    /// A killed run goes on from what it left in `checkpoints`.
    pub(crate) fn model(&self, kind: Kind, checkpoints: Option<&Path>) -> Outcome<Box<dyn OutcomeModel>> {
        let classifier = match kind {
            Kind::Probe => return Ok(Box::new(self.probe()?)),
            Kind::Finetune => Classifier::finetune(self.encoder.bert()?),
            Kind::Proto => Classifier::proto(self.encoder.bert()?),
        };
        let classifier = classifier.with_recipe(self.recipe.recipe())?.with_search(self.recipe.search.unwrap_or(0));
        Ok(Box::new(checkpoints.into_iter().fold(classifier, Classifier::with_checkpoints)))
    }

    fn probe(&self) -> Outcome<ProbeModel> {
        let encoder = self.frozen.get().cloned().map_or_else(|| self.encoder.encoder().map(Arc::from), Ok)?;
        let probe = ProbeModel::new(self.frozen.get_or_init(|| encoder).clone());
        Ok(if self.penalty.is_empty() { probe } else { probe.with_penalties(self.penalty.clone())? })
    }
}

/// Says what is about to be learned, so that a column that was read as another kind of task is noticed at once.
pub(crate) fn announce(training: &Training) {
    let (train, task) = (training.train(), training.train().task());
    let labels = match task.labels().len() {
        1 => format!("{} positive", train.positives()[0]),
        count => format!("{count} labels"),
    };
    let (name, kind, held_out) = (task.name(), task.kind(), training.validation().len());
    tell(format_args!(
        "Training {name} ({kind}, {labels}) on {} notes, with {held_out} more for validation",
        train.len()
    ));
}
