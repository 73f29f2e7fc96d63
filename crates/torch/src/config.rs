//! A model's `config.json`.

use std::fmt;
use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::source::read_json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Architecture {
    /// Normalises after each residual sum (Devlin et al. 2019).
    Bert,
    /// Normalises before each block, and once more at the end (Shoeybi et al. 2019).
    MegatronBert,
}

impl Architecture {
    fn name(self) -> &'static str {
        match self {
            Self::Bert => "bert",
            Self::MegatronBert => "megatron-bert",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Activation {
    Gelu,
    GeluTanh,
    Relu,
}

/// A checked configuration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Config {
    pub(crate) architecture: Architecture,
    pub(crate) activation: Activation,
    pub(crate) vocabulary: usize,
    pub(crate) positions: usize,
    pub(crate) token_types: usize,
    pub(crate) width: usize,
    pub(crate) feed_forward_width: usize,
    pub(crate) layers: usize,
    pub(crate) heads: usize,
    pub(crate) epsilon: f64,
}

/// Read first and alone, because other architectures give the remaining fields other names.
#[derive(Deserialize)]
struct Family {
    model_type: Option<String>,
}

#[derive(Deserialize)]
struct Fields {
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    max_position_embeddings: Option<usize>,
    type_vocab_size: Option<usize>,
    layer_norm_eps: Option<f64>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
    is_decoder: Option<bool>,
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let architecture = match read_json::<Family>(path)?.model_type.as_deref() {
            // The first BERT checkpoints predate the field.
            Some("bert") | None => Architecture::Bert,
            Some("megatron-bert") => Architecture::MegatronBert,
            Some(other) => return Err(Error::unsupported(path, "architecture", other, "bert, megatron-bert")),
        };
        let fields: Fields = read_json(path)?;
        let activation = match fields.hidden_act.as_deref().unwrap_or("gelu") {
            "gelu" => Activation::Gelu,
            "gelu_new" | "gelu_pytorch_tanh" => Activation::GeluTanh,
            "relu" => Activation::Relu,
            other => {
                return Err(Error::unsupported(path, "activation", other, "gelu, gelu_new, gelu_pytorch_tanh, relu"));
            }
        };
        if let Some(other) = fields.position_embedding_type.filter(|kind| kind != "absolute") {
            return Err(Error::unsupported(path, "position embedding", other, "absolute"));
        }
        if fields.is_decoder == Some(true) {
            return Err(Error::unsupported(path, "mode", "is_decoder", "encoders"));
        }
        let config = Self {
            architecture,
            activation,
            vocabulary: fields.vocab_size,
            positions: fields.max_position_embeddings.unwrap_or(512),
            token_types: fields.type_vocab_size.unwrap_or(2),
            width: fields.hidden_size,
            feed_forward_width: fields.intermediate_size,
            layers: fields.num_hidden_layers,
            heads: fields.num_attention_heads,
            epsilon: fields.layer_norm_eps.unwrap_or(1e-12),
        };
        config.problem().map_or(Ok(config), |problem| Err(Error::file(path, problem)))
    }

    /// A `config.json` that [`read`](Self::read) and transformers accept.
    pub(crate) fn to_json(self) -> String {
        let activation = match self.activation {
            Activation::Gelu => "gelu",
            Activation::GeluTanh => "gelu_pytorch_tanh",
            Activation::Relu => "relu",
        };
        let fields = serde_json::json!({
            "model_type": self.architecture.name(),
            "hidden_act": activation,
            "vocab_size": self.vocabulary,
            "max_position_embeddings": self.positions,
            "type_vocab_size": self.token_types,
            "hidden_size": self.width,
            "intermediate_size": self.feed_forward_width,
            "num_hidden_layers": self.layers,
            "num_attention_heads": self.heads,
            "layer_norm_eps": self.epsilon,
        });
        format!("{fields:#}\n")
    }

    /// The embeddings and the layers.
    pub(crate) fn levels(&self) -> usize {
        self.layers.saturating_add(1)
    }

    fn problem(&self) -> Option<String> {
        let least = [
            ("vocab_size", self.vocabulary, 1),
            ("hidden_size", self.width, 1),
            ("intermediate_size", self.feed_forward_width, 1),
            ("num_hidden_layers", self.layers, 1),
            ("num_attention_heads", self.heads, 1),
            ("type_vocab_size", self.token_types, 1),
            ("max_position_embeddings", self.positions, crate::windows::SMALLEST_WINDOW),
        ];
        if let Some((name, _, least)) = least.iter().find(|(_, value, least)| value < least) {
            return Some(format!("`{name}` must be at least {least}"));
        }
        if !self.width.is_multiple_of(self.heads) {
            return Some("`hidden_size` must be a multiple of `num_attention_heads`".to_owned());
        }
        (self.epsilon < 0.0).then(|| "`layer_norm_eps` must not be negative".to_owned())
    }
}

/// All that the weights' shapes do not already fix. Stored vectors are keyed by this text.
impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let architecture = self.architecture.name();
        let activation = match self.activation {
            Activation::Gelu => "gelu",
            Activation::GeluTanh => "gelu (tanh)",
            Activation::Relu => "relu",
        };
        let Self { layers, width, heads, epsilon, .. } = self;
        write!(f, "{architecture}, {layers} layers, width {width}, {heads} heads, {activation}, epsilon {epsilon:e}")
    }
}
