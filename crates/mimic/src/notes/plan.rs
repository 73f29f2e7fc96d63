//! The first reading of a table of notes, which decides what each admission's summary is made of.

use std::collections::HashSet;
use std::path::Path;

use jiff::civil::DateTime;
use noteshift_core::Progress;
use serde::Serialize;

use super::rows;
use crate::{Database, Error};

/// How many discharge notes there were, and why some went into no summary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NoteCounts {
    /// The discharge notes in the table, addenda included.
    pub notes: usize,
    /// Notes with no text.
    pub blank: usize,
    /// Notes that a clinician marked as made in error.
    pub in_error: usize,
    /// Notes with no admission, or one that this release does not list.
    pub without_admission: usize,
    /// Notes of newborns.
    pub newborn: usize,
    /// Notes whose text a later note repeats.
    pub duplicates: usize,
    /// Addenda of admissions that have no report.
    pub without_report: usize,
    /// The admissions that have a summary.
    pub summaries: usize,
}

/// Where a note goes.
pub(super) struct Slot {
    /// Which of the table's discharge notes it is.
    pub(super) number: usize,
    pub(super) admission: u64,
    pub(super) position: usize,
    /// How many notes the summary has.
    pub(super) count: usize,
}

/// The fields are in the order that decides which note is later. The rows' own order has the last word only between
/// notes that are the same in every way.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    time: DateTime,
    is_addendum: bool,
    sequence: u64,
    fingerprint: [u8; 32],
    admission: u64,
    number: usize,
}

/// The slots in the table's order.
pub(super) fn make(
    path: &Path,
    database: &Database,
    progress: &dyn Progress,
) -> Result<(Vec<Slot>, NoteCounts), Error> {
    let (mut entries, mut counts) = (Vec::new(), NoteCounts::default());
    rows::read(path, database.version(), progress, |row| {
        match row.admission.and_then(|id| database.admission(id)) {
            _ if row.text.trim().is_empty() => counts.blank += 1,
            _ if row.in_error => counts.in_error += 1,
            None => counts.without_admission += 1,
            Some(admission) if admission.newborn => counts.newborn += 1,
            Some(admission) => entries.push(Entry {
                time: row.time,
                is_addendum: !row.is_report,
                sequence: row.sequence,
                fingerprint: blake3::hash(row.text.as_bytes()).into(),
                admission: admission.id,
                number: counts.notes,
            }),
        }
        counts.notes += 1;
        Ok::<_, Error>(())
    })?;

    entries.sort_unstable();
    let mut seen = HashSet::new();
    let mut distinct: Vec<_> = entries.iter().rev().filter(|entry| seen.insert(&entry.fingerprint)).collect();
    counts.duplicates = entries.len() - distinct.len();
    distinct.sort_unstable_by_key(|&entry| (entry.admission, entry));

    let mut slots = Vec::new();
    for notes in distinct.chunk_by(|x, y| x.admission == y.admission) {
        if notes.iter().all(|note| note.is_addendum) {
            counts.without_report += notes.len();
            continue;
        }
        counts.summaries += 1;
        for (position, note) in notes.iter().enumerate() {
            slots.push(Slot { number: note.number, admission: note.admission, position, count: notes.len() });
        }
    }
    slots.sort_unstable_by_key(|slot| slot.number);
    Ok((slots, counts))
}
