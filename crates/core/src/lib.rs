//! The types and traits that noteshift's stages share.
//!
//! Stages never name each other. They meet here, so a caller can swap any of them:
//!
//! | Trait | Job |
//! |---|---|
//! | [`Encoder`] | Turns texts into [`Embeddings`]. |
//! | [`Detector`] | Tests whether the two sides of a [`Pool`] differ. |
//! | [`Finder`] | Proposes each [`Property`] in which they might differ. |
//! | [`Selector`] | Picks the notes that best show the difference. |
//! | [`Explainer`] | Puts the difference into words. |
//! | [`ChatModel`] | Answers a prompt. |
//! | [`Progress`] | Hears how long work is going. |
//!
//! This crate does no I/O, and neither its errors nor its `Debug` output hold note text.
//!
//! ```
//! use noteshift_core::{Corpus, Note};
//!
//! let corpus: Corpus = [Note::new("17", "No fever.").with_group("patient 4")].into_iter().collect();
//! assert_eq!(corpus.notes()[0].text(), "No fever.");
//! assert!(!format!("{corpus:?}").contains("fever"));
//! ```

mod admission;
mod benchmark;
mod chat;
mod code;
mod column;
mod comparison;
mod detector;
mod embeddings;
mod encoder;
mod error;
mod explainer;
mod finder;
mod finding;
mod forward;
mod note;
mod outcome;
mod pool;
mod progress;
mod quote;
mod selector;
mod span;
mod texts;
mod trend;

#[allow(unused_imports, unreachable_pub)]
pub use admission::*;
#[allow(unused_imports, unreachable_pub)]
pub use benchmark::*;
pub use chat::{ChatModel, ChatRequest};
#[allow(unused_imports, unreachable_pub)]
pub use code::*;
pub use column::Column;
pub use comparison::{
    CheckedClaim, Comparison, MapPoint, Representative, Representatives, Score, Settings, Tally, Verdict,
};
pub use detector::{Detection, Detector, Statistic};
pub use embeddings::Embeddings;
pub use encoder::{Encoder, EncoderInfo};
pub use error::{Error, Result};
pub use explainer::{Brief, Claim, Explainer};
pub use finder::{Candidate, Finder, Property, Reading};
pub use finding::{Evidence, Finding, Interval, Kind, Unit};
pub use note::{Corpus, Note, Side};
#[allow(unused_imports, unreachable_pub)]
pub use outcome::*;
pub use pool::Pool;
pub use progress::{Progress, Silent};
pub use quote::Quote;
pub use selector::{Pick, Selection, Selector};
pub use span::Span;
pub use texts::Texts;
pub use trend::*;

/// The version of ndarray whose types appear in this API.
pub use ndarray;
