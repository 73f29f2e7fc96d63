//! The crate through its public API. The scripts in scripts/reference made the tiny checkpoints and their vectors.

mod calls;
mod classifier;
mod families;
mod hub;
mod identity;
mod loading;
mod planted;
mod rationale;
mod reference;
mod resuming;
mod saving;
mod stages;
mod support;
