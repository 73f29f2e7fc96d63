//! Why notes cannot be put into periods.

use super::Step;

/// Dates that cannot be used. Records are counted from 1. No variant holds a value, which might be a note.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DateError {
    /// No note has both text and a date.
    #[error("no note with text has a date in `{attribute}`")]
    #[non_exhaustive]
    NoDates {
        /// Where the dates were looked for.
        attribute: String,
    },
    /// More than one value in twenty is not a date.
    #[error(
        "`{attribute}` is not a date in {count} of {total} notes; the first is record {record}, which has the shape \
         {shape}. Dates look like 2019-03-14, 03/14/2019, 14.03.2019, March 2019, 2019-03, 2019Q1 or 2019"
    )]
    #[non_exhaustive]
    Unreadable {
        /// Where the dates were looked for.
        attribute: String,
        /// How many values are not dates.
        count: usize,
        /// How many values there are.
        total: usize,
        /// The first record with such a value.
        record: usize,
        /// The start of that value, with `9` for each digit and `a` for each letter.
        shape: String,
    },
    /// Nothing shows whether the day or the month comes first.
    #[error("the dates in `{attribute}`, such as record {record}'s, can be read in more than one order")]
    #[non_exhaustive]
    AmbiguousOrder {
        /// Where the dates are.
        attribute: String,
        /// The first record with such a date.
        record: usize,
    },
    /// Some dates have the day first, and others the month.
    #[error("`{attribute}` has the day first in record {day_first}, but the month first in record {month_first}")]
    #[non_exhaustive]
    MixedOrder {
        /// Where the dates are.
        attribute: String,
        /// The first record with the day first.
        day_first: usize,
        /// The first record with the month first.
        month_first: usize,
    },
    /// A date does not say which period it is in.
    #[error("`{attribute}` gives only the {precision} in record {record}, so the notes cannot be cut by {step}")]
    #[non_exhaustive]
    TooCoarse {
        /// Where the dates are.
        attribute: String,
        /// The first record with such a date.
        record: usize,
        /// What that date gives.
        precision: Step,
        /// The length of period that was asked for.
        step: Step,
    },
    /// There is only one period, or there are too many.
    #[error("a trend needs from 2 to {most} periods, but `{attribute}` gives {count} when cut by {step}")]
    #[non_exhaustive]
    Periods {
        /// Where the dates are.
        attribute: String,
        /// The length of a period.
        step: Step,
        /// How many periods have notes.
        count: usize,
        /// The most that are allowed.
        most: usize,
    },
}
