//! Scores explanations of a shift, and predictions under one.
//!
//! - [`benchmark`] induces known shifts and scores what each method says about them.
//! - [`outcome`] has the linear outcome model, prediction metrics, and the reasons for a model's drop.

pub mod benchmark;
pub mod outcome;
