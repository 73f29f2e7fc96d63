//! Why a call to a language model failed.

use std::time::Duration;

/// Why a call to a language model failed.
///
/// Servers echo prompts and keys in their replies, so no variant holds any text from one. An `endpoint` is the URL
/// without its credentials and query. From a stage trait's error, [`noteshift_core::Error::downcast_ref`] recovers this
/// type, except that `Setting` becomes that error's own. A `ChatModel` of yours can return any variant, so their fields
/// are final.
/// [`PromptTooLong`](Self::PromptTooLong) and [`CutOff`](Self::CutOff) make the explainer try again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting was refused.
    #[error("the LLM setting `{name}` {problem}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// No connection could be made, or it broke.
    #[error("the connection to the LLM server at {endpoint} failed ({cause}); check the URL and that the server is up")]
    Connection {
        /// Where the request went.
        endpoint: String,
        /// What the network reported.
        cause: String,
    },
    /// The reply did not come in time.
    #[error("the LLM server at {endpoint} timed out after {timeout:?}; raise the timeout or lower the context size")]
    Timeout {
        /// Where the request went.
        endpoint: String,
        /// The time allowed.
        timeout: Duration,
    },
    /// The server pointed elsewhere (3xx).
    #[error(
        "the LLM server at {endpoint} answered with a redirect (HTTP {status}); notes go only to the URL that you \
         name, so give the final one"
    )]
    Redirect {
        /// Where the request went.
        endpoint: String,
        /// The HTTP status.
        status: u16,
    },
    /// The key is missing, wrong or not enough (401, 403).
    #[error("the LLM server denied access (HTTP {status}); check the API key")]
    Unauthorized {
        /// The HTTP status.
        status: u16,
    },
    /// There is no such path or model (404).
    #[error(
        "the LLM server answered HTTP {status} for {endpoint}; check the model's name and the URL (most end in /v1)"
    )]
    NotFound {
        /// Where the request went.
        endpoint: String,
        /// The HTTP status.
        status: u16,
    },
    /// The server stayed too busy (429).
    #[error("the LLM server is limiting requests (HTTP {status}, {}); try again later", count_tries(*tries))]
    RateLimited {
        /// The HTTP status.
        status: u16,
        /// How often the request was sent.
        tries: u32,
    },
    /// The account has no credit left.
    #[error("the LLM account has used up its quota (HTTP {status})")]
    QuotaSpent {
        /// The HTTP status.
        status: u16,
    },
    /// The server, or a gateway before it, failed (5xx, 408).
    #[error("the LLM server failed (HTTP {status}, {}); its log should say why", count_tries(*tries))]
    Server {
        /// The HTTP status.
        status: u16,
        /// How often the request was sent.
        tries: u32,
    },
    /// The server refused the request for any other reason.
    #[error("the LLM server refused the request (HTTP {status}); check the model's name, and see the server's log")]
    Rejected {
        /// The HTTP status.
        status: u16,
    },
    /// The server said that the prompt does not fit.
    #[error("the prompt is too long for the LLM's context (HTTP {status}); set the context size to the server's")]
    PromptTooLong {
        /// The HTTP status.
        status: u16,
    },
    /// The server answered after reading only part of the prompt, as Ollama does.
    #[error(
        "the LLM server kept only {read} tokens, where {sent} or more were needed, and dropped the start of the \
         prompt; set the context size to the server's"
    )]
    PromptCut {
        /// The tokens that the server counted.
        read: usize,
        /// A low estimate of the tokens needed.
        sent: usize,
    },
    /// A content filter blocked the prompt or the answer, or the model declined.
    #[error("the LLM or its content filter declined to answer (HTTP {status}); notes on injury can set filters off")]
    Declined {
        /// The HTTP status.
        status: u16,
    },
    /// The reply had no body.
    #[error("the LLM server sent an empty reply (HTTP {status})")]
    EmptyBody {
        /// The HTTP status.
        status: u16,
    },
    /// The reply's body was not a chat completion.
    #[error(
        "the LLM server's reply (HTTP {status}) is not a chat completion; check that the URL is an OpenAI-style API"
    )]
    Malformed {
        /// The HTTP status.
        status: u16,
    },
    /// The reply's body was larger than any answer should be.
    #[error("the LLM server's reply (HTTP {status}) is larger than {limit} bytes")]
    TooLarge {
        /// The HTTP status.
        status: u16,
        /// The most bytes accepted.
        limit: usize,
    },
    /// The model was stopped before the end of its answer.
    #[error("the LLM's answer was cut off by its token limit or by the server; try a larger context or another model")]
    CutOff,
    /// The answer was null, blank or only reasoning.
    #[error("the LLM's answer was empty")]
    NoAnswer,
    /// The answer was not in the form asked for.
    #[error("the LLM's answer is unusable: {problem}")]
    Unusable {
        /// What was wrong with it.
        problem: &'static str,
    },
    /// The reply was not one vector of finite numbers, all of one length, for each input.
    #[error("the embedding server's reply {problem}; check that the URL is an OpenAI-style API, and the model")]
    BadEmbeddings {
        /// What was wrong with it.
        problem: &'static str,
    },
}

impl Error {
    /// The HTTP status, when the fault lay in the exchange and not in the model's answer.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Redirect { status, .. }
            | Self::Unauthorized { status }
            | Self::NotFound { status, .. }
            | Self::RateLimited { status, .. }
            | Self::QuotaSpent { status }
            | Self::Server { status, .. }
            | Self::Rejected { status }
            | Self::PromptTooLong { status }
            | Self::Declined { status }
            | Self::EmptyBody { status }
            | Self::Malformed { status }
            | Self::TooLarge { status, .. } => Some(*status),
            Self::Setting { .. }
            | Self::Connection { .. }
            | Self::Timeout { .. }
            | Self::PromptCut { .. }
            | Self::CutOff
            | Self::NoAnswer
            | Self::Unusable { .. }
            | Self::BadEmbeddings { .. } => None,
        }
    }

    pub(crate) fn setting(name: &'static str, problem: impl Into<String>) -> Self {
        Self::Setting { name, problem: problem.into() }
    }
}

pub(crate) fn did_not_fit(error: &noteshift_core::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::PromptTooLong { .. } | Error::PromptCut { .. }))
}

pub(crate) fn model_strayed(error: &noteshift_core::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::CutOff | Error::NoAnswer | Error::Unusable { .. }))
}

fn count_tries(tries: u32) -> String {
    if tries == 1 { "1 try".to_owned() } else { format!("{tries} tries") }
}

impl From<Error> for noteshift_core::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Setting { name, problem } => Self::setting(name, problem),
            other => Self::stage(other),
        }
    }
}
