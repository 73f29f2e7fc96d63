//! The crate through its public API. scripts/reference/encoders.py made the tiny checkpoints and their vectors.

mod calls;
mod classifier;
mod hub;
mod identity;
mod loading;
mod planted;
mod rationale;
mod reference;
mod resuming;
mod saving;
mod support;
