//! The settings of an embedding client.

use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use super::EmbeddingClient;
use crate::Error;
use crate::client::endpoint::Endpoint;
use crate::client::transport::Transport;

/// The settings of an [`EmbeddingClient`].
#[derive(Clone)]
#[must_use]
pub struct EmbeddingClientBuilder {
    base_url: String,
    model: String,
    api_key: String,
    timeout: Duration,
    retries: u32,
    batch: usize,
    context_tokens: usize,
    in_flight: usize,
}

impl EmbeddingClientBuilder {
    pub(super) fn new(base_url: String, model: String) -> Self {
        Self {
            base_url,
            model,
            api_key: String::new(),
            timeout: crate::DEFAULT_TIMEOUT,
            retries: crate::client::RETRIES,
            batch: EmbeddingClient::BATCH,
            context_tokens: EmbeddingClient::CONTEXT_TOKENS,
            in_flight: EmbeddingClient::IN_FLIGHT,
        }
    }

    /// The key to send. There is none by default.
    pub fn api_key(mut self, key: impl Into<String>) -> Self {
        self.api_key = key.into();
        self
    }

    /// The time allowed for each request. The default is 10 minutes.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// How many more tries follow a busy or failing server or a broken connection. The default is 3.
    pub fn retries(mut self, retries: u32) -> Self {
        self.retries = retries;
        self
    }

    /// The most inputs in a request, up to OpenAI's 2,048. The default is TEI's 32.
    pub fn batch(mut self, inputs: usize) -> Self {
        self.batch = inputs;
        self
    }

    /// How many tokens the model reads at once, and so the size of a long note's pieces. The default is 256.
    pub fn context_tokens(mut self, tokens: usize) -> Self {
        self.context_tokens = tokens;
        self
    }

    /// The most requests that are under way at once, up to 64. The default is 4.
    pub fn in_flight(mut self, requests: usize) -> Self {
        self.in_flight = requests;
        self
    }

    /// Checks the settings. It makes no request.
    pub fn build(self) -> Result<EmbeddingClient, Error> {
        let Self { base_url, model, api_key, timeout, retries, batch, context_tokens, in_flight } = self;
        if model.trim().is_empty() {
            return Err(Error::setting("model", "needs a name, by which stored embeddings are told apart"));
        }
        if !(1..=2048).contains(&batch) {
            return Err(Error::setting("batch", format!("must be from 1 to 2048, not {batch}")));
        }
        if !(32..=131_072).contains(&context_tokens) {
            return Err(Error::setting("context_tokens", format!("must be from 32 to 131072, not {context_tokens}")));
        }
        if !(1..=64).contains(&in_flight) {
            return Err(Error::setting("in_flight", format!("must be from 1 to 64, not {in_flight}")));
        }
        let transport = Transport::new(Endpoint::new(&base_url, "/embeddings", &api_key)?, timeout)?;
        let model = model.trim().to_owned();
        Ok(EmbeddingClient { transport, model, retries, batch, context_tokens, in_flight, cut: OnceLock::new() })
    }
}

impl fmt::Debug for EmbeddingClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmbeddingClientBuilder").field("model", &self.model).finish_non_exhaustive()
    }
}
