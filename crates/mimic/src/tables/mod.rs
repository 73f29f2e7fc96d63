//! MIMIC's files: where they are, and their rows.

mod cell;
pub(crate) mod checksums;
mod locate;

use std::path::Path;

use noteshift_core::Progress;
use noteshift_io::CsvReader;

pub(crate) use self::cell::Cell;
pub(crate) use self::locate::{Table, has_modules};

const ROWS_PER_REPORT: u64 = 4096;

/// Whether a table of admissions' rows has a column that it can do without. If not, `loss` is given as a warning.
pub(crate) fn has_optional(
    path: &Path,
    column: &str,
    loss: &str,
    progress: &dyn Progress,
) -> Result<bool, noteshift_io::Error> {
    let is_there = CsvReader::open(path, ["hadm_id"])?.has_column(column);
    if !is_there {
        progress.warn(&format!("{} has no column `{column}`, so {loss}", path.display()));
    }
    Ok(is_there)
}

/// Hands the cells of each row to `visit`, and tells whether the file ends with a line break.
pub(crate) fn read<const N: usize, E: From<noteshift_io::Error>>(
    path: &Path,
    columns: [&'static str; N],
    progress: &dyn Progress,
    mut visit: impl FnMut([Cell<'_>; N]) -> Result<(), E>,
) -> Result<bool, E> {
    let csv = CsvReader::open(path, columns)?;
    progress.start(&format!("Reading {}", path.display()), 0);
    let whole = csv.for_each(|place, cells| {
        if place.record().is_some_and(|record| record % ROWS_PER_REPORT == 0) {
            progress.advance(ROWS_PER_REPORT);
        }
        if progress.is_cancelled() {
            return Err(noteshift_io::Error::Cancelled.into());
        }
        visit(std::array::from_fn(|index| Cell { path, column: columns[index], place, text: cells[index] }))
    });
    progress.finish();
    if let Ok(false) = whole {
        progress.warn(&format!("{} does not end with a line break, so it may be cut short", path.display()));
    }
    whole
}
