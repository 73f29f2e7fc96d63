//! Files and folders to notes.

mod arrow_cells;
mod base64_cell;
mod columnar;
mod columns;
mod csv;
mod delimited;
mod escapes;
mod fhir;
mod folder;
mod format;
mod frame;
mod gzip;
mod header;
mod ids;
mod json;
mod json_cell;
mod limits;
mod lines;
mod notes;
mod objects;
mod omop;
mod patient;
mod pieces;
mod records;
mod remarks;
mod row;
mod saved;
mod settings;
mod source;
pub(crate) mod vectors;
#[cfg(feature = "excel")]
mod workbook;

use std::io::Read;
use std::path::Path;

use arrow_array::RecordBatch;
use noteshift_core::{Corpus, GroupedBy, Note, Scratch};

pub use self::csv::CsvReader;
use crate::Error;
use columns::Group;
use format::Format;
pub use frame::{Frame, Origin};
use notes::Notes;
pub(crate) use notes::{Found, Receiver};
pub use settings::Reader;
pub(crate) use source::Input;
use source::Source;

/// Reads a UTF-8 file with a `text` column and perhaps an `id` column, a FHIR export, an OMOP table, or a folder.
///
/// Notes are grouped by a column with a conventional name for patients, such as `patient_id` or `mrn`, and rows with the
/// same id are in one group. [`Corpus::grouped_by`] tells which it was. A [`Reader`] takes other columns and encodings.
pub fn read(path: impl AsRef<Path>) -> Result<Corpus, Error> {
    Reader::new().read(path)
}

impl Reader {
    /// Reads every note, in order. The corpus is named with `path` as given, and `-` is standard input.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Corpus, Error> {
        self.read_input(&Input::open(path.as_ref(), self)?)
    }

    /// Reads a stream to its end, as if it were a file called `name`. Its first bytes give its format.
    pub fn read_from(&self, name: &str, stream: impl Read) -> Result<Corpus, Error> {
        self.read_input(&Input::of_stream(name, stream, self)?)
    }

    /// Reads every row of some Arrow batches, as if they were a file called `name`.
    pub fn read_batches(&self, name: &str, batches: &[RecordBatch]) -> Result<Corpus, Error> {
        self.read_memory(name, |source, notes| columnar::read_batches(source, batches, notes))
    }

    /// Reads every row of a frame, as if it were a file called `name`.
    pub fn read_frame(&self, name: &str, frame: &dyn Frame) -> Result<Corpus, Error> {
        self.read_memory(name, |source, notes| frame::read(source, frame, notes))
    }

    fn read_memory(
        &self,
        name: &str,
        read: impl Fn(Source<'_>, &mut Notes<'_>) -> Result<(), Error>,
    ) -> Result<Corpus, Error> {
        self.corpus(name, &|reader, receiver| {
            let source = Source::file(name.as_ref(), reader);
            let mut notes = Notes::new(source, None, receiver);
            read(source, &mut notes).and_then(|()| notes.finish())
        })
    }

    fn read_input(&self, input: &Input) -> Result<Corpus, Error> {
        gzip::check_size(input.source(self))?;
        self.corpus(&input.path().to_string_lossy(), &|reader, receiver| reader.visit(input, receiver))
    }

    fn corpus(&self, name: &str, visit: Visit<'_>) -> Result<Corpus, Error> {
        let (Table { columns: Found { id, group }, mut notes }, remarks) = self.table(visit)?;
        let is_guessed = matches!(self.columns.group, Group::Patient { .. });
        let warnings = [
            group.as_ref().and_then(|column| ids::damage(name, column, notes.iter().map(Note::group))),
            group.as_ref().filter(|_| is_guessed).and_then(|column| patient::doubt(name, column, &notes)),
            id.as_ref().and_then(|column| ids::damage(name, column, notes.iter().map(|note| Some(note.id())))),
            self.scratch.as_ref().and_then(|scratch| scratch.warning()),
        ];
        let mut grouped_by = GroupedBy::default();
        grouped_by.is_off = matches!(self.columns.group, Group::Off);
        grouped_by.column = group;
        grouped_by.repeated_id = !grouped_by.is_off && id.is_some() && ids::tie_repeats(&mut notes);
        let corpus = Corpus::new(notes).with_name(name).with_grouped_by(grouped_by).with_row_ids(id.is_none());
        Ok(remarks.into_iter().chain(warnings.into_iter().flatten()).fold(corpus, Corpus::with_warning))
    }

    /// Starts again if the column that was taken for patients is empty or nested, since nobody asked for it.
    fn table(&self, visit: Visit<'_>) -> Result<(Table, Vec<String>), Error> {
        let mut table = Table::default();
        let read = visit(self, &mut table);
        if let (Group::Patient { useless }, Some(patient)) = (&self.columns.group, &table.columns.group) {
            let is_useless = match &read {
                Ok(_) => table.notes.iter().all(|note| note.group().is_none()),
                Err(error) => matches!(error, Error::Value { column, .. } if column.trim() == patient),
            };
            if is_useless {
                let mut reader = self.clone();
                reader.columns.group = Group::Patient { useless: useless.iter().chain([patient]).cloned().collect() };
                drop(table);
                return reader.table(visit);
            }
        }
        read.map(|remarks| (table, remarks))
    }

    /// Hands each note to `receiver`, in order, and gives the warnings. Only notes in pieces are held until the end.
    pub(crate) fn visit(&self, input: &Input, receiver: &mut dyn Receiver) -> Result<Vec<String>, Error> {
        let source = input.source(self);
        let scratch = self.scratch.clone().filter(|_| source.streamed.is_none());
        let mut notes = Notes::new(source, scratch.map(|scratch| scratch as _), receiver);
        if source.is_folder() {
            folder::read(source, &mut notes)
        } else {
            Format::of(source)?.read(source, &mut notes)
        }?;
        notes.finish()
    }
}

/// Hands the notes of some source to a receiver, with a reader's settings, and gives the warnings.
type Visit<'a> = &'a dyn Fn(&Reader, &mut dyn Receiver) -> Result<Vec<String>, Error>;

/// All that a file holds.
#[derive(Default)]
struct Table {
    columns: Found,
    notes: Vec<Note>,
}

impl Receiver for Table {
    fn start(&mut self, columns: Found) {
        self.columns = columns;
    }

    fn take(&mut self, note: Note) -> Result<(), Error> {
        self.notes.push(note);
        Ok(())
    }
}
