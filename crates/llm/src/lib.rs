//! OpenAI-compatible chat and embedding clients, and the explainer and judge built on them.
//!
//! [`SirensExplainer`] shows a language model the passages that represent each side, and asks how the sides differ. It
//! works with any [`ChatModel`](noteshift_core::ChatModel). [`ChatClient`] is one, for llama.cpp, vLLM, Ollama, OpenAI
//! and Azure. [`LlmJudge`] scores explanations in a benchmark, and [`StoredReplies`] asks each question only once.
//! [`EmbeddingClient`] is an [`Encoder`](noteshift_core::Encoder) for the same servers' embeddings.
//!
//! Note text goes to the URL that the caller names and nowhere else: there is no default endpoint, key or proxy, and
//! redirects are not followed. Calls block, and start no async runtime, so they are safe inside one.
//!
//! ```no_run
//! use noteshift_core::{Brief, Explainer};
//! use noteshift_llm::{ChatClient, SirensExplainer};
//!
//! let client = ChatClient::builder("http://127.0.0.1:8080/v1", "").build()?;
//! let explainer = SirensExplainer::builder(client).words(40).build()?;
//!
//! let brief = Brief::new(vec!["Intubated for septic shock.".into()], vec!["Sprained ankle, sent home.".into()]);
//! let explanation = explainer.explain(&brief)?;
//! let claims = explainer.claims(&brief, &explanation)?;
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod client;
mod error;
mod fence;
mod judge;
mod schema;
mod sirens;
mod stored;
mod tokens;

pub use client::{ChatClient, ChatClientBuilder, EmbeddingClient, EmbeddingClientBuilder};
pub use error::Error;
pub use judge::LlmJudge;
pub use sirens::{SirensExplainer, SirensExplainerBuilder};
pub use stored::StoredReplies;

/// The time allowed for a request, unless a caller sets another. It suits a model on a CPU.
pub const DEFAULT_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(600);

/// The context that a chat model is taken to have, in tokens, unless a caller gives its own.
pub const DEFAULT_CONTEXT_TOKENS: usize = 4096;
