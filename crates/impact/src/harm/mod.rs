//! What a shift does to a user's own model, from its scores, with few labels or none.

mod assess;
mod baseline;
mod belief;
mod calibration;
mod causes;
mod demo;
mod error;
mod estimator;
mod fit;
mod input;
mod measure;
mod report;
mod show;
mod text;
mod world;

pub use assess::Impact;
pub use baseline::ScoreBaseline;
pub use calibration::ScoreEstimator;
pub use causes::{Blame, Cause};
pub use demo::demo;
pub use error::ImpactError;
pub use estimator::{Chances, Estimation, Estimator, Periods};
pub use input::{LabelSheet, ScoreColumns, ScoredNotes, Scorer, SheetCount};
pub use measure::{Figure, Harm, LabelOutlook, Metric, Outlook, Quality};
pub use report::{Basis, ImpactReport, NoteCounts};
pub use text::TextEstimator;
