//! A whole model, loaded to encode by the quickest route for its device.

use noteshift_core::Progress;
use rayon::prelude::*;
use tch::{Kind, Tensor};

use super::fused::{Fused, Level};
use super::{Dropout, Model, Packed};
use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::device::Backend;
use crate::error::{Error, Result};
use crate::kernels::Kernels;

pub(crate) enum Engine {
    Fused(Fused),
    /// A model for each level.
    Libtorch(Vec<Model>),
}

impl Engine {
    pub(crate) fn load(checkpoint: &Checkpoint, config: &Config, backend: Backend) -> Result<Self> {
        // Our kernels are very slow unoptimised.
        let is_fit = backend.device == tch::Device::Cpu && !cfg!(debug_assertions);
        let kernels = Kernels::fastest(backend.kind == Kind::BFloat16)
            .filter(|kernels| is_fit && kernels.fit_heads_of(config.width / config.heads));
        Self::load_for(kernels, checkpoint, config, backend)
    }

    /// Loads the levels side by side.
    pub(super) fn load_for(
        kernels: Option<Kernels>,
        checkpoint: &Checkpoint,
        config: &Config,
        backend: Backend,
    ) -> Result<Self> {
        let read = |name: &str, shape: &[usize]| Ok(backend.adopt(&checkpoint.read(name, shape, backend.kind)?)?);
        let levels = (0..config.levels()).into_par_iter().map(|level| Model::assemble(config, level..level + 1, &read));
        let engine = match kernels {
            Some(kernels) => levels
                .map(|level| Ok(Level::new(kernels, level?)?))
                .collect::<Result<_>>()
                .map(|levels| Self::Fused(Fused::new(kernels, levels))),
            None => levels.collect::<Result<_>>().map(Self::Libtorch),
        };
        checkpoint.check_unchanged().and(engine)
    }

    /// Enough tokens to keep the products busy. Few share out more evenly, but libtorch repacks weights for each batch.
    pub(crate) fn batch_tokens(&self) -> usize {
        match self {
            Self::Fused(_) => 512,
            Self::Libtorch(_) => 2048,
        }
    }

    /// The last states, `[tokens, width]`. A long window takes seconds, so it can be cancelled between levels.
    pub(crate) fn forward(&self, batch: &Packed, progress: &dyn Progress) -> Result<Tensor> {
        let _no_grad = tch::no_grad_guard();
        match self {
            Self::Fused(model) => model.forward(batch, progress),
            Self::Libtorch(levels) => levels.iter().try_fold(Tensor::new(), |states, level| {
                Error::check_cancelled(progress)?;
                Ok(level.forward(states, batch, &mut Dropout::Off)?)
            }),
        }
    }
}
