//! Flags that choose a kind of model and how it trains.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use noteshift::eval::outcome::ProbeModel;
use noteshift::{Encoder, OutcomeModel, Training};

use super::recipe::RecipeFlags;
use crate::flags::EncoderFlags;
use crate::output::{Outcome, tell};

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
        match kind {
            Kind::Probe => Ok(Box::new(self.probe()?)),
            Kind::Finetune | Kind::Proto => self.recipe.model(kind, &self.encoder.spec(), checkpoints),
        }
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
