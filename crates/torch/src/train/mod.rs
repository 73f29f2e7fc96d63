//! The training that the rationale selector and the classifiers share.
//!
//! A [`Network`] is an encoder and a head. [`Inputs`] are notes as far as its frozen levels take them. A [`Run`] trains
//! the rest towards an [`Objective`].

#[cfg(test)]
mod against_pytorch;
mod gradient;
mod inputs;
mod network;
mod optimizer;
mod recipe;
mod resume;
mod run;
mod targets;
mod tensors;

pub(crate) use self::inputs::Inputs;
pub(crate) use self::network::Network;
pub(crate) use self::optimizer::AdamW;
pub use self::recipe::Recipe;
pub(crate) use self::resume::StateFile;
pub(crate) use self::run::{Best, Objective, Run};
pub(crate) use self::targets::Targets;
pub(crate) use self::tensors::Tensors;
