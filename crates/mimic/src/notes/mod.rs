//! One discharge summary for each admission, from a table too large to hold.

mod plan;
mod rows;
mod summary;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use noteshift_core::{Admission, Progress};

pub use self::plan::NoteCounts;
use self::plan::Slot;
use self::summary::Piece;
pub use self::summary::{Part, Summary};
use crate::tables::{Table, checksums};
use crate::{Database, Error, MimicVersion};

/// The discharge summaries of a [`Database`].
///
/// The table is read once when it is opened, to check it and to find each admission's notes, and again by each call of
/// [`for_each`](Self::for_each). No text is held between them.
///
/// As in van Aken et al.'s tasks, newborns have no summary, only the last of several identical notes counts, and an
/// admission needs a report. Its notes are ordered by chart time, then reports before addenda, then `note_seq`, then a
/// hash of the text, so the order of the rows does not matter.
pub struct Summaries<'a> {
    database: &'a Database,
    path: PathBuf,
    slots: Vec<Slot>,
    counts: NoteCounts,
    normalise: bool,
}

/// Why the second reading stopped.
enum Stop<E> {
    /// MIMIC-III's discharge summaries are followed by gigabytes of other notes.
    AllFound,
    Table(Error),
    Visitor(E),
}

impl<E> From<Error> for Stop<E> {
    fn from(error: Error) -> Self {
        Self::Table(error)
    }
}

impl<E> From<noteshift_io::Error> for Stop<E> {
    fn from(error: noteshift_io::Error) -> Self {
        Self::Table(error.into())
    }
}

impl<'a> Summaries<'a> {
    /// Opens the notes at `place`, which is a folder such as MIMIC-IV-Note's or the table's own file. By default they
    /// are in the database's folder.
    pub fn open(database: &'a Database, place: Option<&Path>, progress: &dyn Progress) -> Result<Self, Error> {
        let path = match (place.unwrap_or(database.folder()), database.version()) {
            (file, _) if file.is_file() => checksums::verify(file, progress).map(|()| file.to_owned())?,
            (folder, MimicVersion::Iii) => Table::NOTES_III.locate(folder, progress)?,
            (folder, MimicVersion::Iv) => Table::NOTES_IV.locate(folder, progress)?,
        };
        let (slots, counts) = plan::make(&path, database, progress)?;
        if slots.is_empty() {
            return Err(Error::NoNotes { path });
        }
        // The summaries that are there are right, and a sample of them is a common thing to try first.
        let summarised: HashSet<u64> = slots.iter().map(|slot| slot.admission).collect();
        if let Err(cut) = database.check_reaches_end(&path, |admission| summarised.contains(&admission.id)) {
            progress.warn(&cut.to_string());
        }
        Ok(Self { database, path, slots, counts, normalise: false })
    }

    /// Whether to write every redaction mark as `___`. Otherwise the marks alone tell MIMIC-III from MIMIC-IV.
    #[must_use]
    pub fn with_normalised_redactions(mut self, normalise: bool) -> Self {
        self.normalise = normalise;
        self
    }

    /// The database that the notes belong to.
    pub fn database(&self) -> &'a Database {
        self.database
    }

    /// How many notes there are, and why some are not used.
    pub fn counts(&self) -> NoteCounts {
        self.counts
    }

    /// The id of each admission that has a summary.
    pub fn admission_ids(&self) -> impl Iterator<Item = u64> + '_ {
        self.slots.iter().filter(|slot| slot.position == 0).map(|slot| slot.admission)
    }

    /// Hands each summary to `visit`, as soon as the last of its notes has been read.
    pub fn for_each<E: From<Error>>(
        &self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&'a Admission, &Summary<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let changed = || Error::Changed { path: self.path.clone() };
        let (mut slots, mut numbers) = (self.slots.iter().peekable(), 0..);
        let mut waiting: HashMap<u64, Vec<(usize, Piece<'static>)>> = HashMap::new();
        let outcome = rows::read(&self.path, self.database.version(), progress, |row| {
            let number = numbers.next();
            let Some(slot) = slots.next_if(|slot| Some(slot.number) == number) else { return Ok(()) };
            let admission = row.admission.filter(|&id| id == slot.admission).and_then(|id| self.database.admission(id));
            let admission = admission.ok_or_else(changed)?;

            let mut pieces = waiting.remove(&admission.id).unwrap_or_default();
            if pieces.len() + 1 < slot.count {
                pieces.push((slot.position, Piece { text: row.text.to_owned().into(), is_report: row.is_report }));
                waiting.insert(admission.id, pieces);
                return Ok(());
            }
            pieces.sort_by_key(|&(position, _)| position);
            let mut pieces: Vec<_> = pieces.into_iter().map(|(_, piece)| piece).collect();
            pieces.insert(slot.position, Piece { text: row.text.into(), is_report: row.is_report });
            visit(admission, &Summary { pieces, normalise: self.normalise }).map_err(Stop::Visitor)?;
            slots.peek().map(drop).ok_or(Stop::AllFound)
        });
        match outcome {
            Err(Stop::AllFound) => Ok(()),
            Err(Stop::Table(error)) => Err(error.into()),
            Err(Stop::Visitor(error)) => Err(error),
            Ok(()) => Err(changed().into()),
        }
    }
}

impl fmt::Debug for Summaries<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Summaries").field("path", &self.path).field("counts", &self.counts).finish_non_exhaustive()
    }
}
