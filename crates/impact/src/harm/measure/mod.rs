//! Metrics of notes whose labels are known or only likely, with intervals.

mod outlook;
mod quality;
mod ranking;
mod rule;
mod sample;
mod worth;

pub(super) use outlook::Measured;
pub use outlook::{Harm, LabelOutlook, Outlook};
pub(super) use quality::Values;
pub use quality::{Figure, Metric, Quality};
pub(super) use ranking::Ranking;
pub(super) use rule::DecisionRule;
pub(super) use sample::{Draw, Sample};
pub(super) use worth::most_worth_labelling;
