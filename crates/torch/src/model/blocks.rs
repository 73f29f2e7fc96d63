//! Embeddings, attention, feed-forward, and the layer that joins the last two.

use tch::{TchError, Tensor};

use super::attention::attend;
use super::distances::{Distances, Rotary};
use super::parts::{LayerNorm, Linear, Weights};
use super::{Dropout, Packed};
use crate::config::Config;
use crate::error::Result;
use crate::kernels::Activation;
use crate::workers::Shared;

pub(super) struct Embeddings {
    words: Shared,
    token_types: Option<Shared>,
    positions: Option<Shared>,
    padding: Option<usize>,
    pub(super) norm: Option<LayerNorm>,
}

impl Embeddings {
    pub(super) fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        let names = &config.family.tensors;
        let table = |name: &str, rows: usize| weights.at(name).get("weight", &[rows, config.width]);
        let positions = config.modern.is_none().then(|| config.position_rows());
        Ok(Self {
            words: table(names.words, config.vocabulary)?,
            token_types: config.token_types.map(|rows| table("embeddings.token_type_embeddings", rows)).transpose()?,
            positions: positions.map(|rows| table("embeddings.position_embeddings", rows)).transpose()?,
            padding: config.padding,
            norm: names.embedding_norm.map(|name| LayerNorm::load(&weights.at(name), config)).transpose()?,
        })
    }

    pub(super) fn forward(&self, batch: &Packed) -> Result<Tensor, TchError> {
        LayerNorm::apply(self.norm.as_ref(), &self.sum(batch)?)
    }

    /// Before the norm.
    pub(super) fn sum(&self, batch: &Packed) -> Result<Tensor, TchError> {
        let rows = |table: Tensor, indices: Tensor| table.f_index_select(0, &indices.f_to_device(table.device())?);
        let mut sum = rows(self.words.get(), batch.ids()?)?;
        if let Some(token_types) = &self.token_types {
            // A note is a single segment, so every token has type 0.
            sum = sum.f_add_(&token_types.get().f_select(0, 0)?)?;
        }
        if let Some(positions) = &self.positions {
            sum = sum.f_add_(&rows(positions.get(), batch.positions(self.padding)?)?)?;
        }
        Ok(sum)
    }
}

pub(super) struct Layer {
    /// Whether the norms come before their blocks, and not after the residual sums.
    pub(super) norms_first: bool,
    pub(super) attention_norm: Option<LayerNorm>,
    pub(super) attention: Attention,
    pub(super) feed_forward_norm: Option<LayerNorm>,
    pub(super) feed_forward: FeedForward,
}

impl Layer {
    /// `model` holds the tensors of all the layers.
    pub(super) fn load(model: &Weights<'_>, config: &Config, index: usize) -> Result<Self> {
        let names = &config.family.tensors;
        let weights = &model.at(&format!("{}.{index}", names.layer));
        let norm = |name| LayerNorm::load(&weights.at(name), config);
        // That would only repeat the embeddings' norm.
        let is_normalised = index == 0 && names.final_norm.and(names.embedding_norm).is_some();
        Ok(Self {
            norms_first: names.final_norm.is_some(),
            attention: Attention::load(weights, config, Distances::load(model, config, index)?, index)?,
            attention_norm: (!is_normalised).then(|| norm(names.attention_norm)).transpose()?,
            feed_forward: FeedForward::load(weights, config)?,
            feed_forward_norm: Some(norm(names.feed_forward_norm)?),
        })
    }

    pub(super) fn forward(&self, x: &Tensor, batch: &Packed, dropout: &mut Dropout) -> Result<Tensor, TchError> {
        let x = self.residual(x, self.attention_norm.as_ref(), |x| dropout.apply(self.attention.forward(x, batch)?))?;
        self.residual(&x, self.feed_forward_norm.as_ref(), |x| dropout.apply(self.feed_forward.forward(x)?))
    }

    fn residual(
        &self,
        x: &Tensor,
        norm: Option<&LayerNorm>,
        block: impl FnOnce(&Tensor) -> Result<Tensor, TchError>,
    ) -> Result<Tensor, TchError> {
        // In place saves memory traffic, unless autograd would have to keep a copy.
        let add = |mut change: Tensor| if change.requires_grad() { change.f_add(x) } else { change.f_add_(x) };
        if self.norms_first {
            add(block(&LayerNorm::apply(norm, x)?)?)
        } else {
            LayerNorm::apply(norm, &add(block(x)?)?)
        }
    }
}

pub(super) struct Attention {
    pub(super) query_key_value: Linear,
    pub(super) output: Linear,
    pub(super) heads: usize,
    pub(super) rotary: Option<Rotary>,
    pub(super) distances: Option<Distances>,
}

impl Attention {
    fn load(weights: &Weights<'_>, config: &Config, distances: Option<Distances>, layer: usize) -> Result<Self> {
        let (names, has_bias) = (&config.family.tensors, config.modern.is_none_or(|modern| modern.attention_bias));
        let linear = |name, outputs| Linear::load(&weights.at(name), config.width, outputs, has_bias);
        let parts = names.projections.iter().map(|name| linear(name, 3 * config.width / names.projections.len()));
        Ok(Self {
            query_key_value: Linear::fuse(parts.collect::<Result<_>>()?)?,
            output: linear(names.attention_output, config.width)?,
            heads: config.heads,
            rotary: Rotary::of(config, layer),
            distances,
        })
    }

    fn forward(&self, x: &Tensor, batch: &Packed) -> Result<Tensor, TchError> {
        let mut projections = self.query_key_value.forward(x)?;
        if let Some(rotary) = self.rotary {
            projections = rotary.apply(&projections, batch)?;
        }
        self.output.forward(&batch.map_runs(&projections, |run| attend(&run, self.heads, self.distances.as_ref()))?)
    }
}

pub(super) struct FeedForward {
    /// If the block is gated, the second half of its outputs multiply the first, once those are activated.
    pub(super) expand: Linear,
    pub(super) is_gated: bool,
    pub(super) activation: Activation,
    pub(super) contract: Linear,
}

impl FeedForward {
    fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        let (names, has_bias) = (&config.family.tensors, config.modern.is_none_or(|modern| modern.feed_forward_bias));
        let (wide, is_gated) = (config.feed_forward_width, config.modern.is_some());
        Ok(Self {
            expand: Linear::load(&weights.at(names.expand), config.width, wide << u8::from(is_gated), has_bias)?,
            is_gated,
            activation: config.activation,
            contract: Linear::load(&weights.at(names.contract), wide, config.width, has_bias)?,
        })
    }

    fn forward(&self, x: &Tensor) -> Result<Tensor, TchError> {
        let activate = |mut wide: Tensor| match self.activation {
            Activation::Gelu if wide.requires_grad() => wide.f_gelu("none"),
            Activation::Gelu => wide.f_gelu_("none"),
            Activation::GeluTanh => wide.f_gelu("tanh"),
            Activation::Relu => wide.f_relu(),
        };
        let wide = self.expand.forward(x)?;
        self.contract.forward(&if self.is_gated {
            let halves = wide.f_chunk(2, 1)?;
            activate(halves[0].shallow_clone())?.f_mul(&halves[1])?
        } else {
            activate(wide)?
        })
    }
}
