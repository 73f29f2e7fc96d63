//! Replies kept between runs.

use std::fmt;
use std::path::Path;

use noteshift_core::{ChatModel, ChatRequest, Progress, Result, Silent};
use noteshift_io::RecordFolder;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Error;

const VERSION: u64 = 1;

/// An answer, or what the model itself did wrong, which asking again would only repeat.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    Answer(String),
    CutOff,
    NoAnswer,
}

/// A [`ChatModel`] that keeps each reply in a folder, by a hash of the model's name and the request, and asks only what it
/// has not asked before.
///
/// Prompts are not kept, but a reply may quote notes, so the folder is made for its owner alone. A fault of the server or
/// the network is not kept. A damaged file or a failed save is a warning.
pub struct StoredReplies<M> {
    model: M,
    records: RecordFolder,
    progress: Box<dyn Progress>,
}

impl<M: ChatModel> StoredReplies<M> {
    /// Keeps `model`'s replies in `folder`, which it creates if need be.
    pub fn open(folder: impl AsRef<Path>, model: M) -> Result<Self> {
        Ok(Self { model, records: RecordFolder::open(folder.as_ref(), VERSION)?, progress: Box::new(Silent) })
    }

    /// Where to report warnings. The default is nowhere.
    #[must_use]
    pub fn with_progress(self, progress: impl Progress + 'static) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    fn ask(&self, request: &ChatRequest) -> Result<Reply> {
        self.model.chat(request).map(Reply::Answer).or_else(|error| match error.downcast_ref() {
            Some(Error::CutOff) => Ok(Reply::CutOff),
            Some(Error::NoAnswer) => Ok(Reply::NoAnswer),
            _ => Err(error),
        })
    }
}

impl<M: ChatModel> ChatModel for StoredReplies<M> {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn chat(&self, request: &ChatRequest) -> Result<String> {
        let ChatRequest { system, user, max_tokens, json_schema, seed, .. } = request;
        let key =
            blake3::hash(json!([self.name(), system, user, max_tokens, json_schema, seed]).to_string().as_bytes());
        let reply = match self.records.read(key, &self.progress)? {
            Some(reply) => reply,
            None => self.ask(request).inspect(|reply| self.records.write(key, reply, &self.progress))?,
        };
        match reply {
            Reply::Answer(answer) => Ok(answer),
            Reply::CutOff => Err(Error::CutOff.into()),
            Reply::NoAnswer => Err(Error::NoAnswer.into()),
        }
    }
}

impl<M: ChatModel> fmt::Debug for StoredReplies<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredReplies").field("model", &self.model.name()).field("records", &self.records).finish()
    }
}
