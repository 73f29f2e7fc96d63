//! Where a model's files come from: a folder or the hub.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::hub::{Hub, is_hub_name};

/// The names that a model's weights may have, in order of preference. An index names the files of several shards.
pub(crate) const WEIGHTS: [&str; 4] =
    ["model.safetensors", "pytorch_model.bin", "model.safetensors.index.json", "pytorch_model.bin.index.json"];

/// A model's files.
pub(crate) struct Source {
    given: PathBuf,
    hub: Option<Hub>,
    /// The subfolder that is being read: empty, or ending in a slash.
    prefix: String,
}

impl Source {
    /// A folder of that name wins over a model on the hub.
    pub(crate) fn open(given: &Path) -> Result<Self> {
        let source = |hub| Self { given: given.to_owned(), hub, prefix: String::new() };
        if given.is_dir() {
            return Ok(source(None));
        }
        let no_folder = || Error::NoFolder { path: given.to_owned() };
        let name = given.to_str().filter(|name| is_hub_name(name) && !given.is_file()).ok_or_else(no_folder)?;
        match Hub::open(name) {
            Ok(hub) => Ok(source(Some(hub))),
            // `models/typo` has the form of a hub name, but beside a folder `models` it was meant as a path.
            Err(Error::UnknownModel { .. } | Error::Download { .. } | Error::Offline { .. })
                if given.parent().is_some_and(Path::is_dir) =>
            {
                Err(no_folder())
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn name(&self) -> String {
        self.given.display().to_string()
    }

    /// The hub commit, which fixes the contents of every file. A folder has none.
    pub(crate) fn commit(&self) -> Option<&str> {
        self.hub.as_ref().map(Hub::commit)
    }

    /// A warning, if some files were taken not to exist without the hub's word for it.
    pub(crate) fn doubt(&self) -> Option<String> {
        let files = self.hub.as_ref().map(Hub::assumed_absent).filter(|files| !files.is_empty())?;
        Some(format!(
            "without the hub, {} is read as it is cached, which is with no {}",
            self.name(),
            files.join(" or ")
        ))
    }

    /// Whether a file that could not be used came from the hub, and has now been downloaded again.
    pub(crate) fn repair(&self, path: &Path) -> bool {
        self.hub.as_ref().is_some_and(|hub| hub.download_again(path))
    }

    /// From now on, looks for files in this subfolder of the model, or at its top if `folder` is empty.
    pub(crate) fn enter(&mut self, folder: &str) {
        self.prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    }

    /// The file's path on this machine, or `None` if the model has no such file.
    pub(crate) fn find(&mut self, file: &str) -> Result<Option<PathBuf>> {
        let file = format!("{}{file}", self.prefix);
        if let Some(hub) = &mut self.hub {
            return hub.find(&file);
        }
        let path = self.given.join(file);
        // A dangling link counts as present, so that reading it fails and an optional file is not silently skipped.
        match path.symlink_metadata() {
            Ok(_) => Ok(Some(path)),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::file(&path, error)),
        }
    }

    /// The first of `files` that the model has.
    pub(crate) fn require(&mut self, files: &[&str]) -> Result<PathBuf> {
        for file in files {
            if let Some(path) = self.find(file)? {
                return Ok(path);
            }
        }
        let files: Vec<_> = files.iter().map(|file| format!("{}{file}", self.prefix)).collect();
        Err(Error::MissingFile { model: self.name(), file: files.join(" or ") })
    }

    /// An optional JSON file's contents, or their defaults, and a path to name in errors.
    pub(crate) fn settings<T: DeserializeOwned + Default>(&mut self, file: &str) -> Result<(T, PathBuf)> {
        match self.find(file)? {
            Some(path) => Ok((read_json(&path)?, path)),
            None => Ok((T::default(), self.given.join(file))),
        }
    }
}

/// Whether a path that a model's own files give stays within the model's folder.
pub(crate) fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|error| Error::file(path, error))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?).map_err(|error| Error::file(path, error))
}

/// The first 128 bits of a digest, in hexadecimal.
pub(crate) fn short_digest(hasher: &blake3::Hasher) -> String {
    hasher.finalize().to_hex()[..32].to_owned()
}
