//! Why a benchmark could not go on.

use std::path::PathBuf;

/// Why a benchmark could not go on. From a stage's error, [`noteshift_core::Error::downcast_ref`] recovers this type.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// The folder of finished trials cannot be made or read.
    #[error("cannot keep finished trials in {path}: {cause}")]
    #[non_exhaustive]
    Folder { path: PathBuf, cause: std::io::Error },
    /// A finished trial was stored by a later release.
    #[error(
        "{path} has format version {found}, and this noteshift reads up to version {supported}; upgrade noteshift, or use another folder"
    )]
    #[non_exhaustive]
    NewerVersion { path: PathBuf, found: u64, supported: u64 },
    /// A selector picked something that does not exist.
    #[error("the selector `{method}` picked a row or span that is not in the pool")]
    #[non_exhaustive]
    BadPick { method: String },
    /// A method gave words alone to the offline judge.
    #[error("the offline judge cannot read words: the method must also hand over passages or a scorer")]
    OnlyWords,
    /// A judge graded outside the rubric.
    #[error("the judge `{judge}` gave the grade {grade}, and the rubric runs from -3 to 3")]
    #[non_exhaustive]
    BadGrade { judge: String, grade: i8 },
}

impl From<Error> for noteshift_core::Error {
    fn from(error: Error) -> Self {
        Self::stage(error)
    }
}
