//! The transformer, one struct for each block of the papers, with the tensor names of Hugging Face transformers.
//!
//! - Devlin et al. 2019, *BERT: Pre-training of Deep Bidirectional Transformers for Language Understanding*.
//! - Shoeybi et al. 2019, *Megatron-LM*, which moves the layer norms.
//!
//! Every block maps `[tokens, width]` to the same, on sequences laid end to end with no padding. Only attention needs
//! to know where a sequence ends. There is no dropout.

mod blocks;
mod packed;
mod parts;

use tch::{TchError, Tensor};

use self::blocks::{Embeddings, Layer};
pub(crate) use self::packed::Packed;
use self::parts::{LayerNorm, Weights};
use crate::Precision;
use crate::checkpoint::Checkpoint;
use crate::config::{Architecture, Config};
use crate::error::Result;

pub(crate) struct Model {
    embeddings: Embeddings,
    layers: Vec<Layer>,
    /// Megatron-BERT only.
    final_norm: Option<LayerNorm>,
}

impl Model {
    /// Checks that `load` will find every tensor, without reading any.
    pub(crate) fn check(checkpoint: &Checkpoint, config: &Config) -> Result<()> {
        Self::assemble(&Weights::placeholders(checkpoint), config).map(drop)
    }

    pub(crate) fn load(checkpoint: &Checkpoint, config: &Config, precision: Precision) -> Result<Self> {
        let model = Self::assemble(&Weights::new(checkpoint, precision.kind()), config);
        checkpoint.check_unchanged().and(model)
    }

    fn assemble(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        Ok(Self {
            embeddings: Embeddings::load(&weights.at("embeddings"), config)?,
            layers: (0..config.layers)
                .map(|index| Layer::load(&weights.at(&format!("encoder.layer.{index}")), config))
                .collect::<Result<_>>()?,
            final_norm: (config.architecture == Architecture::MegatronBert)
                .then(|| LayerNorm::load(&weights.at("encoder.ln"), config))
                .transpose()?,
        })
    }

    /// The last hidden state, `[tokens, width]`.
    pub(crate) fn forward(&self, batch: &Packed) -> Result<Tensor, TchError> {
        let embedded = self.embeddings.forward(batch)?;
        let states = self.layers.iter().try_fold(embedded, |states, layer| layer.forward(&states, batch))?;
        match &self.final_norm {
            Some(norm) => norm.forward(&states),
            None => Ok(states),
        }
    }
}
