//! Compares two sets of notes, and follows one through time: read → encode → detect → find → select → explain.
//!
//! [`Pipeline::explain`] does it all. Its steps are public, so a workflow of your own can take any of them, as
//! [`trend`] does:
//!
//! ```
//! use noteshift::{Pipeline, Sides, Verdict};
//!
//! let (a, b) = noteshift::synth::demo(0);
//! let pipeline = Pipeline::builder().build()?;
//! let sides = Sides::new(&a, &b);
//! let pool = pipeline.prepare(&sides)?;
//!
//! // The notes are encoded once, and any part of them can be compared.
//! let long_notes = pool.filter(|row| pool.notes()[row].body().bytes() > 200)?;
//! assert_eq!(pipeline.compare(&long_notes)?.verdict, Verdict::Shifted);
//! # Ok::<(), noteshift::Error>(())
//! ```

mod builder;
mod columns;
mod detectors;
mod encoder_spec;
mod explain;
mod method;
mod pipeline;
mod prepare;
mod represent;
mod selector_kind;
mod shift;
pub mod trend;

pub use builder::PipelineBuilder;
pub use columns::{Split, strata_of};
pub use encoder_spec::{EncoderSpec, ServerSpec};
pub use pipeline::Pipeline;
pub use prepare::Sides;
pub use selector_kind::SelectorKind;
pub use shift::Shift;
