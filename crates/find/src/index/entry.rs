//! The notes that mention or measure one thing.

use std::borrow::Cow;
use std::sync::OnceLock;

use noteshift_core::{SharedColumn, Tape};
use noteshift_text::Key;

/// Something that several notes mention.
pub(crate) struct Entry {
    pub(crate) key: Key,
    /// The notes that mention it.
    pub(crate) column: SharedColumn,
    members: OnceLock<Members>,
}

impl Entry {
    pub(super) fn new(key: Key, rows: Tape<u32>) -> Self {
        Self { key, column: SharedColumn::ones(rows), members: OnceLock::new() }
    }

    pub(crate) fn rows(&self) -> Cow<'_, [u32]> {
        match self.column.read() {
            Cow::Borrowed(column) => column.rows().into(),
            Cow::Owned(column) => column.rows().to_vec().into(),
        }
    }

    pub(crate) fn members(&self) -> &Members {
        self.members.get_or_init(|| Members::of(&self.rows()))
    }
}

/// The rows that have a measure, and their numbers.
#[derive(Default)]
pub(crate) struct Numbers {
    pub(crate) rows: Tape<u32>,
    pub(crate) numbers: Tape<f64>,
    members: OnceLock<Members>,
}

impl Numbers {
    pub(crate) fn members(&self) -> &Members {
        self.members.get_or_init(|| Members::of(&self.rows.read()))
    }
}

/// Some rows, as a bit for each note. Only the few things that are read note by note need them.
pub(crate) struct Members(Box<[u64]>);

impl Members {
    fn of(rows: &[u32]) -> Self {
        let mut bits = vec![0; rows.last().map_or(0, |&last| last as usize / 64 + 1)];
        rows.iter().for_each(|&row| bits[row as usize / 64] |= 1 << (row % 64));
        Self(bits.into())
    }

    pub(super) fn has(&self, row: usize) -> bool {
        self.0.get(row / 64).is_some_and(|bits| bits >> (row % 64) & 1 == 1)
    }
}
