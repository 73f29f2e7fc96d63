//! An encoder with a head on top, as named weights that training can replace.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use noteshift_core::Progress;
use rayon::prelude::*;
use tch::{Kind, TchError, Tensor};

use super::{Inputs, Tensors};
use crate::Bert;
use crate::config::Config;
use crate::device::Backend;
use crate::error::Result;
use crate::model::{Dropout, Model, Packed};
use crate::tokenizer::Tokenizer;
use crate::windows::{Limits, split_by_size};

/// All of a note's activations are held for its backward pass, so some limit is needed if the caller sets none.
/// A longer window is read whole.
const DEFAULT_MAX_TOKENS: usize = 4096;
/// oneDNN compiles kernels for each number of tokens that it meets, so that number is rounded up to a multiple of this.
const TOKEN_STEP: usize = 32;

/// A clone shares the weights.
#[derive(Clone)]
pub(crate) struct Network {
    pub(crate) config: Config,
    pub(crate) limits: Limits,
    pub(crate) backend: Backend,
    pub(crate) tokenizer: Arc<Tokenizer>,
    /// In `f32`, as they are trained and saved.
    pub(crate) weights: Tensors,
    /// The same on the device, the encoder's in the backend's number type.
    pub(crate) working: Tensors,
}

impl Network {
    /// The encoder, with no head yet.
    pub(crate) fn load(bert: &Bert, progress: &dyn Progress) -> Result<Self> {
        let (plan, tokenizer) = (bert.plan(), bert.tokenizer(progress)?);
        let max_tokens = plan.limits.max_tokens.or(Some(DEFAULT_MAX_TOKENS.max(plan.limits.window)));
        let limits = Limits { max_tokens, ..plan.limits }.with_prefix(tokenizer.prefix_tokens())?;
        let weights = RefCell::new(Tensors::default());
        let read = Model::visit(&plan.config, 0..plan.config.levels(), &|name, shape| {
            weights.borrow_mut().insert(name, plan.checkpoint.read(name, shape, Kind::Float)?);
            Ok(())
        });
        plan.checkpoint.check_unchanged().and(read)?;
        let empty = Self {
            config: plan.config,
            limits,
            backend: plan.backend,
            tokenizer: Arc::new(tokenizer),
            weights: Tensors::default(),
            working: Tensors::default(),
        };
        empty.with(&weights.into_inner())
    }

    /// The network with these `f32` weights added or replaced.
    pub(crate) fn with(&self, weights: &Tensors) -> Result<Self> {
        let working = weights.map(|name, tensor| self.working_copy(name, &tensor))?;
        Ok(Self { weights: self.weights.with(weights), working: self.working.with(&working), ..self.clone() })
    }

    pub(super) fn working_copy(&self, name: &str, weight: &Tensor) -> Result<Tensor, TchError> {
        if is_added(name) { self.backend.exact() } else { self.backend }.adopt(weight)
    }

    pub(super) fn first_trained(&self, layers: usize) -> usize {
        self.config.levels().saturating_sub(layers)
    }

    /// A copy, on the device, of the weights of the head and the last `layers`.
    pub(super) fn trained_part(&self, layers: usize) -> Result<Tensors> {
        let part = RefCell::new(self.weights.iter().filter(|(name, _)| is_added(name)).collect::<Tensors>());
        Model::visit(&self.config, self.first_trained(layers)..self.config.levels(), &|name, _| {
            part.borrow_mut().insert(name, self.weights.get(name)?);
            Ok(())
        })?;
        part.into_inner().map(|_, tensor| self.backend.exact().adopt(&tensor)?.f_detach_copy())
    }

    /// About how many tokens a thread takes at once: on a CPU, few enough for its caches.
    pub(super) fn shard_tokens(&self) -> usize {
        if self.backend.device == tch::Device::Cpu { 1024 } else { 16384 }
    }

    /// Shows `map` each of `rows`, and the last states of the tokens that a head sees: `[tokens, width]` in `f32`.
    pub(crate) fn map<T: Send>(
        &self,
        inputs: &Inputs,
        rows: &[usize],
        progress: &dyn Progress,
        map: impl Fn(usize, &Tensor) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.map_up_to(self.config.levels(), inputs, rows, progress, |row, states| {
            map(row, &shown(inputs, row, &states)?)
        })
    }

    /// Shows `map` each of `rows`, and the states of all its tokens below `level`.
    pub(super) fn map_up_to<T: Send>(
        &self,
        level: usize,
        inputs: &Inputs,
        rows: &[usize],
        progress: &dyn Progress,
        map: impl Fn(usize, Tensor) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let shards: Vec<_> = split_by_size(rows, self.shard_tokens(), |&row| inputs.tokens(&[row])).collect();
        let results = shards.par_iter().with_max_len(1).map(|rows| {
            crate::Error::check_cancelled(progress)?;
            let states = Shard::new(self, inputs, rows)?.through(inputs.level..level, &mut Dropout::Off)?.notes()?;
            progress.advance(rows.len() as u64);
            rows.iter().zip(states).map(|(&row, states)| map(row, states)).collect()
        });
        Ok(results.collect::<Result<Vec<Vec<T>>>>()?.into_iter().flatten().collect())
    }
}

/// Whether a weight was put on top of the encoder: the head's, or that of a neck, a layer between the two.
fn is_added(name: &str) -> bool {
    name.starts_with("head.") || name.starts_with("neck.")
}

/// The rows of a note's states that a head sees, in `f32`.
pub(super) fn shown(inputs: &Inputs, row: usize, states: &Tensor) -> Result<Tensor, TchError> {
    let places: Vec<i64> = inputs.notes[row].shown.iter().map(|&place| i64::from(place)).collect();
    states.f_index_select(0, &Tensor::f_from_slice(&places)?.f_to_device(states.device())?)?.f_to_kind(Kind::Float)
}

/// A few notes on their way up a network, packed for one thread.
pub(super) struct Shard<'a> {
    network: &'a Network,
    packed: Packed,
    /// The tokens of each note, and then of the filler.
    sizes: Vec<i64>,
    pub(super) states: Tensor,
}

impl<'a> Shard<'a> {
    pub(super) fn new(network: &'a Network, inputs: &Inputs, rows: &[usize]) -> Result<Self> {
        let mut packed = Packed::default();
        for window in rows.iter().flat_map(|&row| inputs.notes[row].ids.chunks(network.limits.window)) {
            packed.push(window.iter().copied());
        }
        let filler = packed.round_up(TOKEN_STEP) as i64;
        let sizes = rows.iter().map(|&row| inputs.tokens(&[row]) as i64).chain([filler]).collect();
        let mut states = Tensor::new();
        if inputs.level > 0 {
            let zeros =
                Tensor::f_zeros([filler, network.config.width as i64], (network.backend.kind, tch::Device::Cpu))?;
            let parts: Vec<_> = rows.iter().map(|&row| inputs.states[row].get()).chain([zeros]).collect();
            states = network.backend.adopt(&Tensor::f_cat(&parts, 0)?)?;
        }
        Ok(Self { network, packed, sizes, states })
    }

    pub(super) fn through(self, levels: Range<usize>, dropout: &mut Dropout) -> Result<Self> {
        let model = Model::assemble(&self.network.config, levels, &|name, _| self.network.working.get(name))?;
        Ok(Self { states: model.forward(self.states, &self.packed, dropout)?, ..self })
    }

    /// Each note's states, and then the filler's.
    pub(super) fn notes(self) -> Result<Vec<Tensor>, TchError> {
        self.states.f_split_with_sizes(self.sizes, 0)
    }
}
