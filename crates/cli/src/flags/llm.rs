//! Flags that name a language model.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use noteshift::ChatModel;
use noteshift::llm::{ChatClient, DEFAULT_CONTEXT_TOKENS, DEFAULT_TIMEOUT, LlmJudge, SirensExplainer, StoredReplies};

use crate::bars::Bars;
use crate::output::Outcome;

/// Which language model to ask, if any.
#[derive(clap::Args)]
#[command(next_help_heading = "Language model (any key comes from NOTESHIFT_LLM_API_KEY)")]
pub(crate) struct LlmFlags {
    /// An OpenAI-compatible base URL. Some of the notes, and the findings, are sent there
    #[arg(long, value_name = "URL")]
    llm_url: Option<String>,
    /// The model's name [default: whatever the server has loaded]
    #[arg(long, value_name = "NAME", requires = "llm_url")]
    llm_model: Option<String>,
    /// The model's context, in tokens
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CONTEXT_TOKENS)]
    llm_context: usize,
    /// How long to wait for each reply
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT.as_secs())]
    llm_timeout: u64,
}

impl LlmFlags {
    /// The explainer, if a URL was given.
    pub(crate) fn explainer(&self) -> Outcome<Option<SirensExplainer>> {
        self.client()?.map(|client| self.explainer_on(client)).transpose()
    }

    /// An explainer and a judge that share one model, if a URL was given. Its replies are kept in `replies`, if given.
    pub(crate) fn explainer_and_judge(&self, replies: Option<&Path>) -> Outcome<Option<(SirensExplainer, LlmJudge)>> {
        let Some(client) = self.client()? else { return Ok(None) };
        let model: Arc<dyn ChatModel> = match replies {
            Some(folder) => Arc::new(StoredReplies::open(folder, client)?.with_progress(Bars::default())),
            None => Arc::new(client),
        };
        Ok(Some((self.explainer_on(model.clone())?, LlmJudge::new(model).with_context_tokens(self.llm_context)?)))
    }

    fn client(&self) -> Outcome<Option<ChatClient>> {
        let Some(url) = &self.llm_url else { return Ok(None) };
        let client = ChatClient::builder(url, self.llm_model.as_deref().unwrap_or_default())
            .api_key(std::env::var("NOTESHIFT_LLM_API_KEY").unwrap_or_default())
            .timeout(Duration::from_secs(self.llm_timeout));
        Ok(Some(client.build()?))
    }

    fn explainer_on(&self, model: impl ChatModel + 'static) -> Outcome<SirensExplainer> {
        Ok(SirensExplainer::builder(model).context_tokens(self.llm_context).build()?)
    }
}
