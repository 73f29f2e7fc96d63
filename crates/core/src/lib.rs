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
//! | [`Inducer`], [`Method`], [`Judge`] | Make a known shift, give an account of it, and score that. |
//! | [`CodeMapper`] | Translates each [`Code`] of an admission to the other ICD version. |
//! | [`Matcher`] | Finds each [`Admission`] that two databases share. |
//! | [`OutcomeModel`] | Trains a [`Predictor`]. |
//! | [`Progress`] | Hears how long work is going, and can stop it. |
//! | [`Scratch`] | Keeps what is too large for memory. |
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

mod adjustment;
mod admission;
mod benchmark;
mod cell;
mod chat;
mod code;
mod column;
mod comparison;
mod compute;
mod detector;
mod embeddings;
mod encoder;
mod error;
mod explainer;
mod feed;
mod finder;
mod finding;
mod finding_kind;
mod forward;
mod grouped_by;
mod markup;
mod memo;
mod note;
mod outcome;
mod pool;
mod progress;
mod quote;
mod relay;
mod scratch;
mod segment;
mod selector;
mod shared_column;
mod size;
mod span;
mod spreadsheet;
mod strata;
mod support;
mod tape;
mod text;
mod texts;
mod trend;

pub use adjustment::{AdjustedColumn, Adjustment, ExplainedFinding, Gist, Unadjusted};
pub use admission::{Admission, AmbiguousMatch, MatchedPair, Matcher, Matches};
pub use benchmark::{Account, Draw, Inducer, Judge, Method, Separation};
pub use cell::{cell_value, is_missing};
pub use chat::{ChatModel, ChatRequest};
pub use code::{
    Code, CodeError, CodeKind, CodeMapper, CodeStanding, Grouping, IcdVersion, MappedCode, MappedCodes, Resolution,
};
pub use column::Column;
pub use comparison::{
    CheckedClaim, Comparison, ComparisonSettings, MapPoint, Representative, Representatives, Score, Tally, Verdict,
};
pub use compute::{Device, Precision};
pub use detector::{Detection, Detector, Statistic};
pub use embeddings::Embeddings;
pub use encoder::{Encoder, EncoderInfo};
pub use error::{Error, Result};
pub use explainer::{Brief, Claim, Explainer};
pub use feed::Feed;
pub use finder::{Candidate, Finder, Property, Reading};
pub use finding::{Evidence, Figures, Finding, Interval, SavedRule, Unit};
pub use finding_kind::{About, FindingKind, Novelty};
pub use grouped_by::GroupedBy;
pub use markup::Markup;
pub use note::{Corpus, Note, Side};
pub use outcome::{Labelled, ModelCard, OutcomeError, OutcomeModel, Predictions, Predictor, Task, TaskKind, Training};
pub use pool::Pool;
pub use progress::{Progress, Silent, task};
pub use quote::Quote;
pub use relay::Relay;
pub use scratch::Scratch;
pub use segment::{Placement, Scope, Segment, SegmentValues, Segmentation};
pub use selector::{Pick, Selection, Selector};
pub use shared_column::SharedColumn;
pub use size::Size;
pub use span::Span;
#[doc(hidden)]
pub use spreadsheet::spreadsheet_text;
pub use strata::Strata;
pub use support::{Headcount, Patients, Support};
pub use tape::Tape;
pub use text::Text;
pub use texts::Texts;
pub use trend::{
    ChangePoint, Direction, Onset, Pattern, Period, PeriodValue, SegmentTrend, Series, Trend, TrendSettings, Window,
};

/// The seed of all randomness, unless a caller gives another.
pub const DEFAULT_SEED: u64 = 0;

/// How many notes a [`Selector`] picks for each side, unless a caller asks for another number.
pub const DEFAULT_K: usize = 5;

/// The version of ndarray whose types appear in this API.
pub use ndarray;
/// The version of serde_json whose types appear in this API.
pub use serde_json;
