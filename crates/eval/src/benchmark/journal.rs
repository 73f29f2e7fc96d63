//! Finished work, kept so that a run can resume. Each record is a file of its own, so processes can share a folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use noteshift_core::{Progress, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Error;

const VERSION: u64 = 1;

/// A folder of records, or nowhere. Records hold scores, and no note text.
pub(super) struct Journal<'a> {
    folder: Option<&'a Path>,
    progress: &'a dyn Progress,
}

impl<'a> Journal<'a> {
    pub(super) fn open(folder: Option<&'a Path>, progress: &'a dyn Progress) -> Result<Self> {
        if let Some(folder) = folder {
            fs::create_dir_all(folder).map_err(|cause| Error::Folder { path: folder.into(), cause })?;
            noteshift_io::check_writable(folder.join("record.json"))?;
        }
        Ok(Self { folder, progress })
    }

    fn path(&self, key: blake3::Hash) -> Option<PathBuf> {
        Some(self.folder?.join(format!("{}.json", &key.to_hex()[..32])))
    }

    pub(super) fn read<T: DeserializeOwned>(&self, key: blake3::Hash) -> Result<Option<T>> {
        let Some(path) = self.path(key) else { return Ok(None) };
        let file: Value = match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).unwrap_or_default(),
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Error::Folder { path, cause }.into()),
        };
        if let Some(found) = file["version"].as_u64().filter(|&found| found > VERSION) {
            return Err(Error::NewerVersion { path, found, supported: VERSION }.into());
        }
        let record = T::deserialize(&file["record"]).ok();
        if record.is_none() {
            self.progress.warn(&format!("{} is damaged, so its trial will be run again", path.display()));
        }
        Ok(record)
    }

    /// A failure costs only the means to resume, so it is a warning.
    pub(super) fn write(&self, key: blake3::Hash, record: &impl Serialize) {
        let Some(path) = self.path(key) else { return };
        let file = json!({"version": VERSION, "record": record});
        if let Err(error) = noteshift_io::write_atomic(path, file.to_string().as_bytes()) {
            self.progress.warn(&format!("a trial was not saved for the next run: {error}"));
        }
    }
}

/// A hash of `parts` that tells where each ends.
pub(super) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize()
}
