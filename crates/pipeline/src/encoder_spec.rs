//! Which encoder to build, as data.

use std::fmt;

use noteshift_core::{Device, Encoder, EncoderInfo, Error, Precision, Progress, Result};
use noteshift_text::Lexical;
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// Says which encoder to build. It can be saved with serde, and read in a build that has other features.
///
/// ```
/// use noteshift::{EncoderSpec, Pipeline, Silent, serde_json};
///
/// let spec: EncoderSpec = serde_json::from_str(r#"{"version": 1, "name": "lexical"}"#)?;
/// let pipeline = Pipeline::builder().encoder(spec.build(&Silent)?).build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EncoderSpec {
    version: Version,
    /// `lexical`, a model's folder, its name on the Hugging Face hub, or its name on the `server`.
    pub name: String,
    /// The number type that a local model computes in.
    #[serde(default)]
    pub precision: Precision,
    /// Where a local model computes.
    #[serde(default)]
    pub device: Device,
    /// How many tokens of a note a local model reads, if not all.
    pub max_tokens: Option<usize>,
    /// Whether to lower-case notes for a local model, if not as its own files say.
    pub lowercase: Option<bool>,
    /// What a local model reads before every window of a note, if not its own default prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    /// Where to send the notes, in place of a local model.
    pub server: Option<ServerSpec>,
}

/// An OpenAI-compatible embedding server.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ServerSpec {
    /// The base URL. It is saved as it is, so give a secret as the key.
    pub url: String,
    /// How many tokens the model reads at once, if not the client's default.
    pub context_tokens: Option<usize>,
    /// The most inputs in a request, if not the client's default.
    pub batch: Option<usize>,
    /// The key to send, if it is not empty. It is never saved.
    #[serde(skip)]
    pub api_key: String,
}

impl EncoderSpec {
    /// The best encoder that this build has: MiniLM with the feature `torch`, and otherwise `lexical`.
    #[cfg(feature = "torch")]
    pub const BEST: &str = noteshift_torch::DEFAULT_MODEL;
    /// The best encoder that this build has: MiniLM with the feature `torch`, and otherwise `lexical`.
    #[cfg(not(feature = "torch"))]
    pub const BEST: &str = Lexical::NAME;

    /// The encoder of this [`name`](Self::name), with its own defaults.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            version: Version,
            name: name.into(),
            precision: Precision::default(),
            device: Device::default(),
            max_tokens: None,
            lowercase: None,
            prefix: None,
            server: None,
        }
    }

    /// The local BERT model that gave `info`, or `None` if another kind of encoder did.
    pub fn of_model(info: &EncoderInfo) -> Option<Self> {
        let setting = |name: &str| info.settings().find(|setting| setting.0 == name).map(|(_, value)| value);
        setting("architecture").and(setting("tokenizer"))?;
        Some(Self {
            // A CPU without bf16 falls back to f32, whose vectors are all but the same.
            precision: if setting("precision") == Some("f32") { Precision::F32 } else { Precision::Auto },
            max_tokens: setting("max_tokens").and_then(|limit| limit.parse().ok()),
            lowercase: setting("lowercase").and_then(|lowercase| lowercase.parse().ok()),
            prefix: setting("prefix").map(str::to_owned),
            ..Self::new(info.name())
        })
    }

    /// Whether its vectors are slower to make again than to read back from a store. Lexical ones are not.
    pub fn is_worth_storing(&self) -> bool {
        !self.is_lexical()
    }

    /// The encoder. A model that is not at hand is downloaded, and no server is asked anything yet.
    ///
    /// An encoder whose feature is off gives [`Error::NotBuilt`].
    pub fn build(&self, progress: &dyn Progress) -> Result<Box<dyn Encoder>> {
        if self.server.is_none() && !self.is_lexical() {
            return self.local_model(progress);
        }
        let of_models = [
            ("max_tokens", self.max_tokens.is_some()),
            ("lowercase", self.lowercase.is_some()),
            ("prefix", self.prefix.is_some()),
            ("device", self.device != Device::default()),
        ];
        if let Some((name, _)) = of_models.into_iter().find(|&(_, is_set)| is_set) {
            return Err(Error::setting(name, "applies to local models, not to the lexical encoder or a server"));
        }
        self.server.as_ref().map_or_else(|| Ok(Box::new(Lexical::new()) as _), |server| server.client(&self.name))
    }

    /// The BERT model, for a stage that trains it.
    #[cfg(feature = "torch")]
    pub fn bert(&self, progress: &dyn Progress) -> Result<noteshift_torch::Bert> {
        use noteshift_torch::{Bert, BertBuilder};

        if self.is_lexical() || self.server.is_some() {
            let problem = "must name a local BERT model: the rationale selectors and the kinds finetune and proto train \
                           one, so they cannot use the lexical encoder or a server";
            return Err(Error::setting("encoder", problem));
        }
        let bert = Bert::builder(&self.name).precision(self.precision).device(self.device);
        let bert = self.max_tokens.into_iter().fold(bert, BertBuilder::max_tokens);
        let bert = self.lowercase.into_iter().fold(bert, BertBuilder::lowercase);
        let bert = self.prefix.iter().fold(bert, BertBuilder::prefix);
        Ok(noteshift_core::task(progress, "Finding the model, and downloading it if need be", 0, || bert.build())?)
    }

    #[cfg(feature = "torch")]
    fn local_model(&self, progress: &dyn Progress) -> Result<Box<dyn Encoder>> {
        Ok(Box::new(self.bert(progress)?))
    }

    #[cfg(not(feature = "torch"))]
    fn local_model(&self, _: &dyn Progress) -> Result<Box<dyn Encoder>> {
        Err(Error::not_built(format!("any encoder but `lexical` or a server, such as `{}`,", self.name), "torch"))
    }

    fn is_lexical(&self) -> bool {
        self.server.is_none() && self.name == Lexical::NAME
    }
}

impl ServerSpec {
    /// A server at a base URL such as `http://127.0.0.1:8080/v1`, with no key.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), context_tokens: None, batch: None, api_key: String::new() }
    }

    #[cfg(feature = "llm")]
    fn client(&self, model: &str) -> Result<Box<dyn Encoder>> {
        use noteshift_llm::{EmbeddingClient, EmbeddingClientBuilder};

        let client = EmbeddingClient::builder(&self.url, model).api_key(&self.api_key);
        let client = self.context_tokens.into_iter().fold(client, EmbeddingClientBuilder::context_tokens);
        Ok(Box::new(self.batch.into_iter().fold(client, EmbeddingClientBuilder::batch).build()?))
    }

    #[cfg(not(feature = "llm"))]
    fn client(&self, _: &str) -> Result<Box<dyn Encoder>> {
        Err(Error::not_built("an embedding server", "llm"))
    }
}

/// The URL may hold a password.
impl fmt::Debug for ServerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerSpec").finish_non_exhaustive()
    }
}

/// Written as the format's version, and refuses to be read from a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
struct Version;

impl From<Version> for u64 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(found: u64) -> Result<Self, String> {
        let newer =
            || format!("the encoder is given in version {found}, and this noteshift reads up to version {VERSION}");
        (found <= VERSION).then_some(Self).ok_or_else(newer)
    }
}
