//! What goes wrong in training, saving and loading a model.

use std::path::PathBuf;

use crate::{Error, Task};

/// Why a model could not be trained, scored or loaded. It travels as [`Error::Stage`]; [`Error::downcast_ref`] recovers it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutcomeError {
    /// A note has a label that the task lacks, or not exactly one in a multi-class task.
    #[error("the labels in row {row} do not fit the task `{task}`")]
    #[non_exhaustive]
    UnfitLabels {
        /// The task's name.
        task: String,
        /// The row, counted from 1.
        row: usize,
    },
    /// Two things that must be of one task are not.
    #[error("the task `{task}` does not have the same name, kind and labels everywhere")]
    #[non_exhaustive]
    OtherTask {
        /// The task's name.
        task: String,
    },
    /// No label tells one training note from another.
    #[error("`{task}` has one class only in the {notes} training notes, so there is nothing to learn")]
    #[non_exhaustive]
    OneClass {
        /// The task's name.
        task: String,
        /// The number of training notes.
        notes: usize,
    },
    /// No label tells one validation note from another.
    #[error(
        "`{task}` has one class only in the {notes} validation notes; two classes must each occur in at least two \
         different notes or groups, so that one can be trained on and the other held out"
    )]
    #[non_exhaustive]
    NoValidation {
        /// The task's name.
        task: String,
        /// The number of validation notes.
        notes: usize,
    },
    /// Training diverged.
    #[error("the loss is NaN or infinite at step {step}; try a lower learning rate")]
    #[non_exhaustive]
    NonFiniteLoss {
        /// The optimiser's step, counted from 1.
        step: u64,
    },
    /// A model gave NaN, or a number outside 0 to 1.
    #[error("the prediction for row {row} is not a probability")]
    #[non_exhaustive]
    NotAProbability {
        /// The row, counted from 1.
        row: usize,
    },
    /// A model's folder cannot be written.
    #[error("cannot save the model in {}: {cause}", folder.display())]
    #[non_exhaustive]
    Unsaved {
        /// The folder.
        folder: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
    /// A file of a saved model is missing, changed or cut short.
    #[error("the saved model's file {} {problem}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Continues the sentence "the saved model's file … ".
        problem: String,
    },
    /// A later release saved the model.
    #[error("the {format} has format version {found}, and this release of noteshift reads up to {supported}")]
    #[non_exhaustive]
    NewerVersion {
        /// What was being read.
        format: String,
        /// Its version.
        found: u64,
        /// The newest that can be read.
        supported: u64,
    },
    /// A saved model went to the loader of another kind.
    #[error("the saved model is of the kind {found:?}, not {expected}")]
    #[non_exhaustive]
    OtherKind {
        /// The kind that its card names.
        found: String,
        /// What the loader can load.
        expected: String,
    },
    /// A model on frozen embeddings was given another encoder than it was trained with.
    #[error("the model was trained with another encoder: {setting} was {trained:?}, and is now {given:?}")]
    #[non_exhaustive]
    OtherEncoder {
        /// The first thing that differs.
        setting: String,
        /// Its value in training.
        trained: String,
        /// Its value now.
        given: String,
    },
}

/// Constructors, for kinds of model that other crates add.
impl OutcomeError {
    /// See [`Self::OtherTask`].
    pub fn other_task(task: &Task) -> Self {
        Self::OtherTask { task: task.name().to_owned() }
    }

    /// See [`Self::OneClass`].
    pub fn one_class(task: impl Into<String>, notes: usize) -> Self {
        Self::OneClass { task: task.into(), notes }
    }

    /// See [`Self::NonFiniteLoss`].
    pub fn non_finite_loss(step: u64) -> Self {
        Self::NonFiniteLoss { step }
    }

    /// See [`Self::Unsaved`].
    pub fn unsaved(folder: impl Into<PathBuf>, cause: std::io::Error) -> Self {
        Self::Unsaved { folder: folder.into(), cause }
    }

    /// See [`Self::Damaged`].
    pub fn damaged(path: impl Into<PathBuf>, problem: impl Into<String>) -> Self {
        Self::Damaged { path: path.into(), problem: problem.into() }
    }

    /// See [`Self::NewerVersion`].
    pub fn newer_version(format: impl Into<String>, found: u64, supported: u64) -> Self {
        Self::NewerVersion { format: format.into(), found, supported }
    }

    /// See [`Self::OtherKind`].
    pub fn other_kind(found: impl Into<String>, expected: impl Into<String>) -> Self {
        Self::OtherKind { found: found.into(), expected: expected.into() }
    }

    /// See [`Self::OtherEncoder`].
    pub fn other_encoder(setting: impl Into<String>, trained: impl Into<String>, given: impl Into<String>) -> Self {
        Self::OtherEncoder { setting: setting.into(), trained: trained.into(), given: given.into() }
    }
}

impl From<OutcomeError> for Error {
    fn from(error: OutcomeError) -> Self {
        Self::stage(error)
    }
}
