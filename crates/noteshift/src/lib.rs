//! Tells whether two sets of clinical notes differ, which notes show it, and how.
//!
//! [`Pipeline`] does the main job:
//!
//! ```
//! use noteshift::{Lexical, Pipeline, Verdict};
//!
//! // Real notes come from `noteshift::io::read("2019.parquet")?`.
//! let (a, b) = noteshift::synth::demo(0);
//! let shift = Pipeline::builder().encoder(Lexical::new()).build()?.explain(&a, &b)?;
//! assert_eq!(shift.verdict, Verdict::Shifted);
//! println!("{shift}");
//! # Ok::<(), noteshift::Error>(())
//! ```
//!
//! Each stage is a trait, which [`PipelineBuilder`] takes from any crate:
//!
//! | Trait | Job | Ours |
//! |---|---|---|
//! | [`Encoder`] | Notes to vectors | [`Lexical`]; `Bert` with the `torch` feature; [`io::Store`] keeps them |
//! | [`Detector`] | Did they shift? | [`detect`] |
//! | [`Finder`] | In what way? | [`find`] |
//! | [`Selector`] | Which notes show it? | [`select`] |
//! | [`Explainer`] | The difference in words | `llm` with the `llm` feature |
//!
//! The other workflows have a module each: [`trend`], [`benchmark`], [`study`] for MIMIC, [`coding`] for ICD versions,
//! and [`drift`] for outcome models.
//!
//! Both features are on by default. Without `torch`, no libtorch is needed.

pub mod benchmark;
pub mod coding;
pub mod drift;
mod pipeline;
mod shift;
pub mod study;
pub mod trend;

pub use noteshift_core::*;
pub use noteshift_detect as detect;
pub use noteshift_eval as eval;
pub use noteshift_find as find;
pub use noteshift_gem as gem;
pub use noteshift_induce as induce;
pub use noteshift_io as io;
#[cfg(feature = "llm")]
pub use noteshift_llm as llm;
pub use noteshift_matching as matching;
pub use noteshift_math as math;
pub use noteshift_mimic as mimic;
pub use noteshift_report as report;
pub use noteshift_select as select;
pub use noteshift_synth as synth;
pub use noteshift_text as text;
pub use noteshift_text::Lexical;
#[cfg(feature = "torch")]
pub use noteshift_torch::{self as torch, Bert, DEFAULT_MODEL};
pub use pipeline::{Pipeline, PipelineBuilder};
pub use shift::Shift;

#[cfg(all(doctest, feature = "torch"))]
#[doc = include_str!("../../../README.md")]
struct Readme;
