//! The file from which a killed run goes on.

use std::io::ErrorKind;
use std::path::PathBuf;

use noteshift_core::{OutcomeError, Progress};
use serde::{Deserialize, Serialize};

use super::Tensors;
use super::optimizer::AdamW;
use super::run::{Position, State};
use crate::device::Backend;
use crate::error::{Error, Result};
use crate::source::short_digest;

const VERSION: u64 = 1;
const METADATA_KEY: &str = "noteshift";
const PARTS: [&str; 4] = ["weights/", "means/", "squares/", "best/"];

/// A safetensors file with a [`Header`] in its metadata.
pub(crate) struct StateFile {
    pub(crate) path: PathBuf,
    /// A digest of all that decides the run's result. Another run's state is not used.
    pub(crate) run: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u64,
    run: String,
    position: Position,
    /// Of the position and the tensors.
    digest: String,
}

impl StateFile {
    pub(super) fn write(&self, state: &State) -> noteshift_core::Result<()> {
        let State { position, optimizer, best } = state;
        let parts = PARTS.iter().zip([&optimizer.weights, &optimizer.means, &optimizer.squares, best]);
        let tensors: Tensors = parts
            .flat_map(|(part, tensors)| tensors.iter().map(move |(name, tensor)| (format!("{part}{name}"), tensor)))
            .collect();
        let header = Header {
            version: VERSION,
            run: self.run.clone(),
            position: *position,
            digest: digest(*position, &tensors)?,
        };
        let bytes = tensors.to_bytes((METADATA_KEY, serde_json::json!(header).to_string()))?;
        // Another run that ends removes the folder that they share.
        self.path.parent().map(noteshift_io::create_private_folder).transpose()?;
        noteshift_io::write_atomic(&self.path, &bytes).map_err(noteshift_core::Error::stage)
    }

    /// The state, if the file is there, whole, and this run's.
    pub(super) fn read(&self, backend: Backend, progress: &dyn Progress) -> noteshift_core::Result<Option<State>> {
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| Error::file(&self.path, error))?,
        };
        let metadata = safetensors::SafeTensors::read_metadata(&bytes).ok();
        let json =
            metadata.and_then(|(_, table)| table.metadata().as_ref()?.get(METADATA_KEY).cloned()).unwrap_or_default();
        if let Ok(Versioned { version }) = serde_json::from_str(&json)
            && version > VERSION
        {
            let format = format!("training checkpoint {}", self.path.display());
            return Err(OutcomeError::newer_version(format, version, VERSION).into());
        }
        let problem = match (serde_json::from_str::<Header>(&json), Tensors::from_bytes(&bytes)) {
            (Ok(header), _) if header.run != self.run => "is from other notes, labels or settings",
            (Ok(header), Some(tensors)) if header.digest == digest(header.position, &tensors)? => {
                let tensors = tensors.map(|_, tensor| backend.exact().adopt(&tensor))?;
                let [weights, means, squares, best] = PARTS.map(|part| {
                    tensors.iter().filter_map(|(name, tensor)| Some((name.strip_prefix(part)?, tensor))).collect()
                });
                return Ok(Some(State {
                    position: header.position,
                    optimizer: AdamW { weights, means, squares },
                    best,
                }));
            }
            _ => "is damaged",
        };
        progress.warn(&format!("the checkpoint {} {problem}, so its training starts again", self.path.display()));
        Ok(None)
    }
}

fn digest(position: Position, tensors: &Tensors) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(serde_json::json!(position).to_string().as_bytes());
    for (name, tensor) in tensors.iter() {
        hasher.update(format!("{name}{:?}", tensor.size()).as_bytes()).update(&super::tensors::bytes(&tensor)?);
    }
    Ok(short_digest(&hasher))
}
