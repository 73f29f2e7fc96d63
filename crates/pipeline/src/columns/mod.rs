//! The user's own columns: like with like, segment by segment, and two sides from one file.

mod adjust;
mod place;
mod segments;
mod split;
mod strata;

use noteshift_core::{Error, Note, Result};

pub use self::split::Split;
pub use self::strata::strata_of;

/// Refuses a column that the notes were not read with.
fn require<'a>(setting: &'static str, column: &str, notes: impl IntoIterator<Item = &'a Note>) -> Result<()> {
    if notes.into_iter().any(|note| note.attribute(column).is_some()) {
        return Ok(());
    }
    Err(Error::setting(setting, format!("names `{column}`, in which no note has a value")))
}

/// A note's value in a column, unless it is missing.
fn value<'a>(note: &'a Note, column: &str) -> Option<&'a str> {
    noteshift_core::cell_value(note.attribute(column)?)
}
