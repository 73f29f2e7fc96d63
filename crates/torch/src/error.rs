//! Why a model could not be found, read, run or trained.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::Device;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be found, read, run or trained. No variant holds note text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is outside what is accepted.
    #[error("the setting `{name}` {problem}")]
    #[non_exhaustive]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// The caller's [`Progress`](noteshift_core::Progress) asked for the work to stop.
    #[error("{}", noteshift_core::Error::Cancelled)]
    Cancelled,
    /// The model was given as a path, and no folder is there.
    #[error("there is no model folder at {}; give the folder that holds config.json, or a hub name", path.display())]
    #[non_exhaustive]
    NoFolder {
        /// The path as given.
        path: PathBuf,
    },
    /// The name is not a folder, and the hub does not offer it.
    #[error(
        "`{name}` is neither a folder nor a model that {endpoint} offers (HTTP {status}). Check the spelling; for a \
         private or gated model set HF_TOKEN; if a proxy blocks the hub, set HF_ENDPOINT to a mirror or give a folder"
    )]
    #[non_exhaustive]
    UnknownModel {
        /// The name as given.
        name: String,
        /// The hub that was asked.
        endpoint: String,
        /// Its answer.
        status: u16,
    },
    /// The hub could not be reached, or a transfer broke off.
    #[error(
        "`{name}` is not a folder, and downloading it from {endpoint} failed: {reason}. Check the connection and \
         HTTPS_PROXY and try again, set HF_ENDPOINT to a mirror, or fetch the model elsewhere \
         (`hf download {name} --local-dir DIR`) and give that folder"
    )]
    #[non_exhaustive]
    Download {
        /// The model's name.
        name: String,
        /// The hub that was asked.
        endpoint: String,
        /// What went wrong.
        reason: String,
    },
    /// The cache lacks the model or some of it, and requests are forbidden.
    #[error(
        "`{name}` is not a folder, the cache {} does not hold all of it, and HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE \
         forbids a download. Run `hf download {name}` while online, or give a folder",
        cache.display()
    )]
    #[non_exhaustive]
    Offline {
        /// The model's name.
        name: String,
        /// The cache that was searched.
        cache: PathBuf,
    },
    /// The model lacks a file that it needs.
    #[error("the model {model} has no {file}")]
    #[non_exhaustive]
    MissingFile {
        /// The model's name or folder.
        model: String,
        /// The file, or the files of which one would do.
        file: String,
    },
    /// A file could not be read or written, or its contents make no sense.
    #[error("cannot use {}: {problem}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The model asks for something that is not implemented.
    #[error("{} asks for the {what} `{found}`, which is not supported (supported: {supported})", path.display())]
    #[non_exhaustive]
    Unsupported {
        /// The file that asks.
        path: PathBuf,
        /// The kind of thing, such as "architecture".
        what: &'static str,
        /// Its name in the file.
        found: String,
        /// What would be accepted.
        supported: &'static str,
    },
    /// The weights lack a tensor.
    #[error("{} has no tensor `{tensor}`", path.display())]
    #[non_exhaustive]
    MissingTensor {
        /// The file of weights.
        path: PathBuf,
        /// The tensor's name, without any prefix such as `bert.`.
        tensor: String,
    },
    /// A tensor's shape disagrees with the configuration.
    #[error("the tensor `{tensor}` in {} has shape {found:?}, but config.json implies {expected:?}", path.display())]
    #[non_exhaustive]
    TensorShape {
        /// The file of weights.
        path: PathBuf,
        /// The tensor's name, without any prefix such as `bert.`.
        tensor: String,
        /// The shape that the configuration implies.
        expected: Vec<usize>,
        /// The shape in the file.
        found: Vec<usize>,
    },
    /// The device that was asked for is not there.
    #[error("the device `{device}` is not available: {remedy}; or use the device `cpu`")]
    #[non_exhaustive]
    NoDevice {
        /// The device.
        device: Device,
        /// What is missing, and how to get it.
        remedy: &'static str,
    },
    /// libtorch failed, for instance for lack of memory.
    #[error("libtorch failed: {message}")]
    #[non_exhaustive]
    Torch {
        /// The first line of its message.
        message: String,
    },
}

impl Error {
    pub(crate) fn check_cancelled(progress: &dyn noteshift_core::Progress) -> Result<()> {
        if progress.is_cancelled() { Err(Self::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn file(path: &Path, problem: impl Display) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }

    pub(crate) fn setting(name: &'static str, problem: impl Display) -> Self {
        Self::Setting { name, problem: problem.to_string() }
    }

    pub(crate) fn unsupported(path: &Path, what: &'static str, found: impl Display, supported: &'static str) -> Self {
        Self::Unsupported { path: path.to_owned(), what, found: found.to_string(), supported }
    }
}

#[doc(hidden)]
impl From<tch::TchError> for Error {
    fn from(error: tch::TchError) -> Self {
        // The other lines are a C++ backtrace.
        Self::Torch { message: error.to_string().lines().next().unwrap_or_default().to_owned() }
    }
}

impl From<Error> for noteshift_core::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Setting { name, problem } => Self::setting(name, problem),
            Error::Cancelled => Self::Cancelled,
            other => Self::stage(other),
        }
    }
}
