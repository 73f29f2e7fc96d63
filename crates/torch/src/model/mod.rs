//! The transformer, one struct for each block of the papers, with the tensor names of Hugging Face transformers.
//!
//! The families differ in where they normalise, in how they tell positions, and in whether the feed-forward block has a
//! gate. `config` says which does what.
//!
//! Every block maps `[tokens, width]` to the same, on sequences laid end to end with no padding. Only attention needs
//! to know where a sequence ends.
//!
//! A model is a stack of *levels*: the embeddings are level 0, and each layer is one more. Training builds the frozen
//! levels and the trained ones apart. Encoding on a CPU packs them for our own kernels.

#[cfg(test)]
mod against_libtorch;
mod attention;
mod blocks;
mod distances;
mod dropout;
mod engine;
mod fused;
mod packed;
mod parts;

use std::ops::Range;

use tch::{Kind, TchError, Tensor};

use self::blocks::{Embeddings, Layer};
use self::distances::BUCKET_TABLE;
pub(crate) use self::dropout::Dropout;
pub(crate) use self::engine::Engine;
pub(crate) use self::packed::Packed;
pub(crate) use self::parts::numbers;
use self::parts::{LayerNorm, Lookup, Weights};
use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::error::Result;

/// Consecutive levels of a transformer.
pub(crate) struct Model {
    embeddings: Option<Embeddings>,
    layers: Vec<Layer>,
    /// It belongs to the last level.
    final_norm: Option<LayerNorm>,
}

impl Model {
    /// Checks that every tensor is there, without reading any.
    pub(crate) fn check(checkpoint: &Checkpoint, config: &Config) -> Result<()> {
        Self::visit(config, 0..config.levels(), &|name, shape| checkpoint.check(name, shape))
    }

    /// Shows `visitor` the name and shape of each tensor of these levels.
    pub(crate) fn visit(
        config: &Config,
        levels: Range<usize>,
        visitor: &dyn Fn(&str, &[usize]) -> Result<()>,
    ) -> Result<()> {
        let has_embeddings = levels.contains(&0);
        let placeholder = |name: &str, shape: &[usize]| {
            // Every layer reads this table, so it can train only with them all.
            if has_embeddings || name != BUCKET_TABLE {
                visitor(name, shape)?;
            }
            // The right rows, and no numbers.
            Ok(Tensor::f_empty([shape[0] as i64, 0], (Kind::Float, tch::Device::Cpu))?)
        };
        Self::assemble(config, levels, &placeholder).map(drop)
    }

    pub(crate) fn assemble(config: &Config, levels: Range<usize>, lookup: Lookup<'_>) -> Result<Self> {
        let weights = Weights::new(lookup);
        let final_norm = config.family.tensors.final_norm.filter(|_| levels.contains(&config.layers));
        Ok(Self {
            embeddings: levels.contains(&0).then(|| Embeddings::load(&weights, config)).transpose()?,
            layers: (levels.start.max(1)..levels.end)
                .map(|level| Layer::load(&weights, config, level - 1))
                .collect::<Result<_>>()?,
            final_norm: final_norm.map(|name| LayerNorm::load(&weights.at(name), config)).transpose()?,
        })
    }

    /// The states after these levels, `[tokens, width]`, from those `below` them. Level 0 ignores `below`.
    pub(crate) fn forward(&self, below: Tensor, batch: &Packed, dropout: &mut Dropout) -> Result<Tensor, TchError> {
        let states = match &self.embeddings {
            Some(embeddings) => dropout.apply(embeddings.forward(batch)?)?,
            None => below,
        };
        let states = self.layers.iter().try_fold(states, |states, layer| layer.forward(&states, batch, dropout))?;
        LayerNorm::apply(self.final_norm.as_ref(), &states)
    }
}
