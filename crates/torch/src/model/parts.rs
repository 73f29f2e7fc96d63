//! The layers that hold weights, and where they get them.

use tch::{Kind, TchError, Tensor};

use crate::config::Config;
use crate::device::cpu_has_bf16;
use crate::error::Result;
use crate::workers::Shared;

/// Gives the tensor of a name, which should have the given shape.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str, &[usize]) -> Result<Tensor>;

/// The tensors whose names share a prefix.
pub(super) struct Weights<'a> {
    lookup: Lookup<'a>,
    prefix: String,
}

impl<'a> Weights<'a> {
    pub(super) fn new(lookup: Lookup<'a>) -> Self {
        Self { lookup, prefix: String::new() }
    }

    pub(super) fn at(&self, name: &str) -> Self {
        Self { prefix: format!("{}{name}.", self.prefix), ..*self }
    }

    pub(super) fn get(&self, name: &str, shape: &[usize]) -> Result<Shared> {
        (self.lookup)(&format!("{}{name}", self.prefix), shape).map(Shared::new)
    }
}

pub(super) struct Linear {
    /// `[outputs, inputs]`.
    weight: Shared,
    bias: Shared,
    onednn: bool,
}

impl Linear {
    pub(super) fn load(weights: &Weights<'_>, inputs: usize, outputs: usize) -> Result<Self> {
        let weight = weights.get("weight", &[outputs, inputs])?;
        // oneDNN refuses bf16 on a CPU without instructions for it.
        let onednn = tch::utils::has_mkldnn()
            && weight.get().device() == tch::Device::Cpu
            && (weight.get().f_kind()? == Kind::Float || cpu_has_bf16());
        Ok(Self { weight, bias: weights.get("bias", &[outputs])?, onednn })
    }

    /// One layer that gives the outputs of three side by side.
    pub(super) fn fuse([a, b, c]: [Self; 3]) -> Result<Self> {
        Ok(Self {
            weight: Shared::new(Tensor::f_cat(&[a.weight.get(), b.weight.get(), c.weight.get()], 0)?),
            bias: Shared::new(Tensor::f_cat(&[a.bias.get(), b.bias.get(), c.bias.get()], 0)?),
            onednn: a.onednn,
        })
    }

    pub(super) fn forward(&self, x: &Tensor) -> Result<Tensor, TchError> {
        let (weight, bias) = (self.weight.get(), self.bias.get());
        if !self.onednn {
            return x.f_linear(&weight, Some(&bias));
        }
        // `linear` goes to MKL. The same product as a 1×1 convolution on a channels-last view goes to oneDNN.
        let (tokens, inputs) = x.size2()?;
        // On one thread, libtorch gives the backward pass to oneDNN only for a batch of at least 16 images.
        let images = if weight.requires_grad() && tokens % 16 == 0 { 16 } else { 1 };
        x.f_reshape([images, tokens / images, 1, inputs])?
            .f_permute([0, 3, 1, 2])?
            .f_mkldnn_convolution(&weight.f_view([-1, inputs, 1, 1])?, Some(&bias), [0, 0], [1, 1], [1, 1], 1)?
            .f_permute([0, 2, 3, 1])?
            .f_reshape([tokens, -1])
    }
}

pub(super) struct LayerNorm {
    weight: Shared,
    bias: Shared,
    epsilon: f64,
}

impl LayerNorm {
    pub(super) fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        let shape = [config.width];
        Ok(Self { weight: weights.get("weight", &shape)?, bias: weights.get("bias", &shape)?, epsilon: config.epsilon })
    }

    pub(super) fn forward(&self, x: &Tensor) -> Result<Tensor, TchError> {
        let (weight, bias) = (self.weight.get(), self.bias.get());
        x.f_layer_norm(weight.size(), Some(&weight), Some(&bias), self.epsilon, false)
    }
}
