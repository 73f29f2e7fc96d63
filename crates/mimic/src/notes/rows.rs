//! The discharge notes among the rows of either database's table.

use std::path::Path;

use jiff::civil::DateTime;
use noteshift_core::Progress;

use crate::tables::{self, Cell};
use crate::{Error, MimicVersion};

pub(super) struct Row<'a> {
    pub(super) admission: Option<u64>,
    pub(super) time: DateTime,
    pub(super) is_report: bool,
    /// MIMIC-IV's `note_seq`.
    pub(super) sequence: u64,
    pub(super) in_error: bool,
    pub(super) text: &'a str,
}

pub(super) fn read<E: From<noteshift_io::Error> + From<Error>>(
    path: &Path,
    version: MimicVersion,
    progress: &dyn Progress,
    mut visit: impl FnMut(Row<'_>) -> Result<(), E>,
) -> Result<(), E> {
    match version {
        MimicVersion::Iii => {
            let columns = ["hadm_id", "chartdate", "category", "description", "iserror", "text"];
            tables::read(path, columns, progress, |[admission, date, category, description, in_error, text]| {
                if !category.is("discharge summary") {
                    return Ok(());
                }
                visit(Row {
                    admission: admission.optional(Cell::id)?,
                    time: date.time()?,
                    is_report: description.is("report"),
                    sequence: 0,
                    in_error: in_error.optional(Cell::flag)? == Some(true),
                    text: text.text(),
                })
            })
        }
        MimicVersion::Iv => {
            let columns = ["hadm_id", "charttime", "note_type", "note_seq", "text"];
            tables::read(path, columns, progress, |[admission, time, kind, sequence, text]| {
                visit(Row {
                    admission: admission.optional(Cell::id)?,
                    time: time.time()?,
                    is_report: kind.is("ds"),
                    sequence: sequence.whole()?,
                    in_error: false,
                    text: text.text(),
                })
            })
        }
    }
    .map(drop)
}
