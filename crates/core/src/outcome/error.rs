//! What goes wrong in training, saving and loading a model.

use std::path::PathBuf;

use crate::Error;

/// Why a model could not be trained, scored or loaded. It travels as [`Error::Stage`]; [`Error::downcast_ref`] recovers it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutcomeError {
    /// A note has a label that the task lacks, or not exactly one in a multi-class task.
    #[error("the labels in row {row} do not fit the task `{task}`")]
    UnfitLabels {
        /// The task's name.
        task: String,
        /// The row, counted from 1.
        row: usize,
    },
    /// Two things that must be of one task are not.
    #[error("the task `{task}` does not have the same name, kind and labels everywhere")]
    OtherTask {
        /// The task's name.
        task: String,
    },
    /// No label tells one training note from another.
    #[error("`{task}` has one class only in the {notes} training notes, so there is nothing to learn")]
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
    NoValidation {
        /// The task's name.
        task: String,
        /// The number of validation notes.
        notes: usize,
    },
    /// Training diverged.
    #[error("the loss is NaN or infinite at step {step}; try a lower learning rate")]
    NonFiniteLoss {
        /// The optimiser's step, counted from 1.
        step: u64,
    },
    /// A model gave NaN, or a number outside 0 to 1.
    #[error("the prediction for row {row} is not a probability")]
    NotAProbability {
        /// The row, counted from 1.
        row: usize,
    },
    /// A model's folder cannot be written.
    #[error("cannot save the model in {}: {cause}", folder.display())]
    Unsaved {
        /// The folder.
        folder: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
    /// A file of a saved model is missing, changed or cut short.
    #[error("the saved model's file {} {problem}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Continues the sentence "the saved model's file … ".
        problem: String,
    },
    /// A later release saved the model.
    #[error("the {format} has format version {found}, and this release of noteshift reads up to {newest}")]
    NewerVersion {
        /// What was being read.
        format: String,
        /// Its version.
        found: u64,
        /// The newest that can be read.
        newest: u64,
    },
    /// A saved model went to the loader of another kind.
    #[error("the saved model is of the kind {found:?}, not {expected}")]
    OtherKind {
        /// The kind that its card names.
        found: String,
        /// What the loader can load.
        expected: String,
    },
    /// A model on frozen embeddings was given another encoder than it was trained with.
    #[error("the model was trained with another encoder: {setting} was {trained:?}, and is now {given:?}")]
    OtherEncoder {
        /// The first thing that differs.
        setting: String,
        /// Its value in training.
        trained: String,
        /// Its value now.
        given: String,
    },
}

impl From<OutcomeError> for Error {
    fn from(error: OutcomeError) -> Self {
        Self::stage(error)
    }
}
