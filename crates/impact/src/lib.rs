//! Does a shift hurt a model, and which change is to blame?
//!
//! # Your own model, before its labels arrive
//!
//! | To | Use |
//! |---|---|
//! | Read a model's scores, and any labels, from files | [`ScoreColumns`], which gives [`ScoredNotes`] |
//! | Estimate its metrics, and rank the changes by their harm | [`Impact`] |
//! | Estimate in another way, or with the model itself | [`Estimator`], [`TextEstimator::with_model`], [`Scorer`] |
//! | Have a few notes labelled | [`Impact::with_notes_to_label`], [`LabelSheet`], [`ScoredNotes::with_sheet`] |
//! | Keep a reference without its notes, and estimate from scores alone | [`ScoreBaseline`] |
//!
//! `docs/impact.md` gives the method and its errors.
//!
//! # Models that noteshift trains, on labelled notes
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
mod harm;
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
pub use harm::{
    Basis, Blame, Cause, Chances, Estimation, Estimator, Figure, Harm, Impact, ImpactError, ImpactReport, LabelOutlook,
    LabelSheet, Metric, NoteCounts, Outlook, Periods, Quality, ScoreBaseline, ScoreColumns, ScoreEstimator,
    ScoredNotes, Scorer, SheetCount, TextEstimator, demo,
};
pub use load::Loader;
pub use prototypes::Prototypes;
pub use result::{Contrast, DriftReport, ModelDrift, Reasons, SplitResult};
pub use sources::Sources;
pub use test_sets::TestSets;
pub use training_notes::TrainingNotes;
