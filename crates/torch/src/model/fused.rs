//! The same layers in our own kernels, for encoding on a CPU.

use std::sync::{Mutex, PoisonError};

use noteshift_core::Progress;
use tch::{TchError, Tensor};

use super::blocks::{self, Embeddings};
use super::distances::Rotary;
use super::parts::{LayerNorm, numbers, to_tensor};
use super::{Model, Packed};
use crate::error::{Error, Result};
use crate::kernels::{Activation, Attention, Biases, Finish, Form, Kernels, Linear, Norm, Rotation, States};

/// A whole transformer, with its weights packed once.
pub(crate) struct Fused {
    kernels: Kernels,
    levels: Vec<Level>,
    /// As many as have been in use at once.
    spare: Mutex<Vec<Workspace>>,
}

/// A level is packed as soon as it is read, so that no second copy of the whole model is held.
pub(super) struct Level {
    embeddings: Option<Embeddings>,
    embedding_norm: Option<Norm>,
    layers: Vec<Layer>,
    final_norm: Option<Norm>,
}

impl Level {
    pub(super) fn new(kernels: Kernels, level: Model) -> Result<Self, TchError> {
        Ok(Self {
            layers: level.layers.iter().map(|layer| Layer::new(kernels, layer)).collect::<Result<_, _>>()?,
            final_norm: LayerNorm::for_kernel(level.final_norm.as_ref())?,
            embedding_norm: LayerNorm::for_kernel(level.embeddings.as_ref().and_then(|own| own.norm.as_ref()))?,
            embeddings: level.embeddings,
        })
    }
}

impl Fused {
    pub(super) fn new(kernels: Kernels, levels: Vec<Level>) -> Self {
        Self { kernels, levels, spare: Mutex::default() }
    }

    /// The last states, `[tokens, width]` in `f32`.
    pub(super) fn forward(&self, batch: &Packed, progress: &dyn Progress) -> Result<Tensor> {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut space = spare().pop().unwrap_or_else(|| [self.kernels; 4].map(States::new));
        for Level { embeddings, embedding_norm, layers, final_norm } in &self.levels {
            Error::check_cancelled(progress)?;
            if let Some(embeddings) = embeddings {
                let embedded = embeddings.sum(batch)?;
                space[0].set_rows(&numbers(&embedded)?, embedded.size2()?.1 as usize);
                embedding_norm.iter().for_each(|norm| norm.apply(&mut space[0]));
            }
            layers.iter().try_for_each(|layer| layer.forward(self.kernels, batch, &mut space))?;
            final_norm.iter().for_each(|norm| norm.apply(&mut space[0]));
        }
        let states = to_tensor(&space[0])?;
        spare().push(space);
        Ok(states)
    }
}

/// The states, and three places for what lies between one layer's and the next's.
type Workspace = [States; 4];

struct Layer {
    norms_first: bool,
    attention_norm: Option<Norm>,
    query_key_value: Linear,
    heads: usize,
    rotary: Option<Rotary>,
    biases: Option<Biases>,
    attention_output: Linear,
    feed_forward_norm: Option<Norm>,
    expand: Linear,
    activation: Activation,
    gate: Option<Linear>,
    contract: Linear,
}

impl Layer {
    fn new(kernels: Kernels, layer: &blocks::Layer) -> Result<Self, TchError> {
        let blocks::Layer { attention, feed_forward, .. } = layer;
        let halves = 1 + i64::from(feed_forward.is_gated);
        Ok(Self {
            norms_first: layer.norms_first,
            attention_norm: LayerNorm::for_kernel(layer.attention_norm.as_ref())?,
            query_key_value: attention.query_key_value.for_kernel(kernels, 0, 1)?,
            heads: attention.heads,
            rotary: attention.rotary,
            biases: attention.distances.as_ref().map(|distances| distances.for_kernel(attention.heads)).transpose()?,
            attention_output: attention.output.for_kernel(kernels, 0, 1)?,
            feed_forward_norm: LayerNorm::for_kernel(layer.feed_forward_norm.as_ref())?,
            expand: feed_forward.expand.for_kernel(kernels, 0, halves)?,
            activation: feed_forward.activation,
            gate: feed_forward.is_gated.then(|| feed_forward.expand.for_kernel(kernels, 1, halves)).transpose()?,
            contract: feed_forward.contract.for_kernel(kernels, 0, 1)?,
        })
    }

    fn forward(&self, kernels: Kernels, batch: &Packed, space: &mut Workspace) -> Result<(), TchError> {
        let [states, narrow, wide, gates] = space;
        let (lengths, biases) = (&batch.lengths(), self.biases.as_ref());

        let inputs = self.before(&self.attention_norm, states, narrow);
        if let Some(rotary) = self.rotary {
            self.query_key_value.apply(inputs, wide, Finish::Set, Form::Numbers);
            Rotation::new(kernels, &numbers(&rotary.turns(batch, tch::Device::Cpu)?)?, rotary.head_width).apply(wide);
            wide.pack();
        } else {
            self.query_key_value.apply(inputs, wide, Finish::Set, Form::Words);
        }
        Attention { projections: wide, lengths, heads: self.heads, biases }.fill(narrow);
        self.attention_output.apply(narrow, states, Finish::Add, Form::Numbers);
        self.after(&self.attention_norm, states);

        let inputs = self.before(&self.feed_forward_norm, states, narrow);
        if let Some(gate) = &self.gate {
            self.expand.apply(inputs, wide, Finish::Activate(self.activation), Form::Numbers);
            gate.apply(inputs, gates, Finish::Set, Form::Numbers);
            wide.multiply(gates);
            wide.pack();
        } else {
            self.expand.apply(inputs, wide, Finish::Activate(self.activation), Form::Words);
        }
        self.contract.apply(wide, states, Finish::Add, Form::Numbers);
        self.after(&self.feed_forward_norm, states);
        Ok(())
    }

    /// A block's inputs.
    fn before<'a>(&self, norm: &Option<Norm>, states: &'a States, copy: &'a mut States) -> &'a States {
        let Some(norm) = norm.as_ref().filter(|_| self.norms_first) else { return states };
        copy.set(states);
        norm.apply(copy);
        copy
    }

    fn after(&self, norm: &Option<Norm>, states: &mut States) {
        norm.iter().filter(|_| !self.norms_first).for_each(|norm| norm.apply(states));
    }
}
