//! Embeddings, attention, feed-forward, and the layer that joins the last two.

use tch::{TchError, Tensor};

use super::attention::attend;
use super::parts::{LayerNorm, Linear, Weights};
use super::{Dropout, Packed};
use crate::config::{Activation, Architecture, Config};
use crate::error::Result;
use crate::workers::Shared;

pub(super) struct Embeddings {
    words: Shared,
    positions: Shared,
    token_types: Shared,
    /// BERT only.
    norm: Option<LayerNorm>,
}

impl Embeddings {
    pub(super) fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        Ok(Self {
            words: weights.get("word_embeddings.weight", &[config.vocabulary, config.width])?,
            positions: weights.get("position_embeddings.weight", &[config.positions, config.width])?,
            token_types: weights.get("token_type_embeddings.weight", &[config.token_types, config.width])?,
            norm: (config.architecture == Architecture::Bert)
                .then(|| LayerNorm::load(&weights.at("LayerNorm"), config))
                .transpose()?,
        })
    }

    pub(super) fn forward(&self, batch: &Packed) -> Result<Tensor, TchError> {
        // A note is a single segment, so every token has type 0.
        let words = self.words.get();
        let sum = words
            .f_index_select(0, &batch.ids()?.f_to_device(words.device())?)?
            .f_add_(&self.token_types.get().f_select(0, 0)?)?
            .f_add_(&self.positions.get().f_index_select(0, &batch.positions()?.f_to_device(words.device())?)?)?;
        match &self.norm {
            Some(norm) => norm.forward(&sum),
            None => Ok(sum),
        }
    }
}

pub(super) struct Layer {
    architecture: Architecture,
    attention: Attention,
    attention_norm: LayerNorm,
    feed_forward: FeedForward,
    feed_forward_norm: LayerNorm,
}

impl Layer {
    pub(super) fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        let (attention_norm, feed_forward_norm) = match config.architecture {
            Architecture::Bert => ("attention.output.LayerNorm", "output.LayerNorm"),
            Architecture::MegatronBert => ("attention.ln", "ln"),
        };
        Ok(Self {
            architecture: config.architecture,
            attention: Attention::load(&weights.at("attention"), config)?,
            attention_norm: LayerNorm::load(&weights.at(attention_norm), config)?,
            feed_forward: FeedForward::load(weights, config)?,
            feed_forward_norm: LayerNorm::load(&weights.at(feed_forward_norm), config)?,
        })
    }

    pub(super) fn forward(&self, x: &Tensor, batch: &Packed, dropout: &mut Dropout) -> Result<Tensor, TchError> {
        let x = self.residual(x, &self.attention_norm, |x| dropout.apply(self.attention.forward(x, batch)?))?;
        self.residual(&x, &self.feed_forward_norm, |x| dropout.apply(self.feed_forward.forward(x)?))
    }

    fn residual(
        &self,
        x: &Tensor,
        norm: &LayerNorm,
        block: impl FnOnce(&Tensor) -> Result<Tensor, TchError>,
    ) -> Result<Tensor, TchError> {
        // In place saves memory traffic, unless autograd would have to keep a copy.
        let add = |mut change: Tensor| if change.requires_grad() { change.f_add(x) } else { change.f_add_(x) };
        match self.architecture {
            Architecture::Bert => norm.forward(&add(block(x)?)?),
            Architecture::MegatronBert => add(block(&norm.forward(x)?)?),
        }
    }
}

struct Attention {
    query_key_value: Linear,
    output: Linear,
    heads: i64,
}

impl Attention {
    fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        let square = |name| Linear::load(&weights.at(name), config.width, config.width);
        Ok(Self {
            query_key_value: Linear::fuse([square("self.query")?, square("self.key")?, square("self.value")?])?,
            output: square("output.dense")?,
            heads: config.heads as i64,
        })
    }

    fn forward(&self, x: &Tensor, batch: &Packed) -> Result<Tensor, TchError> {
        self.output.forward(&batch.map_runs(&self.query_key_value.forward(x)?, |run| attend(&run, self.heads))?)
    }
}

struct FeedForward {
    expand: Linear,
    activation: Activation,
    contract: Linear,
}

impl FeedForward {
    fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        Ok(Self {
            expand: Linear::load(&weights.at("intermediate.dense"), config.width, config.feed_forward_width)?,
            activation: config.activation,
            contract: Linear::load(&weights.at("output.dense"), config.feed_forward_width, config.width)?,
        })
    }

    fn forward(&self, x: &Tensor) -> Result<Tensor, TchError> {
        let mut wide = self.expand.forward(x)?;
        self.contract.forward(&match self.activation {
            Activation::Gelu if wide.requires_grad() => wide.f_gelu("none")?,
            Activation::Gelu => wide.f_gelu_("none")?,
            Activation::GeluTanh => wide.f_gelu_("tanh")?,
            Activation::Relu => wide.f_relu_()?,
        })
    }
}
