//! The transformer, one struct for each block of the papers, with the tensor names of Hugging Face transformers.
//!
//! - Devlin et al. 2019, *BERT: Pre-training of Deep Bidirectional Transformers for Language Understanding*.
//! - Shoeybi et al. 2019, *Megatron-LM*, which moves the layer norms.
//!
//! Every block maps `[tokens, width]` to the same, on sequences laid end to end with no padding. Only attention needs
//! to know where a sequence ends.
//!
//! A model is a stack of *levels*: the embeddings are level 0, and each layer is one more. Training builds the frozen
//! levels and the trained ones apart, from the same blocks that encoding uses.

mod attention;
mod blocks;
mod dropout;
mod packed;
mod parts;

use std::ops::Range;

use rayon::prelude::*;
use tch::{TchError, Tensor};

use self::blocks::{Embeddings, Layer};
pub(crate) use self::dropout::Dropout;
pub(crate) use self::packed::Packed;
use self::parts::{LayerNorm, Lookup, Weights};
use crate::checkpoint::Checkpoint;
use crate::config::{Architecture, Config};
use crate::device::Backend;
use crate::error::Result;

/// Consecutive levels of a transformer.
pub(crate) struct Model {
    embeddings: Option<Embeddings>,
    layers: Vec<Layer>,
    /// Megatron-BERT only. It belongs to the last level.
    final_norm: Option<LayerNorm>,
}

impl Model {
    /// Checks that `load` will find every tensor, without reading any.
    pub(crate) fn check(checkpoint: &Checkpoint, config: &Config) -> Result<()> {
        Self::visit(config, 0..config.levels(), &|name, shape| checkpoint.check(name, shape))
    }

    /// Shows `visitor` the name and shape of each tensor of these levels.
    pub(crate) fn visit(
        config: &Config,
        levels: Range<usize>,
        visitor: &dyn Fn(&str, &[usize]) -> Result<()>,
    ) -> Result<()> {
        let placeholder =
            |name: &str, shape: &[usize]| Ok(visitor(name, shape).map(|()| Tensor::f_from_slice::<f32>(&[]))??);
        Self::assemble(config, levels, &placeholder).map(drop)
    }

    /// Loads the levels side by side.
    pub(crate) fn load(checkpoint: &Checkpoint, config: &Config, backend: Backend) -> Result<Self> {
        let read = |name: &str, shape: &[usize]| Ok(backend.adopt(&checkpoint.read(name, shape, backend.kind)?)?);
        let level = |level: usize| Self::assemble(config, level..level + 1, &read);
        let levels: Result<Vec<Self>> = (0..config.levels()).into_par_iter().map(level).collect();
        checkpoint.check_unchanged()?;
        let mut model = Self { embeddings: None, layers: Vec::new(), final_norm: None };
        for level in levels? {
            model.embeddings = model.embeddings.or(level.embeddings);
            model.layers.extend(level.layers);
            model.final_norm = level.final_norm;
        }
        Ok(model)
    }

    pub(crate) fn assemble(config: &Config, levels: Range<usize>, lookup: Lookup<'_>) -> Result<Self> {
        let weights = Weights::new(lookup);
        Ok(Self {
            embeddings: levels.contains(&0).then(|| Embeddings::load(&weights.at("embeddings"), config)).transpose()?,
            layers: (levels.start.max(1)..levels.end)
                .map(|level| Layer::load(&weights.at(&format!("encoder.layer.{}", level - 1)), config))
                .collect::<Result<_>>()?,
            final_norm: (config.architecture == Architecture::MegatronBert && levels.contains(&config.layers))
                .then(|| LayerNorm::load(&weights.at("encoder.ln"), config))
                .transpose()?,
        })
    }

    /// The states after these levels, `[tokens, width]`, from those `below` them. Level 0 ignores `below`.
    pub(crate) fn forward(&self, below: Tensor, batch: &Packed, dropout: &mut Dropout) -> Result<Tensor, TchError> {
        let states = match &self.embeddings {
            Some(embeddings) => dropout.apply(embeddings.forward(batch)?)?,
            None => below,
        };
        let states = self.layers.iter().try_fold(states, |states, layer| layer.forward(&states, batch, dropout))?;
        match &self.final_norm {
            Some(norm) => norm.forward(&states),
            None => Ok(states),
        }
    }
}
