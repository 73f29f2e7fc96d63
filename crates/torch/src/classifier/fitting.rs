//! From labelled notes to a trained classifier: the start, the search, calibration and the card.

use std::fs;
use std::path::PathBuf;

use noteshift_core::{Encoder, ModelCard, Note, Progress, Result, Training, task};
use noteshift_math::rng;
use serde_json::{Value, json};

use super::head::{Head, Outcome, finetune_start};
use super::trained::{FILES_VERSION, TrainedClassifier};
use super::{Classifier, calibration, informed, prototype};
use crate::source::short_digest;
use crate::train::{Best, Inputs, Network, Run, StateFile, Targets};
use crate::{Error, Recipe};

pub(super) struct Fitting<'a> {
    pub(super) classifier: &'a Classifier,
    pub(super) training: &'a Training,
    pub(super) seed: u64,
    pub(super) progress: &'a dyn Progress,
}

/// The best of the trials, and a record of them all.
struct Searched {
    recipe: Recipe,
    best: Best,
    trials: Vec<Value>,
}

impl Fitting<'_> {
    pub(super) fn run(&self) -> Result<TrainedClassifier> {
        let &Self { classifier: Classifier { head, bert, recipe, checkpoints, .. }, training, seed, progress } = self;
        if let Some(folder) = checkpoints {
            fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
        }
        let (train, validation) = (training.train(), training.validation());
        let network = Network::load(bert, progress)?;
        let inputs = Inputs::read(&network, &self.texts(), |text| head.hidden(text))?;
        inputs.warn_if_truncated(&network, progress);
        let inputs = inputs.frozen(&network, recipe.layers, progress)?;
        let validation_rows = &inputs.rows()[train.len()..];
        let objective =
            Outcome { head: *head, targets: Targets::new(train, recipe.class_weights), validation, validation_rows };
        let network = network.with(&match head {
            Head::Finetune => finetune_start(network.config.width, &objective.targets)?,
            Head::Proto => informed::start(&network, &inputs, &objective.targets, seed, progress)?,
        })?;

        let searched = self.search(&network, &inputs, &objective)?;
        let network = network.with(&searched.best.weights)?;
        let logits = task(progress, "Calibrating", validation.len(), || {
            head.all_logits(&network, &inputs, validation_rows, progress)
        })?;
        let network =
            network.with(&calibration::fit(&logits, validation, &Targets::new(train, false).base_logits())?)?;
        let prototypes =
            if *head == Head::Proto { prototype::describe(&network, &inputs, train, progress)? } else { Vec::new() };
        self.remove_checkpoints();
        let card = self.card(&network, searched).with_setting("truncated_notes", inputs.truncated());
        Ok(TrainedClassifier { card, head: *head, network, prototypes })
    }

    /// The training notes, and then the validation notes.
    fn texts(&self) -> Vec<&str> {
        [self.training.train(), self.training.validation()]
            .into_iter()
            .flat_map(|part| part.corpus().notes())
            .map(Note::text)
            .collect()
    }

    fn search(&self, network: &Network, inputs: &Inputs, objective: &Outcome<'_>) -> Result<Searched> {
        let &Classifier { ref recipe, search: variations, .. } = self.classifier;
        let rows: Vec<usize> = (0..self.training.train().len()).collect();
        let attempt = |trial: usize, recipe: Recipe| -> Result<Searched> {
            let name = if variations == 0 {
                "Training".to_owned()
            } else {
                format!("Training, trial {} of {}", trial + 1, variations.saturating_add(1))
            };
            let file = self.checkpoint(trial).map(|path| StateFile { path, run: self.digest(&recipe) });
            let run = Run { network, inputs, rows: &rows, objective, recipe: &recipe, seed: self.seed };
            let best = run.train(&name, file.as_ref(), self.progress)?;
            let trials = vec![json!({"recipe": recipe, "validation_auroc": best.score, "best_step": best.step})];
            Ok(Searched { recipe, best, trials })
        };
        let mut draws = rng(self.seed, "search");
        (1..=variations).try_fold(attempt(0, recipe.clone())?, |so_far, trial| {
            let next = attempt(trial, recipe.varied(&mut draws))?;
            let trials = [so_far.trials.as_slice(), &next.trials].concat();
            Ok(Searched { trials, ..if next.best.score > so_far.best.score { next } else { so_far } })
        })
    }

    fn checkpoint(&self, trial: usize) -> Option<PathBuf> {
        Some(self.classifier.checkpoints.as_ref()?.join(format!(
            "{}-{}.safetensors",
            self.classifier.head.name(),
            trial + 1
        )))
    }

    fn remove_checkpoints(&self) {
        let Some(folder) = &self.classifier.checkpoints else { return };
        for path in (0..=self.classifier.search).filter_map(|trial| self.checkpoint(trial)) {
            if let Err(error) = fs::remove_file(&path)
                && error.kind() != std::io::ErrorKind::NotFound
            {
                self.progress.warn(&format!("cannot delete the checkpoint {}: {error}", path.display()));
            }
        }
        // This fails, as it should, if the folder holds anything else.
        fs::remove_dir(folder).ok();
    }

    /// Of all that decides a trial's result. The encoder's name is left out, since its folder may have moved.
    fn digest(&self, recipe: &Recipe) -> String {
        let (encoder, train, validation) =
            (self.classifier.bert.info(), self.training.train(), self.training.validation());
        let encoder: Vec<_> = encoder.settings().collect();
        let settings = json!([
            self.classifier.head.name(),
            encoder,
            recipe,
            self.seed,
            train.task(),
            train.labels(),
            validation.labels()
        ]);
        let mut hasher = blake3::Hasher::new();
        hasher.update(settings.to_string().as_bytes());
        for text in self.texts() {
            hasher.update(blake3::hash(text.as_bytes()).as_bytes());
        }
        short_digest(&hasher)
    }

    fn card(&self, network: &Network, searched: Searched) -> ModelCard {
        let Classifier { head, bert, .. } = self.classifier;
        ModelCard::new(head.name(), FILES_VERSION, self.training, self.seed)
            .with_validation_auroc(searched.best.score)
            .with_setting("encoder", json!(bert.info()))
            .with_setting("precision", bert.plan().precision.to_string())
            .with_setting("prefix", bert.plan().prefix.as_str())
            .with_setting("window", network.limits.window)
            .with_setting("max_tokens", network.limits.max_tokens)
            .with_setting("recipe", json!(searched.recipe))
            .with_setting("trials", searched.trials)
    }
}
