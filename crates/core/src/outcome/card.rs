//! What a trained model says about itself.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, OutcomeError, Predictions, Result, Task, TaskKind, Training};

/// A trained model's kind, task and settings. It is saved beside the model's files, and tells which kind can load them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelCard {
    kind: String,
    kind_version: u64,
    task: Task,
    seed: u64,
    training_notes: usize,
    validation_notes: usize,
    /// How many training notes have each label.
    positives: Vec<usize>,
    validation_auroc: Option<f64>,
    settings: BTreeMap<String, Value>,
}

impl ModelCard {
    /// `kind` is the [`OutcomeModel::name`](crate::OutcomeModel::name), and `kind_version` the version of its files.
    pub fn new(kind: impl Into<String>, kind_version: u64, training: &Training, seed: u64) -> Self {
        Self {
            kind: kind.into(),
            kind_version,
            task: training.train().task().clone(),
            seed,
            training_notes: training.train().len(),
            validation_notes: training.validation().len(),
            positives: training.train().positives(),
            validation_auroc: None,
            settings: BTreeMap::new(),
        }
    }

    /// Records a setting that was given or chosen.
    pub fn with_setting(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.settings.insert(name.into(), value.into());
        self
    }

    /// Records the macro AUROC on the validation notes.
    pub fn with_validation_auroc(mut self, auroc: f64) -> Self {
        self.validation_auroc = Some(auroc);
        self
    }

    /// The kind of model.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// What it predicts.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The number of training notes.
    pub fn training_notes(&self) -> usize {
        self.training_notes
    }

    /// The number of validation notes.
    pub fn validation_notes(&self) -> usize {
        self.validation_notes
    }

    /// The macro AUROC on the validation notes. Settings were chosen by it, so it flatters the model.
    pub fn validation_auroc(&self) -> Option<f64> {
        self.validation_auroc
    }

    /// A recorded setting, if there is one of this name and type.
    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.settings.get(name)?).ok()
    }

    /// For a loader: refuses the card of another kind, or of a version after `newest_version`.
    pub fn check(&self, kind: &str, newest_version: u64) -> Result<()> {
        if self.kind != kind {
            return Err(OutcomeError::OtherKind { found: self.kind.clone(), expected: kind.to_owned() }.into());
        }
        if self.kind_version > newest_version {
            let format = format!("{kind} model");
            return Err(OutcomeError::newer_version(format, self.kind_version, newest_version).into());
        }
        Error::check_shape("label counts in the model's card", self.task.labels().len(), self.positives.len())
    }

    /// The labels that no training note had, or that all had.
    pub fn unlearned(&self) -> Vec<usize> {
        let is_unlearned = |&label: &usize| [0, self.training_notes].contains(&self.positives[label]);
        (0..self.positives.len()).filter(is_unlearned).collect()
    }

    /// Checks a model's probabilities, and applies the rule that every kind shares.
    ///
    /// An [unlearned](Self::unlearned) label keeps its column, and gets one probability in every note: (k + ½) / (n + 1)
    /// when k of n training notes had it. It ranks no note above another, so its AUROC is 0.5. In a multi-class task the
    /// other classes share what is left.
    pub fn predictions(&self, mut probabilities: Array2<f32>) -> Result<Predictions> {
        Error::check_shape("probabilities for each note", self.positives.len(), probabilities.ncols())?;
        let constant = |label: usize| (self.positives[label] as f32 + 0.5) / (self.training_notes as f32 + 1.0);
        let unlearned = self.unlearned();
        if self.task.kind() == TaskKind::MultiClass && !unlearned.is_empty() {
            let left = (1.0 - unlearned.iter().map(|&label| constant(label)).sum::<f32>()).max(f32::EPSILON);
            unlearned.iter().for_each(|&label| probabilities.column_mut(label).fill(0.0));
            for mut row in probabilities.outer_iter_mut() {
                let sum = row.sum().max(f32::MIN_POSITIVE);
                row.mapv_inplace(|probability| probability / sum * left);
            }
        }
        unlearned.iter().for_each(|&label| probabilities.column_mut(label).fill(constant(label)));
        Predictions::new(probabilities)
    }
}
