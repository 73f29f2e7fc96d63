//! The layers that hold weights, and where they get them.

use tch::{Kind, TchError, Tensor};

use crate::config::Config;
use crate::device::cpu_has_bf16;
use crate::error::Result;
use crate::kernels::{self, Kernels, Norm, States};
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
    bias: Option<Shared>,
    onednn: bool,
}

impl Linear {
    pub(super) fn load(weights: &Weights<'_>, inputs: usize, outputs: usize, has_bias: bool) -> Result<Self> {
        let weight = weights.get("weight", &[outputs, inputs])?;
        // oneDNN refuses bf16 on a CPU without instructions for it.
        let onednn = tch::utils::has_mkldnn()
            && weight.get().device() == tch::Device::Cpu
            && (weight.get().f_kind()? == Kind::Float || cpu_has_bf16());
        Ok(Self { weight, bias: has_bias.then(|| weights.get("bias", &[outputs])).transpose()?, onednn })
    }

    /// One layer that gives the outputs of several side by side.
    pub(super) fn fuse(parts: Vec<Self>) -> Result<Self> {
        let parts = match <[Self; 1]>::try_from(parts) {
            Ok([only]) => return Ok(only),
            Err(parts) => parts,
        };
        let join = |tensors: Vec<Tensor>| Tensor::f_cat(&tensors, 0).map(Shared::new);
        let biases: Option<_> = parts.iter().map(|part| part.bias.as_ref().map(Shared::get)).collect();
        Ok(Self {
            weight: join(parts.iter().map(|part| part.weight.get()).collect())?,
            bias: biases.map(join).transpose()?,
            onednn: parts.iter().all(|part| part.onednn),
        })
    }

    /// One of so many equal `parts` of its outputs.
    pub(super) fn for_kernel(&self, kernels: Kernels, part: i64, parts: i64) -> Result<kernels::Linear, TchError> {
        let outputs = self.weight.get().size2()?.0 / parts;
        let of = |tensor: &Shared| numbers(&tensor.get().f_narrow(0, part * outputs, outputs)?);
        let bias = self.bias.as_ref().map_or_else(|| Ok(vec![0.0; outputs as usize]), of)?;
        Ok(kernels::Linear::new(kernels, &of(&self.weight)?, bias))
    }

    pub(super) fn forward(&self, x: &Tensor) -> Result<Tensor, TchError> {
        let (weight, bias) = (self.weight.get(), self.bias.as_ref().map(Shared::get));
        if !self.onednn {
            return x.f_linear(&weight, bias);
        }
        // `linear` goes to MKL. The same product as a 1×1 convolution on a channels-last view goes to oneDNN.
        let (tokens, inputs) = x.size2()?;
        // On one thread, libtorch gives the backward pass to oneDNN only for a batch of at least 16 images.
        let images = if weight.requires_grad() && tokens % 16 == 0 { 16 } else { 1 };
        x.f_reshape([images, tokens / images, 1, inputs])?
            .f_permute([0, 3, 1, 2])?
            .f_mkldnn_convolution(&weight.f_view([-1, inputs, 1, 1])?, bias, [0, 0], [1, 1], [1, 1], 1)?
            .f_permute([0, 2, 3, 1])?
            .f_reshape([tokens, -1])
    }
}

pub(super) struct LayerNorm {
    weight: Shared,
    bias: Option<Shared>,
    epsilon: f64,
}

impl LayerNorm {
    pub(super) fn load(weights: &Weights<'_>, config: &Config) -> Result<Self> {
        let (shape, has_bias) = ([config.width], config.modern.is_none_or(|modern| modern.norm_bias));
        let weight = weights.get("weight", &shape)?;
        Ok(Self { weight, bias: has_bias.then(|| weights.get("bias", &shape)).transpose()?, epsilon: config.epsilon })
    }

    /// `x` normalised, or as it is if there is no norm.
    pub(super) fn apply(norm: Option<&Self>, x: &Tensor) -> Result<Tensor, TchError> {
        let Some(Self { weight, bias, epsilon }) = norm else { return Ok(x.shallow_clone()) };
        x.f_layer_norm(weight.get().size(), Some(weight.get()), bias.as_ref().map(Shared::get), *epsilon, false)
    }

    pub(super) fn for_kernel(norm: Option<&Self>) -> Result<Option<Norm>, TchError> {
        let Some(Self { weight, bias, epsilon }) = norm else { return Ok(None) };
        let weight = numbers(&weight.get())?;
        let bias = bias.as_ref().map_or_else(|| Ok(vec![0.0; weight.len()]), |bias| numbers(&bias.get()))?;
        Ok(Some(Norm { weight, bias, epsilon: *epsilon as f32 }))
    }
}

/// A tensor's numbers, row by row.
pub(crate) fn numbers(tensor: &Tensor) -> Result<Vec<f32>, TchError> {
    tensor.f_to_device(tch::Device::Cpu)?.f_contiguous()?.f_view(-1)?.try_into()
}

/// `[tokens, width]`.
pub(super) fn to_tensor(states: &States) -> Result<Tensor, TchError> {
    let (rows, width) = states.rows();
    Tensor::f_from_slice(&rows)?.f_view([-1, width as i64])
}
