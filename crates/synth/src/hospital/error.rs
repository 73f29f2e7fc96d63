//! Why a hospital could not be written or read.

use std::io;
use std::path::PathBuf;

/// Why a synthetic hospital could not be written, or its truth read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder already holds something, which might be the real data.
    #[error("{} is not empty: name a new folder, so that nothing real is replaced", folder.display())]
    #[non_exhaustive]
    NotEmpty {
        /// The folder.
        folder: PathBuf,
    },
    /// A file could not be written.
    #[error("cannot write the synthetic hospital to {}: {cause}", folder.display())]
    #[non_exhaustive]
    Write {
        /// The hospital's folder.
        folder: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The caller's [`Progress`](noteshift_core::Progress) asked for the work to stop.
    #[error("{}", noteshift_core::Error::Cancelled)]
    Cancelled,
    /// The truth file is missing or damaged.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        cause: io::Error,
    },
    /// The truth file comes from a later release.
    #[error("{} has format version {found}, and this noteshift reads up to version {supported}", path.display())]
    #[non_exhaustive]
    NewerVersion {
        /// The file.
        path: PathBuf,
        /// Its version.
        found: u64,
        /// The newest that can be read.
        supported: u64,
    },
}

impl From<Error> for noteshift_core::Error {
    fn from(error: Error) -> Self {
        if matches!(error, Error::Cancelled) { Self::Cancelled } else { Self::stage(error) }
    }
}
