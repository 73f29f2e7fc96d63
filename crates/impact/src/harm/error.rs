//! Why a model's harm cannot be estimated.

use noteshift_core::Error;

/// Why scores, labels or a sheet cannot be used. It travels as [`Error::Stage`], and never quotes a cell.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum ImpactError {
    /// A score is neither a number nor missing.
    #[error("{file}, record {record}: the score in `{column}` is not a finite number")]
    #[non_exhaustive]
    NotAScore { file: String, record: usize, column: String },
    /// The notes that have scores cannot stand for the rest.
    #[error("{file} has scores for {scored} of its {notes} notes, and at least half must have them")]
    #[non_exhaustive]
    TooFewScores { file: String, scored: usize, notes: usize },
    /// The two periods' scores cannot be compared.
    #[error(
        "the scores for `{label}` are from 0 to 1 in one period, and go beyond that in the other; give both on one \
         scale, such as probabilities"
    )]
    #[non_exhaustive]
    OtherScale { label: String },
    /// The reference cannot show how scores relate to labels.
    #[error(
        "the reference needs {fewest} scored notes with a label and {fewest} without it, but of its {notes}, \
         {positives} have `{label}`; add labelled notes"
    )]
    #[non_exhaustive]
    TooFewPositives { label: String, positives: usize, notes: usize, fewest: usize },
    /// Only the events were recorded.
    #[error(
        "{file} has labels for only some notes, and all of them are positive; if an empty label means \"no\", pass \
         --missing-is-negative, and if the others are still to come, remove the column"
    )]
    #[non_exhaustive]
    OnlyPositives { file: String },
    /// A row of a sheet is not of these notes.
    #[error("{file}, record {record}: {problem}")]
    #[non_exhaustive]
    Sheet { file: String, record: usize, problem: &'static str },
    /// A new sheet would replace someone's work.
    #[error("{file} exists, and is not an unfilled sheet, so it is not replaced; move it, or name another file")]
    #[non_exhaustive]
    SheetInUse { file: String },
}

impl From<ImpactError> for Error {
    fn from(error: ImpactError) -> Self {
        Self::stage(error)
    }
}
