//! Why a monitor cannot be made, opened or changed.

use std::path::PathBuf;

/// A fault in the state or in a request. It comes inside a [`noteshift_core::Error`], and holds no note text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MonitorError {
    /// The folder has no state.
    #[error("{} holds no monitor", folder.display())]
    #[non_exhaustive]
    Missing {
        /// The folder.
        folder: PathBuf,
    },
    /// The folder has a state, which a new one would replace.
    #[error("{} already holds a monitor, whose history would be lost; delete it, or name another folder", folder.display())]
    #[non_exhaustive]
    Exists {
        /// The folder.
        folder: PathBuf,
    },
    /// The state cannot be read.
    #[error("cannot read the monitor's state in {}: {problem}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// No alert has the number.
    #[error("there is no alert {id}")]
    #[non_exhaustive]
    NoAlert {
        /// The number that was asked for.
        id: u32,
    },
}

impl From<MonitorError> for noteshift_core::Error {
    fn from(error: MonitorError) -> Self {
        Self::stage(error)
    }
}
