//! BERT-family encoders on libtorch, and what can be trained on top of them.
//!
//! [`Bert`] turns notes into vectors with a model of the BERT family, such as RoBERTa or ModernBERT, from the Hugging
//! Face hub or from a folder. It reads long notes whole, in windows. This is the only crate that links libtorch;
//! `docs/library.md` says what a program needs for that.
//!
//! | To | Use |
//! |---|---|
//! | Pick the notes, and the passages in them, that tell two sides apart | [`Rationale`] |
//! | Predict an outcome, by fine-tuning or with prototypes | [`Classifier`], which gives a [`TrainedClassifier`] |
//! | Change how either trains | [`Recipe`] |
//!
//! ```no_run
//! use noteshift_core::{Encoder, Silent};
//! use noteshift_torch::{Bert, DEFAULT_MODEL};
//!
//! let bert = Bert::pretrained(DEFAULT_MODEL)?;
//! let vectors = bert.encode(&["No fever.", "Found unresponsive at home."], &Silent)?;
//! assert_eq!((vectors.len(), vectors.width()), (2, 384));
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod bert;
mod builder;
mod checkpoint;
mod classifier;
mod config;
mod dense;
mod device;
mod error;
mod hub;
mod kernels;
mod model;
mod pooling;
mod rationale;
mod source;
mod stages;
mod tokenizer;
mod train;
mod vocabulary;
mod windows;
mod workers;

pub use bert::Bert;
pub use builder::BertBuilder;
pub use classifier::{AttendedWord, Classifier, Prototype, PrototypicalNote, TrainedClassifier};
pub use error::Error;
pub use noteshift_core::{Device, Precision};
pub use rationale::Rationale;
pub use train::Recipe;

/// A small general-purpose model: 91 MB, 384 numbers a note.
pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
