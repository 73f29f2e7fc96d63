//! Rows to notes, by the same rules for every format.

use std::path::Path;
use std::sync::Arc;

use noteshift_core::{Note, Scratch};

use super::base64_cell::{self, Decoded};
use super::columns::{Layout, alike};
use super::fhir::Twins;
use super::pieces::Pieces;
use super::remarks::{PassedOver, Remarks};
use super::row::Row;
use super::{Source, limits};
use crate::{Error, Limit, Place, markup};

/// Takes what is read.
pub(crate) trait Receiver {
    /// Hears which columns the file has, before any note.
    fn start(&mut self, _: Found) {}

    /// Takes each note. Its error ends the reading.
    fn take(&mut self, note: Note) -> Result<(), Error>;
}

impl<F: FnMut(Note) -> Result<(), Error>> Receiver for F {
    fn take(&mut self, note: Note) -> Result<(), Error> {
        self(note)
    }
}

/// The file's names for the columns that it need not have.
#[derive(Clone, Default)]
pub(crate) struct Found {
    pub(crate) id: Option<String>,
    pub(super) group: Option<String>,
}

/// The notes of one file, or of all the files in a folder.
pub(super) struct Notes<'a> {
    source: Source<'a>,
    scratch: Option<Arc<dyn Scratch>>,
    receiver: &'a mut dyn Receiver,
    found: Option<Found>,
    rows: u64,
    bytes: u64,
    pieces: Pieces,
    pub(super) remarks: Remarks,
    pub(super) twins: Twins,
    /// The columns that the next table has by its place in a folder, each with its value.
    pub(super) partition: Vec<(String, String)>,
}

impl<'a> Notes<'a> {
    pub(super) fn new(source: Source<'a>, scratch: Option<Arc<dyn Scratch>>, receiver: &'a mut dyn Receiver) -> Self {
        let (pieces, remarks, twins, partition) = Default::default();
        Self { source, scratch, receiver, found: None, rows: 0, bytes: 0, pieces, remarks, twins, partition }
    }

    /// Starts on a table whose columns have these names.
    pub(super) fn table<'t>(&'t mut self, path: &'t Path, names: &[impl AsRef<str>]) -> Result<Table<'t, 'a>, Error> {
        let mut names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        let width = names.len();
        self.partition.retain(|(key, _)| !names.iter().any(|name| alike(name, key)));
        names.extend(self.partition.iter().map(|(key, _)| key.as_str()));
        let layout = self.source.reader.columns.locate(path, &names)?;

        let name = |column: usize| names[column].trim().to_owned();
        let found = Found { id: layout.id.map(name), group: layout.group.map(name) };
        let first = self.found.get_or_insert_with(|| found.clone());
        for (first, now) in [(&first.id, &found.id), (&first.group, &found.group)] {
            let agree = first.as_ref().zip(now.as_ref()).is_some_and(|(first, now)| alike(first, now));
            if let Some(column) = first.as_ref().or(now.as_ref()).filter(|_| !agree) {
                return Err(Error::UnlikeParts { path: path.into(), column: column.clone() });
            }
        }
        self.receiver.start(found);
        Ok(Table { notes: self, path, layout, width, count: 0 })
    }

    /// Hands on the notes that came in pieces, and gives the warnings.
    pub(super) fn finish(mut self) -> Result<Vec<String>, Error> {
        let path = self.source.path;
        for row in std::mem::take(&mut self.pieces).join(path, &mut self.remarks) {
            self.hand_on(path, row?)?;
        }
        self.remarks.into_warnings(path)
    }

    fn hand_on(&mut self, path: &Path, mut row: Row) -> Result<(), Error> {
        let (reader, place) = (self.source.reader, row.place);
        match base64_cell::read(&row.text, reader) {
            None => {}
            Some(_) if !reader.base64 => return Err(Error::Base64 { path: path.into(), place }),
            Some(Decoded::Text(text)) => row.text = text,
            Some(Decoded::Binary) => {
                self.remarks.pass_over(PassedOver::NotText);
                return Ok(());
            }
            Some(Decoded::OtherEncoding) => {
                return Err(Error::Base64Encoding { path: path.into(), place, encoding: reader.encoding.name() });
            }
        }
        let seen = if reader.keeps_markup { Ok(None) } else { markup::visible(&row.text) };
        let (markup, seen) = seen.map_err(|limit| Error::too_large(path, Some(place), limit))?.unzip();
        row.text = seen.unwrap_or(row.text);
        self.remarks.count_note(markup);
        let note = markup.into_iter().fold(row.into_note(&reader.columns.attributes), Note::with_markup);
        self.receiver.take(self.scratch.iter().fold(note, Note::set_aside))
    }
}

/// One file's rows.
pub(super) struct Table<'t, 'a> {
    pub(super) notes: &'t mut Notes<'a>,
    path: &'t Path,
    layout: Layout,
    /// The number of the file's own columns. Those of its partition follow.
    width: usize,
    count: u64,
}

impl<'t> Table<'t, '_> {
    /// Has the faults of its rows name another file.
    pub(super) fn of_file(self, path: &'t Path) -> Self {
        Self { path, ..self }
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The file's columns that are read, in its order.
    pub(super) fn used(&self) -> Vec<usize> {
        self.layout.used().into_iter().filter(|&column| column < self.width).collect()
    }

    /// The number that the next record will have.
    pub(super) fn next_record(&self) -> u64 {
        self.count + 1
    }

    /// Adds a row. `cell` gives the value in a column, which is empty for a null.
    pub(super) fn push<'c>(&mut self, line: Option<u64>, cell: impl Fn(usize) -> &'c str) -> Result<(), Error> {
        let place = Place { record: Some(self.next_record()), line };
        let Self { notes, path, layout, width, count } = self;
        let Source { path: whole, reader, .. } = notes.source;
        let cell =
            |column: usize| column.checked_sub(*width).map_or_else(|| cell(column), |key| &notes.partition[key].1);

        let text = cell(layout.text).len() as u64;
        let beside: u64 = layout.beside_text().map(|column| cell(column).len() as u64).sum();
        (*count, notes.rows, notes.bytes) = (*count + 1, notes.rows + 1, notes.bytes + text + beside);
        if beside.max(text) > limits::NOTE_BYTES {
            return Err(Error::too_large(path, Some(place), Limit::NoteBytes(limits::NOTE_BYTES)));
        }
        if notes.rows > limits::NOTES {
            return Err(Error::too_large(whole, None, Limit::Notes(limits::NOTES)));
        }
        if notes.bytes > reader.max_bytes() {
            return Err(Error::too_large(whole, None, Limit::TotalBytes(reader.max_bytes())));
        }

        let row = Row::new(layout, place, notes.rows, cell);
        match layout.part {
            Some(part) => notes.pieces.add(path, cell(part), row, notes.scratch.as_ref()),
            None => notes.hand_on(path, row),
        }
    }
}
