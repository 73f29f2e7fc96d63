//! BERT-family encoders on libtorch.
//!
//! [`Bert`] turns notes into vectors with a BERT or Megatron-BERT model from the Hugging Face hub or from a folder.
//! It reads long notes whole, in windows. This is the only crate that links libtorch; `docs/encoders.md` says what a
//! program needs for that.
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
mod config;
mod error;
mod hub;
mod model;
mod pooling;
mod precision;
mod source;
mod stages;
mod tokenizer;
mod vocabulary;
mod windows;

pub use bert::Bert;
pub use builder::BertBuilder;
pub use error::Error;
pub use precision::Precision;

/// A small general-purpose model: 91 MB, 384 numbers a note.
pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
