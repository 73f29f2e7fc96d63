//! The linear outcome model, prediction metrics, and the reasons for a model's drop.
//!
//! | To | Use |
//! |---|---|
//! | Turn a file's column into a task | [`LabelColumn`] |
//! | Train logistic regression on frozen embeddings | [`ProbeModel`] |
//! | Save any trained model, and open it again | [`SavedModel`] |
//! | Score predictions, with intervals | [`Evaluation`], [`Bootstrap`] |
//! | Split a drop among its causes | [`Attribution`] |
//!
//! `docs/outcomes.md` gives the rules and the saved format.
//!
//! ```
//! use noteshift_core::{Labelled, Note, OutcomeModel, Silent, Training};
//! use noteshift_eval::outcome::{Bootstrap, Evaluation, ProbeModel, Scored};
//! use noteshift_text::Lexical;
//!
//! let notes = |days: std::ops::Range<usize>| {
//!     let text = |day| format!("Day {day}: {}.", if day % 3 == 0 { "septic shock" } else { "feels well" });
//!     let corpus = days.clone().map(|day| Note::new(day.to_string(), text(day))).collect();
//!     Labelled::binary("icu", corpus, days.map(|day| day % 3 == 0))
//! };
//! let training = Training::split(&notes(0..60)?, Training::VALIDATION_SHARE, 0)?;
//! let model = ProbeModel::new(Lexical::new()).train(&training, 0, &Silent)?;
//!
//! let test = notes(60..90)?;
//! let predictions = model.predict(&test.corpus().texts(), &Silent)?;
//! let evaluation = Evaluation::new(Scored::new(&predictions, &test)?, Bootstrap::default());
//! assert_eq!(evaluation.metrics().auroc.map(|auroc| auroc.value), Some(1.0));
//! # Ok::<(), noteshift_core::Error>(())
//! ```

mod bootstrap;
mod card_digest;
mod column;
mod metrics;
mod probe;
mod saved;
mod unread;
mod why;

pub use bootstrap::{Bootstrap, Estimate};
pub use column::LabelColumn;
pub use metrics::{
    CalibrationBin, ClassMetrics, Collapse, Evaluation, Measure, MetricChange, Metrics, Scored, Threshold,
};
pub use probe::{ProbeModel, TrainedProbe};
pub use saved::SavedModel;
pub use unread::{LabelError, Skipped};
pub use why::{Attribution, Breakdown, Cause};
