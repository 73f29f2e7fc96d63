//! Embeddings, attention, feed-forward, and the layer that joins the last two.

use tch::{TchError, Tensor};

use super::Packed;
use super::parts::{LayerNorm, Linear, Weights};
use crate::config::{Activation, Architecture, Config};
use crate::error::Result;

pub(super) struct Embeddings {
    words: Tensor,
    positions: Tensor,
    token_types: Tensor,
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
        let sum = self
            .words
            .f_index_select(0, &batch.ids()?)?
            .f_add_(&self.token_types.f_select(0, 0)?)?
            .f_add_(&self.positions.f_index_select(0, &batch.positions()?)?)?;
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

    pub(super) fn forward(&self, x: &Tensor, batch: &Packed) -> Result<Tensor, TchError> {
        let x = self.residual(x, &self.attention_norm, |x| self.attention.forward(x, batch))?;
        self.residual(&x, &self.feed_forward_norm, |x| self.feed_forward.forward(x))
    }

    fn residual(
        &self,
        x: &Tensor,
        norm: &LayerNorm,
        block: impl Fn(&Tensor) -> Result<Tensor, TchError>,
    ) -> Result<Tensor, TchError> {
        match self.architecture {
            Architecture::Bert => norm.forward(&block(x)?.f_add_(x)?),
            Architecture::MegatronBert => block(&norm.forward(x)?)?.f_add_(x),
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
        let context = batch.map_runs(&self.query_key_value.forward(x)?, |run| {
            let (sequences, length, _) = run.size3()?;
            // [3, sequences, heads, length, head width]
            let parts = run.f_reshape([sequences, length, 3, self.heads, -1])?.f_permute([2, 0, 3, 1, 4])?;
            let (query, key, value) = (parts.f_select(0, 0)?, parts.f_select(0, 1)?, parts.f_select(0, 2)?);
            Tensor::f_scaled_dot_product_attention(&query, &key, &value, None::<Tensor>, 0.0, false, None, false)?
                .f_transpose(1, 2)?
                .f_reshape([sequences * length, -1])
        })?;
        self.output.forward(&context)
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
            Activation::Gelu => wide.f_gelu_("none")?,
            Activation::GeluTanh => wide.f_gelu_("tanh")?,
            Activation::Relu => wide.f_relu_()?,
        })
    }
}
