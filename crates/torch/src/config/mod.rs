//! A model's `config.json`.

mod family;
mod fields;
mod modern;

use std::fmt;
use std::path::Path;

use serde_json::json;

pub(crate) use self::family::HEADED_PREFIXES;
use self::family::{BERT, FAMILIES, Family, Placing, SUPPORTED};
use self::fields::Fields;
use self::modern::Modern;
use crate::error::{Error, Result};
use crate::kernels::Activation;
use crate::windows::SMALLEST_WINDOW;

/// A checked configuration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Config {
    pub(crate) family: &'static Family,
    pub(crate) activation: Activation,
    pub(crate) vocabulary: usize,
    /// The most tokens that it can read at once.
    pub(crate) positions: usize,
    /// The id of the padding token, if positions are counted from after it.
    pub(crate) padding: Option<usize>,
    pub(crate) token_types: Option<usize>,
    pub(crate) width: usize,
    pub(crate) feed_forward_width: usize,
    pub(crate) layers: usize,
    pub(crate) heads: usize,
    pub(crate) epsilon: f64,
    pub(crate) modern: Option<Modern>,
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let fields = Fields::read(path)?;
        // The first BERT checkpoints predate the field.
        let name = fields.get("model_type")?.unwrap_or(BERT.name.to_owned());
        let family = FAMILIES.iter().find(|family| family.name == name);
        let family = family.ok_or_else(|| Error::unsupported(path, "architecture", name, SUPPORTED))?;
        let (keys, is_modern) = (&family.keys, family.placing == Placing::Rotary);
        let activation = match fields.get::<String>(keys.activation)?.as_deref().unwrap_or("gelu") {
            "gelu" => Activation::Gelu,
            "gelu_new" | "gelu_pytorch_tanh" => Activation::GeluTanh,
            "relu" => Activation::Relu,
            other => {
                return Err(Error::unsupported(path, "activation", other, "gelu, gelu_new, gelu_pytorch_tanh, relu"));
            }
        };
        // ModernBERT's files have this field, with one value or another, and its code ignores it.
        let placing = fields.get::<String>("position_embedding_type")?;
        if let Some(other) = placing.filter(|kind| kind != "absolute" && !is_modern) {
            return Err(Error::unsupported(path, "position embedding", other, "absolute"));
        }
        for mode in ["is_decoder", "is_causal"] {
            if fields.get(mode)? == Some(true) {
                return Err(Error::unsupported(path, "mode", mode, "encoders"));
            }
        }

        let padding = match family.placing {
            Placing::AfterPadding => Some(fields.count("pad_token_id", 0, Some(1))?),
            Placing::WithBuckets => Some(1),
            Placing::FromZero | Placing::Rotary => None,
        };
        let (unused, usual) = (padding.map_or(0, |id| id + 1), if is_modern { 8192 } else { 512 });
        let positions = fields.count("max_position_embeddings", unused + SMALLEST_WINDOW, Some(usual))? - unused;
        let layers = fields.count(keys.layers, 1, None)?;
        let config = Self {
            family,
            activation,
            vocabulary: fields.count("vocab_size", 1, None)?,
            positions,
            padding,
            token_types: family.has_token_types.then(|| fields.count("type_vocab_size", 1, Some(2))).transpose()?,
            width: fields.count(keys.width, 1, None)?,
            feed_forward_width: fields.count(keys.feed_forward_width, 1, None)?,
            layers,
            heads: fields.count(keys.heads, 1, None)?,
            epsilon: fields.get(keys.epsilon)?.unwrap_or(if is_modern { 1e-5 } else { 1e-12 }),
            modern: is_modern.then(|| Modern::read(&fields, layers, positions)).transpose()?,
        };
        // A rotation takes a head's numbers in pairs.
        let (step, twice) = if is_modern { (2, "twice ") } else { (1, "") };
        if !config.width.is_multiple_of(step * config.heads) {
            return Err(fields.problem(format!("`{}` must be a multiple of {twice}`{}`", keys.width, keys.heads)));
        }
        if config.epsilon < 0.0 {
            return Err(fields.problem(format!("`{}` must not be negative", keys.epsilon)));
        }
        Ok(config)
    }

    /// A `config.json` that [`read`](Self::read) and transformers accept.
    pub(crate) fn to_json(self) -> String {
        let activation = match self.activation {
            Activation::Gelu => "gelu",
            Activation::GeluTanh => "gelu_pytorch_tanh",
            Activation::Relu => "relu",
        };
        let keys = &self.family.keys;
        let mut fields = json!({
            "model_type": self.family.name,
            keys.activation: activation,
            "vocab_size": self.vocabulary,
            "max_position_embeddings": self.position_rows(),
            keys.width: self.width,
            keys.feed_forward_width: self.feed_forward_width,
            keys.layers: self.layers,
            keys.heads: self.heads,
            keys.epsilon: self.epsilon,
        });
        self.token_types.into_iter().for_each(|types| fields["type_vocab_size"] = json!(types));
        self.padding.into_iter().for_each(|id| fields["pad_token_id"] = json!(id));
        if let Some(modern) = self.modern {
            // transformers' default is an id of the first ModernBERT, which a smaller vocabulary lacks.
            fields["pad_token_id"] = json!(null);
            modern.write(&mut fields);
        }
        format!("{fields:#}\n")
    }

    /// The embeddings and the layers.
    pub(crate) fn levels(&self) -> usize {
        self.layers.saturating_add(1)
    }

    /// The size of the table of position embeddings.
    pub(crate) fn position_rows(&self) -> usize {
        self.positions + self.padding.map_or(0, |id| id + 1)
    }

    pub(crate) fn has_buckets(&self) -> bool {
        self.family.placing == Placing::WithBuckets
    }
}

/// All that the weights' shapes do not already fix. Stored vectors are keyed by this text.
impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let activation = match self.activation {
            Activation::Gelu => "gelu",
            Activation::GeluTanh => "gelu (tanh)",
            Activation::Relu => "relu",
        };
        let Self { family: Family { name, .. }, layers, width, heads, epsilon, .. } = self;
        write!(f, "{name}, {layers} layers, width {width}, {heads} heads, {activation}, epsilon {epsilon:e}")?;
        self.padding.iter().try_for_each(|id| write!(f, ", padding {id}"))?;
        self.modern.iter().try_for_each(|modern| write!(f, ", {modern}"))
    }
}
