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
//! The other workflows have a module each: [`trend`], [`impact`], [`monitor`], and [`drift`] for outcome models. With
//! the feature `studies` there are also `benchmark`, `study` for MIMIC, and `coding` for ICD versions.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `torch` | Yes | `Bert`, and all that trains it. It needs libtorch. |
//! | `llm` | Yes | `llm`: clients for chat and embedding servers |
//! | `gem` | Yes | `gem`: ICD-9 ↔ ICD-10 |
//! | `mimic` | Yes | `mimic` and `matching` |
//! | `studies` | Yes | The papers' experiments, with `gem` and `mimic` |
//! | `excel`, `brotli` | Yes | Workbooks, and Parquet in Brotli, as input |
//! | `openblas` | No | Products and factorisations through the system's OpenBLAS |
//!
//! `docs/library.md` is the longer guide, and `examples/` has whole programs.

pub use noteshift_core::*;
pub use noteshift_detect as detect;
pub use noteshift_eval as eval;
pub use noteshift_find as find;
#[cfg(feature = "gem")]
pub use noteshift_gem as gem;
pub use noteshift_impact as impact;
pub use noteshift_induce as induce;
pub use noteshift_io as io;
#[cfg(feature = "llm")]
pub use noteshift_llm as llm;
#[cfg(feature = "mimic")]
pub use noteshift_matching as matching;
pub use noteshift_math as math;
#[cfg(feature = "mimic")]
pub use noteshift_mimic as mimic;
pub use noteshift_monitor as monitor;
pub use noteshift_pipeline::*;
pub use noteshift_report as report;
pub use noteshift_select as select;
#[cfg(feature = "studies")]
pub use noteshift_studies::{benchmark, coding, study};
pub use noteshift_synth as synth;
pub use noteshift_text as text;
pub use noteshift_text::Lexical;
#[cfg(feature = "torch")]
pub use noteshift_torch::{self as torch, Bert, DEFAULT_MODEL};

pub mod drift {
    //! Does a shift hurt a model, and which change is to blame? Start with [`Drift`].

    pub use noteshift_impact::{
        Contrast, Drift, DriftReport, Forecast, Loader, ModelDrift, Prototypes, Reasons, Sources, SplitResult,
        TestSets, TrainingNotes,
    };
    #[cfg(feature = "studies")]
    pub use noteshift_studies::MimicSources;
}

/// Compiles the manual's Rust.
#[cfg(all(doctest, feature = "torch", feature = "llm", feature = "studies"))]
mod manual;
