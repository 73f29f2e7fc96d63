//! Small results that are kept so that they need not be worked out again.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use noteshift_core::Progress;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Error, check_writable, create_private_folder, write_atomic};

/// A folder with a JSON file for each record, so that processes can share it.
#[derive(Clone, Debug)]
pub struct RecordFolder {
    folder: PathBuf,
    version: u64,
}

impl RecordFolder {
    /// Opens the folder, or creates it for its owner alone. `version` is that of the records that will be written.
    pub fn open(folder: &Path, version: u64) -> Result<Self, Error> {
        fs::create_dir_all(folder.parent().unwrap_or(folder)).map_err(|cause| Error::write(folder, cause))?;
        create_private_folder(folder)?;
        check_writable(folder.join("record.json"))?;
        Ok(Self { folder: folder.into(), version })
    }

    /// The record of a key, if there is one. A damaged one is a warning, and one of a later version an error.
    pub fn read<T: DeserializeOwned>(&self, key: blake3::Hash, progress: &dyn Progress) -> Result<Option<T>, Error> {
        let path = self.path(key);
        let file: Value = match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes).unwrap_or_default(),
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Error::read(&path, cause)),
        };
        let record = match file["version"].as_u64() {
            Some(found) if found > self.version => {
                return Err(Error::NewerVersion { path, found, supported: self.version });
            }
            version => version.and_then(|_| T::deserialize(&file["record"]).ok()),
        };
        if record.is_none() {
            progress.warn(&format!("{} is damaged, so its work is done again", path.display()));
        }
        Ok(record)
    }

    /// Keeps a record. A failure costs only the means to resume, so it is a warning.
    pub fn write(&self, key: blake3::Hash, record: &impl Serialize, progress: &dyn Progress) {
        let file = json!({"version": self.version, "record": record});
        if let Err(error) = write_atomic(self.path(key), file.to_string().as_bytes()) {
            progress.warn(&format!("a result was not saved for the next run: {error}"));
        }
    }

    fn path(&self, key: blake3::Hash) -> PathBuf {
        self.folder.join(format!("{}.json", &key.to_hex()[..32]))
    }
}

/// A hash of `parts` that tells where each ends.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize()
}
