//! Language models, as stages see them.

use crate::{Quote, Result};

/// A language model that answers one prompt at a time.
///
/// ```
/// use noteshift_core::{ChatModel, ChatRequest, Result};
///
/// /// Asks a second model when the first fails.
/// struct WithBackup<M>(M, M);
///
/// impl<M: ChatModel> ChatModel for WithBackup<M> {
///     fn name(&self) -> &str {
///         self.0.name()
///     }
///
///     fn chat(&self, request: &ChatRequest) -> Result<String> {
///         self.0.chat(request).or_else(|_| self.1.chat(request))
///     }
/// }
/// ```
pub trait ChatModel: Send + Sync {
    /// The model's name.
    fn name(&self) -> &str;

    /// The model's whole answer, without its reasoning. An empty or cut-off answer is an error.
    fn chat(&self, request: &ChatRequest) -> Result<String>;
}

/// One prompt. Instructions and note text travel apart, so that a note cannot pose as an instruction.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChatRequest {
    /// The instructions. They hold no note text.
    pub system: String,
    /// The material to work on.
    pub user: Quote,
    /// The most tokens that the answer may take, if limited.
    pub max_tokens: Option<u32>,
    /// A JSON Schema that the answer should follow. Servers may ignore it, so validate the answer.
    pub json_schema: Option<serde_json::Value>,
    /// The seed for sampling, where the model takes one.
    pub seed: u64,
}

impl ChatRequest {
    /// A request for a free-text answer of any length.
    pub fn new(system: impl Into<String>, user: impl Into<Quote>) -> Self {
        Self { system: system.into(), user: user.into(), max_tokens: None, json_schema: None, seed: 0 }
    }
}
