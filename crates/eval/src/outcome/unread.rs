//! What a column of labels could not give.

use std::fmt;

use serde::Serialize;

/// The notes that a [`LabelColumn`](super::LabelColumn) left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Those with no text.
    pub blank: usize,
    /// Those with text but no label.
    pub unlabelled: usize,
    /// Those with a label that a trained model lacks. In a multi-label task only that label is left out.
    pub unknown: usize,
    /// Those with a value that does not fit the rest of the column, such as "unknown" among 0 and 1.
    pub stray: usize,
    /// The record of the first stray, counted from 1.
    pub first_stray: Option<usize>,
}

impl fmt::Display for Skipped {
    /// The counts that are not 0, such as `2 blank, 40 with no label`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (self.blank, "blank"),
            (self.unlabelled, "with no label"),
            (self.unknown, "with a label that the model lacks"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
        let strays =
            self.first_stray.map(|record| format!("{} with a stray label (the first is record {record})", self.stray));
        f.write_str(&counts.chain(strays).collect::<Vec<_>>().join(", "))
    }
}

/// Why a column gives no task. It travels as [`noteshift_core::Error::Stage`], and never quotes a value,
/// which could be note text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LabelError {
    /// Every note was skipped.
    #[error("{file} has no note with both text and a value in `{column}`")]
    #[non_exhaustive]
    NoLabels {
        /// The corpus's name.
        file: String,
        /// The column.
        column: String,
    },
    /// A value cannot be a label of the task.
    #[error("{file}, record {record}: the value in `{column}` {problem}")]
    #[non_exhaustive]
    Value {
        /// The corpus's name.
        file: String,
        /// The note, counted from 1.
        record: usize,
        /// The column.
        column: String,
        /// What is wrong.
        problem: &'static str,
    },
    /// The values look like ids, measurements or free text.
    #[error(
        "`{column}` has {classes} different values in {notes} notes, so it looks like an id, a quantity or free text; \
         group its values into classes, name the separator if they are lists, or name the kind of task to use them as \
         they are"
    )]
    #[non_exhaustive]
    NotClasses {
        /// The column.
        column: String,
        /// The number of different values.
        classes: usize,
        /// The number of labelled notes.
        notes: usize,
    },
}
