//! Replies kept between runs.

use std::fmt;
use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use noteshift_core::{ChatModel, ChatRequest, Progress, Result, Silent};
use serde_json::{Value, json};

use crate::Error;

const VERSION: u64 = 1;
/// What the model itself did wrong, which asking again would only repeat.
const FAULTS: [(&str, Error); 2] = [("cut_off", Error::CutOff), ("no_answer", Error::NoAnswer)];

/// A [`ChatModel`] that keeps each reply in a folder, by a hash of the model's name and the request, and asks only what it
/// has not asked before.
///
/// Prompts are not kept, but a reply may quote notes, so the folder is made for its owner alone. A fault of the server or
/// the network is not kept. A damaged file or a failed save is a warning.
pub struct StoredReplies<M> {
    model: M,
    folder: PathBuf,
    progress: Box<dyn Progress>,
}

impl<M: ChatModel> StoredReplies<M> {
    /// Keeps `model`'s replies in `folder`, which it creates if need be.
    pub fn open(folder: impl AsRef<Path>, model: M) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder).map_err(|cause| unusable_folder(folder, &cause))?;
        Ok(Self { model, folder: folder.into(), progress: Box::new(Silent) })
    }

    /// Where to report warnings. The default is nowhere.
    #[must_use]
    pub fn with_progress(self, progress: impl Progress + 'static) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    fn path(&self, request: &ChatRequest) -> PathBuf {
        let ChatRequest { system, user, max_tokens, json_schema, seed, .. } = request;
        let key = json!([self.model.name(), system, user, max_tokens, json_schema, seed]).to_string();
        self.folder.join(format!("{}.json", &blake3::hash(key.as_bytes()).to_hex()[..32]))
    }

    /// The stored reply, or the reason that it cannot be had. `None` means that the model must be asked.
    fn recall(&self, path: &Path) -> Option<Result<String, Error>> {
        let stored: Value = match fs::read(path) {
            Err(cause) => return (cause.kind() != ErrorKind::NotFound).then(|| Err(unusable_folder(path, &cause))),
            Ok(bytes) => serde_json::from_slice(&bytes).unwrap_or_default(),
        };
        let fault = FAULTS.into_iter().find(|(name, _)| stored["fault"] == *name);
        match (stored["version"].as_u64(), stored["answer"].as_str(), fault) {
            (Some(found), ..) if found > VERSION => Some(Err(Error::NewerVersion { path: path.into(), found })),
            (Some(_), Some(answer), _) => Some(Ok(answer.to_owned())),
            (Some(_), _, Some((_, error))) => Some(Err(error)),
            _ => {
                self.progress.warn(&format!("{} is damaged, so the LLM is asked again", path.display()));
                None
            }
        }
    }

    fn keep(&self, path: &Path, reply: &Result<String>) {
        let stored = match reply {
            Ok(answer) => json!({"version": VERSION, "answer": answer}),
            Err(error) => match FAULTS.iter().find(|(_, fault)| error.downcast_ref() == Some(fault)) {
                Some((name, _)) => json!({"version": VERSION, "fault": name}),
                None => return,
            },
        };
        if let Err(error) = noteshift_io::write_atomic(path, stored.to_string().as_bytes()) {
            self.progress.warn(&format!("a reply of the LLM was not saved for the next run: {error}"));
        }
    }
}

fn unusable_folder(path: &Path, cause: &io::Error) -> Error {
    Error::Folder { path: path.into(), cause: cause.to_string() }
}

impl<M: ChatModel> ChatModel for StoredReplies<M> {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn chat(&self, request: &ChatRequest) -> Result<String> {
        let path = self.path(request);
        if let Some(reply) = self.recall(&path) {
            return Ok(reply?);
        }
        let reply = self.model.chat(request);
        self.keep(&path, &reply);
        reply
    }
}

impl<M: ChatModel> fmt::Debug for StoredReplies<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredReplies").field("model", &self.model.name()).field("folder", &self.folder).finish()
    }
}
