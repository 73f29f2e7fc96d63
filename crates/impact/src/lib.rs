//! Does a shift hurt a model, and which change is to blame?
//!
//! [`Drift`] trains on one set of notes, scores on others, and splits each drop among its causes. [`Sources`] makes
//! those sets from a user's files, and `noteshift::drift::MimicSources` from MIMIC. [`Loader`] opens a saved model of any kind, and
//! [`Forecast`] shows what it predicts. The
//! models and metrics are in [`eval::outcome`](noteshift_eval::outcome); `docs/outcomes.md` explains the results.
//!
//! ```
//! use noteshift::drift::{Drift, Sources};
//! use noteshift::eval::outcome::{LabelColumn, ProbeModel};
//! use noteshift::Lexical;
//!
//! // Real notes come from `noteshift::io::Reader::new().with_attribute("condition").read("2019.csv")?`.
//! let (before, after) = noteshift::synth::demo(0);
//! let (training, tests) = Sources::new(before, vec![after]).label(&LabelColumn::new("condition"), 0)?;
//!
//! let report = Drift::new().run(&[&ProbeModel::new(Lexical::new())], &training, &tests)?;
//! assert!(report.models[0].splits[1].metrics.auroc.is_some_and(|auroc| auroc.value > 0.9));
//! println!("{}", report.page().terminal());
//! # Ok::<(), noteshift::Error>(())
//! ```

mod drift;
mod forecast;
mod load;
mod page;
mod prototypes;
mod reasons;
mod result;
mod sources;
mod summary;
mod tables;
mod test_sets;
mod training_notes;

pub use drift::Drift;
pub use forecast::Forecast;
pub use load::Loader;
pub use prototypes::Prototypes;
pub use result::{Contrast, DriftReport, ModelDrift, Reasons, SplitResult};
pub use sources::Sources;
pub use test_sets::TestSets;
pub use training_notes::TrainingNotes;
