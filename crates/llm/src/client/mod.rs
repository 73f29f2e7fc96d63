//! Blocking clients for OpenAI-compatible chat and embedding servers.

mod context;
mod dialect;
mod embeddings;
mod endpoint;
mod reply;
mod transport;

use std::fmt;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use noteshift_core::{ChatModel, ChatRequest};

use self::dialect::Dialect;
pub use self::embeddings::{EmbeddingClient, EmbeddingClientBuilder};
use self::endpoint::Endpoint;
use self::reply::Completion;
use self::transport::{Fault, Transport};
use crate::Error;

const RETRIES: u32 = 3;

/// A model behind an OpenAI-compatible `/chat/completions` endpoint.
///
/// It asks for temperature 0 and passes on the request's seed, output limit and JSON schema. When a server refuses one
/// of those fields the client asks again without it, and remembers what worked. When a server may have dropped the
/// start of a prompt, a second request for one token finds out.
pub struct ChatClient {
    transport: Transport,
    model: String,
    retries: u32,
    dialect: Mutex<Dialect>,
}

impl ChatClient {
    /// A client for `model` at a base URL such as `http://127.0.0.1:8080/v1`. An empty name means whatever the server
    /// has loaded. The URL may have a query, and a user name and password for basic authentication.
    pub fn builder(base_url: impl Into<String>, model: impl Into<String>) -> ChatClientBuilder {
        ChatClientBuilder {
            base_url: base_url.into(),
            model: model.into(),
            api_key: String::new(),
            timeout: crate::DEFAULT_TIMEOUT,
            retries: RETRIES,
        }
    }

    fn complete(&self, request: &ChatRequest) -> Result<Completion, Error> {
        let remembered = || self.dialect.lock().unwrap_or_else(PoisonError::into_inner);
        let mut dialect = *remembered();
        let mut retries = 0;
        loop {
            let (fault, asked_wait) = match self.transport.post(&dialect.body(&self.model, request)) {
                Err(fault) => (fault, None),
                Ok(reply) => match reply.completion(&self.transport.endpoint, retries + 1) {
                    Ok(completion) => {
                        *remembered() = dialect;
                        return Ok(completion);
                    }
                    // Older builds of llama.cpp refuse a field with 500.
                    Err(Error::Rejected { .. } | Error::Server { status: 500 | 501, .. })
                        if dialect.concede(request, &reply.complaint()) =>
                    {
                        continue;
                    }
                    Err(error) => (Fault { may_pass: may_pass(&error), error }, reply.retry_after),
                },
            };
            if !fault.may_pass || retries == self.retries {
                return Err(fault.error);
            }
            self.transport.wait(retries, asked_wait);
            retries += 1;
        }
    }
}

/// Whether the same request could succeed later. 501 and 505 name things that the server cannot do.
fn may_pass(error: &Error) -> bool {
    matches!(error, Error::RateLimited { .. } | Error::Server { .. }) && !matches!(error.status(), Some(501 | 505))
}

impl ChatModel for ChatClient {
    fn name(&self) -> &str {
        if self.model.is_empty() { "the server's default model" } else { &self.model }
    }

    fn chat(&self, request: &ChatRequest) -> noteshift_core::Result<String> {
        let completion = self.complete(request)?;
        if let Some(usage) = completion.usage() {
            usage.check(request, |longer| Ok(self.complete(longer)?.usage()))?;
        }
        Ok(completion.answer()?)
    }
}

impl fmt::Debug for ChatClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChatClient")
            .field("endpoint", &self.transport.endpoint)
            .field("model", &self.model)
            .field("timeout", &self.transport.timeout)
            .field("retries", &self.retries)
            .finish_non_exhaustive()
    }
}

/// The settings of a [`ChatClient`].
#[derive(Clone)]
#[must_use]
pub struct ChatClientBuilder {
    base_url: String,
    model: String,
    api_key: String,
    timeout: Duration,
    retries: u32,
}

impl ChatClientBuilder {
    /// The key to send. There is none by default, and a blank one counts as none.
    pub fn api_key(mut self, key: impl Into<String>) -> Self {
        self.api_key = key.into();
        self
    }

    /// The time allowed for each try, from connecting to the reply's last byte. The default, 10 minutes, suits a model
    /// on a CPU. A try that runs out of time is not repeated.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// How many more tries follow a busy or failing server or a broken connection. The default is 3. Waits double from
    /// a quarter of a second, or follow `Retry-After`, and never exceed 20 seconds or the timeout.
    pub fn retries(mut self, retries: u32) -> Self {
        self.retries = retries;
        self
    }

    /// Checks the settings. It makes no request.
    pub fn build(self) -> Result<ChatClient, Error> {
        let transport =
            Transport::new(Endpoint::new(&self.base_url, "/chat/completions", &self.api_key)?, self.timeout)?;
        Ok(ChatClient {
            transport,
            model: self.model.trim().to_owned(),
            retries: self.retries,
            dialect: Mutex::default(),
        })
    }
}

impl fmt::Debug for ChatClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChatClientBuilder")
            .field("model", &self.model)
            .field("timeout", &self.timeout)
            .field("retries", &self.retries)
            .finish_non_exhaustive()
    }
}
