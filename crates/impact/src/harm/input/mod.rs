//! Scores and labels, from a user's files.

mod columns;
mod model;
mod notes;
mod scale;
mod sheet;

pub use columns::ScoreColumns;
pub use model::Scorer;
pub use notes::ScoredNotes;
pub(super) use scale::Scale;
pub use sheet::{LabelSheet, SheetCount};
