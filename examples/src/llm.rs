//! Flags that name a language model.

use std::time::Duration;

use noteshift::llm::{ChatClient, SirensExplainer};

use crate::Outcome;

/// Which language model to ask, if any.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Language model (any key comes from NOTESHIFT_LLM_API_KEY)")]
pub struct LlmFlags {
    /// An OpenAI-compatible base URL. Representative notes and findings are sent there
    #[arg(long, value_name = "URL")]
    llm_url: Option<String>,
    /// The model's name [default: whatever the server has loaded]
    #[arg(long, value_name = "NAME", requires = "llm_url")]
    llm_model: Option<String>,
    /// The model's context, in tokens
    #[arg(long, value_name = "N", default_value_t = 4096)]
    llm_context: usize,
    /// How long to wait for each reply
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    llm_timeout: u64,
}

impl LlmFlags {
    /// The explainer, if a URL was given.
    pub fn explainer(&self) -> Outcome<Option<SirensExplainer>> {
        let Some(url) = &self.llm_url else { return Ok(None) };
        let client = ChatClient::builder(url, self.llm_model.as_deref().unwrap_or_default())
            .api_key(std::env::var("NOTESHIFT_LLM_API_KEY").unwrap_or_default())
            .timeout(Duration::from_secs(self.llm_timeout))
            .build()?;
        Ok(Some(SirensExplainer::builder(client).context_tokens(self.llm_context).build()?))
    }
}
