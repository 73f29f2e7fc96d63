//! The error that every stage trait returns.

use crate::{Progress, Side};

/// A result whose error is [`Error`] unless stated.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a stage could not do its job. No variant holds note text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is outside what the stage accepts.
    #[error("the setting `{name}` {problem}")]
    #[non_exhaustive]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// A side has no note with any text.
    #[error("side {side}{} has no notes with text", source_name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default())]
    #[non_exhaustive]
    EmptySide {
        /// The empty side.
        side: Side,
        /// Where its notes came from, if known.
        source_name: Option<String>,
    },
    /// An embedding holds NaN or infinity.
    #[error("the embedding in row {row}{} holds NaN or infinity", side.map(|side| format!(" of side {side}")).unwrap_or_default())]
    #[non_exhaustive]
    NonFinite {
        /// The side, if the embeddings belong to one.
        side: Option<Side>,
        /// The row, counted from 1.
        row: usize,
    },
    /// Two things that must be the same size are not.
    #[error("expected {expected} {what}, found {found}")]
    #[non_exhaustive]
    Shape {
        /// What was counted.
        what: &'static str,
        /// The count that was needed.
        expected: usize,
        /// The count that was given.
        found: usize,
    },
    /// A stage gave something that its trait rules out, such as a score of NaN.
    #[error("the {stage}{} {problem}", name.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default())]
    #[non_exhaustive]
    Contract {
        /// The kind of stage, such as `finder`.
        stage: &'static str,
        /// Its name, if known.
        name: Option<String>,
        /// What it did.
        problem: String,
    },
    /// The caller's [`Progress`] asked for the work to stop.
    #[error("the work was cancelled")]
    Cancelled,
    /// Something was asked for that is behind a Cargo feature which this build lacks.
    #[error("{what} needs the feature `{feature}`, which this build lacks")]
    #[non_exhaustive]
    NotBuilt {
        /// What was asked for.
        what: String,
        /// The feature that brings it.
        feature: &'static str,
    },
    /// A stage's own error. [`Error::downcast_ref`] recovers its type.
    #[error(transparent)]
    Stage(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// A refused setting. `problem` continues the sentence "the setting `name` …".
    pub fn setting(name: &'static str, problem: impl Into<String>) -> Self {
        let problem = problem.into();
        Self::Setting { name, problem }
    }

    /// A side with no notes.
    pub fn empty_side(side: Side, source_name: Option<&str>) -> Self {
        let source_name = source_name.map(str::to_owned);
        Self::EmptySide { side, source_name }
    }

    /// An embedding that is not finite, in a row counted from 1.
    pub fn non_finite(side: Option<Side>, row: usize) -> Self {
        Self::NonFinite { side, row }
    }

    /// A stage that broke its trait's rules. `problem` continues the sentence "the `stage` `name` …".
    pub fn contract(stage: &'static str, name: Option<&str>, problem: impl Into<String>) -> Self {
        Self::Contract { stage, name: name.map(str::to_owned), problem: problem.into() }
    }

    /// Something that is behind a feature. `what` starts the sentence "… needs the feature".
    pub fn not_built(what: impl Into<String>, feature: &'static str) -> Self {
        Self::NotBuilt { what: what.into(), feature }
    }

    /// Succeeds unless `progress` asks for the work to stop.
    pub fn check_cancelled(progress: &dyn Progress) -> Result<()> {
        if progress.is_cancelled() { Err(Self::Cancelled) } else { Ok(()) }
    }

    /// Wraps a stage's own error.
    pub fn stage(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Stage(error.into())
    }

    /// Succeeds when the two counts of `what` agree.
    pub fn check_shape(what: &'static str, expected: usize, found: usize) -> Result<()> {
        if expected == found {
            return Ok(());
        }
        Err(Self::Shape { what, expected, found })
    }

    /// The stage's own error, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        match self {
            Self::Stage(error) => error.downcast_ref(),
            _ => None,
        }
    }
}
