//! Cells to notes, by the same rules for every format.

use noteshift_core::{Note, cell_value, is_missing};

use super::columns::Layout;
use super::{Source, limits};
use crate::{Error, Limit, Place};

pub(super) type Sink<'a> = &'a mut dyn Receiver;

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
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) id: Option<String>,
    pub(super) group: Option<String>,
}

/// Makes a note of each row, and passes it on.
pub(super) struct Notes<'a> {
    source: Source<'a>,
    layout: Layout,
    sink: Sink<'a>,
    count: u64,
    bytes: u64,
}

impl<'a> Notes<'a> {
    /// Starts on a table whose columns have these names.
    pub(super) fn new(source: Source<'a>, names: &[impl AsRef<str>], sink: Sink<'a>) -> Result<Self, Error> {
        let layout = source.reader.columns.locate(source.path, names)?;
        let name = |column: usize| names[column].as_ref().trim().to_owned();
        sink.start(Found { id: layout.id.map(name), group: layout.group.map(name) });
        Ok(Self { source, layout, sink, count: 0, bytes: 0 })
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number that the next record will have.
    pub(super) fn next_record(&self) -> u64 {
        self.count + 1
    }

    /// Adds a row. `cell` gives the value in a column, which is empty for a null.
    pub(super) fn push<'c>(&mut self, line: Option<u64>, cell: impl Fn(usize) -> &'c str) -> Result<(), Error> {
        let Source { path, reader } = self.source;
        let record = self.next_record();
        let filled = |column: usize| Some(cell(column)).filter(|value| !value.trim().is_empty());

        let text = cell(self.layout.text);
        let Layout { id, group, attributes, .. } = &self.layout;
        let beside: u64 = id.iter().chain(group).chain(attributes).map(|&column| cell(column).len() as u64).sum();
        if beside.max(text.len() as u64) > limits::NOTE_BYTES {
            let place = Place { record: Some(record), line };
            return Err(Error::too_large(path, Some(place), Limit::NoteBytes(limits::NOTE_BYTES)));
        }
        if record > limits::NOTES {
            return Err(Error::too_large(path, None, Limit::Notes(limits::NOTES)));
        }
        self.bytes += text.len() as u64 + beside;
        if self.bytes > reader.max_bytes() {
            return Err(Error::too_large(path, None, Limit::TotalBytes(reader.max_bytes())));
        }

        let id = match self.layout.id.map(&cell) {
            // A bare number could be another row's id.
            Some(id) if is_missing(id) => format!("row {record}"),
            Some(id) => id.to_owned(),
            None => record.to_string(),
        };
        let mut note = Note::new(id, text);
        if let Some(group) = self.layout.group.map(&cell).and_then(cell_value) {
            note = note.with_group(group);
        }
        for (name, &column) in reader.columns.attributes.iter().zip(&self.layout.attributes) {
            if let Some(value) = filled(column) {
                note = note.with_attribute(name, value);
            }
        }
        self.count += 1;
        self.sink.take(note)
    }
}
