//! The layers that hold weights, and where they get them.

use tch::{Kind, TchError, Tensor};

use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::error::Result;
use crate::precision::cpu_has_bf16;

/// The tensors of a checkpoint whose names share a prefix.
pub(super) struct Weights<'a> {
    checkpoint: &'a Checkpoint,
    prefix: String,
    /// The type to convert to. With none, tensors are checked and not read.
    kind: Option<Kind>,
}

impl<'a> Weights<'a> {
    pub(super) fn new(checkpoint: &'a Checkpoint, kind: Kind) -> Self {
        Self { checkpoint, prefix: String::new(), kind: Some(kind) }
    }

    /// Hands out empty tensors, so that the code that loads a model also checks one.
    pub(super) fn placeholders(checkpoint: &'a Checkpoint) -> Self {
        Self { checkpoint, prefix: String::new(), kind: None }
    }

    pub(super) fn at(&self, name: &str) -> Self {
        Self { prefix: format!("{}{name}.", self.prefix), ..*self }
    }

    pub(super) fn get(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let name = format!("{}{name}", self.prefix);
        Ok(match self.kind {
            Some(kind) => self.checkpoint.read(&name, shape)?.f_to_kind(kind)?,
            None => self.checkpoint.check(&name, shape).map(|()| Tensor::f_from_slice::<f32>(&[]))??,
        })
    }
}

pub(super) struct Linear {
    /// `[outputs, inputs]`.
    weight: Tensor,
    bias: Tensor,
    onednn: bool,
}

impl Linear {
    pub(super) fn load(weights: &Weights<'_>, inputs: usize, outputs: usize) -> Result<Self> {
        // oneDNN refuses bf16 on a CPU without instructions for it.
        let onednn = tch::utils::has_mkldnn() && (weights.kind == Some(Kind::Float) || cpu_has_bf16());
        Ok(Self { weight: weights.get("weight", &[outputs, inputs])?, bias: weights.get("bias", &[outputs])?, onednn })
    }

    /// One layer that gives the outputs of three side by side.
    pub(super) fn fuse([a, b, c]: [Self; 3]) -> Result<Self> {
        Ok(Self {
            weight: Tensor::f_cat(&[a.weight, b.weight, c.weight], 0)?,
            bias: Tensor::f_cat(&[a.bias, b.bias, c.bias], 0)?,
            onednn: a.onednn,
        })
    }

    pub(super) fn forward(&self, x: &Tensor) -> Result<Tensor, TchError> {
        if !self.onednn {
            return x.f_linear(&self.weight, Some(&self.bias));
        }
        // `linear` goes to MKL. The same product as a 1×1 convolution on a channels-last view goes to oneDNN.
        let (tokens, inputs) = x.size2()?;
        x.f_reshape([1, tokens, 1, inputs])?
            .f_permute([0, 3, 1, 2])?
            .f_mkldnn_convolution(
                &self.weight.f_view([-1, inputs, 1, 1])?,
                Some(&self.bias),
                [0, 0],
                [1, 1],
                [1, 1],
                1,
            )?
            .f_permute([0, 2, 3, 1])?
            .f_reshape([tokens, -1])
    }
}

pub(super) struct LayerNorm {
    weight: Tensor,
    bias: Tensor,
    epsilon: f64,
}

impl LayerNorm {
    pub(super) fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        let shape = [config.width];
        Ok(Self { weight: weights.get("weight", &shape)?, bias: weights.get("bias", &shape)?, epsilon: config.epsilon })
    }

    pub(super) fn forward(&self, x: &Tensor) -> Result<Tensor, TchError> {
        x.f_layer_norm(self.weight.size(), Some(&self.weight), Some(&self.bias), self.epsilon, false)
    }
}
