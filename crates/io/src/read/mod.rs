//! Files and folders to notes.

mod columnar;
mod columns;
mod csv;
mod delimited;
mod folder;
mod gzip;
mod header;
mod ids;
mod json;
mod json_cell;
mod limits;
mod lines;
mod notes;
mod patient;
mod records;
mod saved;
pub(crate) mod vectors;

use std::path::Path;
use std::{fs, io};

use arrow_array::RecordBatch;
use encoding_rs::{Encoding, UTF_8};
use noteshift_core::{Corpus, GroupedBy, Note};

pub use self::csv::CsvReader;
use crate::Error;
use columns::{Columns, Group};
use notes::Sink;
pub(crate) use notes::{Found, Receiver};

/// Reads a UTF-8 file with a `text` column and perhaps an `id` column, or a folder of `.txt` files.
///
/// Notes are grouped by a column with a conventional name for patients, such as `patient_id` or `mrn`, and rows with the
/// same id are in one group. [`Corpus::grouped_by`] tells which it was. A [`Reader`] takes other columns and encodings.
pub fn read(path: impl AsRef<Path>) -> Result<Corpus, Error> {
    Reader::new().read(path)
}

/// Reads notes from a file, whose extension gives its format, or from a folder of `.txt` files.
///
/// Column names match in any letter case and with spaces round them, and an exact match wins. Text, ids and
/// attributes are kept as written. A row with no text gives a blank note.
///
/// Its settings can be saved and loaded with serde, in a format that has a version.
#[derive(Clone, Debug)]
pub struct Reader {
    columns: Columns,
    encoding: &'static Encoding,
    max_bytes: Option<u64>,
}

impl Default for Reader {
    fn default() -> Self {
        Self { columns: Columns::default(), encoding: UTF_8, max_bytes: None }
    }
}

impl Reader {
    /// A reader with the defaults of [`read()`].
    pub fn new() -> Self {
        Self::default()
    }

    /// The column of text. The default is `text`.
    #[must_use]
    pub fn with_text_column(mut self, column: impl Into<String>) -> Self {
        self.columns.text = Some(column.into());
        self
    }

    /// The column of ids. The default is `id` if there is one, and otherwise the row number from 1.
    #[must_use]
    pub fn with_id_column(mut self, column: impl Into<String>) -> Self {
        self.columns.id = Some(column.into());
        self
    }

    /// The column that groups notes, in place of a conventional column of patients. Its cells are read by
    /// [`cell_value`](noteshift_core::cell_value), and a missing one gives no group.
    #[must_use]
    pub fn with_group_column(mut self, column: impl Into<String>) -> Self {
        self.columns.group = Group::Named(column.into());
        self
    }

    /// Takes each note as independent, whatever its patient, its id and the text that it copies.
    #[must_use]
    pub fn without_groups(mut self) -> Self {
        self.columns.group = Group::Off;
        self
    }

    /// Also keeps a column, as an attribute under the name given here. An empty cell gives no attribute.
    #[must_use]
    pub fn with_attribute(mut self, column: impl Into<String>) -> Self {
        self.columns.attributes.push(column.into());
        self
    }

    /// The encoding of text files, by its WHATWG label, such as `windows-1252`. The default is UTF-8.
    ///
    /// A byte-order mark in a file overrides it.
    pub fn with_encoding(mut self, label: impl AsRef<str>) -> Result<Self, Error> {
        let label = label.as_ref();
        self.encoding = Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Error::UnknownEncoding { label: label.to_owned() })?;
        Ok(self)
    }

    /// The most to read from one file or folder, once decompressed. The default is 8 GiB.
    #[must_use]
    pub fn with_max_bytes(mut self, bytes: u64) -> Self {
        self.max_bytes = Some(bytes);
        self
    }

    /// Changes the default, and leaves a limit that the caller set.
    pub(crate) fn or_max_bytes(self, bytes: u64) -> Self {
        Self { max_bytes: self.max_bytes.or(Some(bytes)), ..self }
    }

    fn max_bytes(&self) -> u64 {
        self.max_bytes.unwrap_or(limits::TOTAL_BYTES)
    }

    /// Reads every note, in order. The corpus is named with `path` as given.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Corpus, Error> {
        let path = path.as_ref();
        if path.is_file() && Name::of(path).gzip {
            gzip::check_size(Source { path, reader: self })?;
        }
        self.corpus(&path.to_string_lossy(), &|reader, sink| reader.visit(path, sink))
    }

    /// Reads every row of some Arrow batches, as if they were a file called `name`.
    pub fn read_batches(&self, name: &str, batches: &[RecordBatch]) -> Result<Corpus, Error> {
        self.corpus(name, &|reader, sink| columnar::read_batches(Source { path: name.as_ref(), reader }, batches, sink))
    }

    fn corpus(&self, name: &str, visit: Visit<'_>) -> Result<Corpus, Error> {
        let Table { columns: Found { id, group }, mut notes } = self.table(visit)?;
        let is_guessed = matches!(self.columns.group, Group::Patient { .. });
        let warnings = [
            group.as_ref().and_then(|column| ids::damage(name, column, notes.iter().map(Note::group))),
            group.as_ref().filter(|_| is_guessed).and_then(|column| patient::doubt(name, column, &notes)),
            id.as_ref().and_then(|column| ids::damage(name, column, notes.iter().map(|note| Some(note.id())))),
        ];
        let mut grouped_by = GroupedBy::default();
        grouped_by.is_off = matches!(self.columns.group, Group::Off);
        grouped_by.column = group;
        grouped_by.repeated_id = !grouped_by.is_off && id.is_some() && ids::tie_repeats(&mut notes);
        let corpus = Corpus::new(notes).with_name(name).with_grouped_by(grouped_by).with_row_ids(id.is_none());
        Ok(warnings.into_iter().flatten().fold(corpus, Corpus::with_warning))
    }

    /// Starts again if the column that was taken for patients is empty or nested, since nobody asked for it.
    fn table(&self, visit: Visit<'_>) -> Result<Table, Error> {
        let mut table = Table::default();
        let read = visit(self, &mut table);
        if let (Group::Patient { useless }, Some(patient)) = (&self.columns.group, &table.columns.group) {
            let is_useless = match &read {
                Ok(()) => table.notes.iter().all(|note| note.group().is_none()),
                Err(error) => matches!(error, Error::Value { column, .. } if column.trim() == patient),
            };
            if is_useless {
                let mut reader = self.clone();
                reader.columns.group = Group::Patient { useless: useless.iter().chain([patient]).cloned().collect() };
                drop(table);
                return reader.table(visit);
            }
        }
        read.map(|()| table)
    }

    /// Hands each note to `sink`, in order, and keeps none.
    pub(crate) fn visit(&self, path: &Path, sink: Sink<'_>) -> Result<(), Error> {
        let source = Source { path, reader: self };
        let metadata = fs::metadata(path).map_err(|cause| Error::read(path, cause))?;
        match Name::of(path) {
            _ if metadata.is_dir() => folder::read(source, sink),
            _ if !metadata.is_file() => Err(Error::read(path, io::Error::other("it is a pipe or device, not a file"))),
            Name { extension, gzip } => match (extension.as_str(), gzip) {
                ("csv", _) => delimited::read(source, b',', sink),
                ("tsv", _) => delimited::read(source, b'\t', sink),
                ("jsonl" | "ndjson", _) => json::read(source, sink),
                ("parquet", false) => columnar::read_parquet(source, sink),
                ("arrow" | "arrows" | "feather", false) => columnar::read_arrow(source, sink),
                _ => Err(Error::UnknownFormat { path: path.into() }),
            },
        }
    }
}

/// Hands the notes of some source to a sink, with a reader's settings.
type Visit<'a> = &'a dyn Fn(&Reader, Sink<'_>) -> Result<(), Error>;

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

/// A file, and how to read it.
#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a Path,
    reader: &'a Reader,
}

/// What a file's name says about it.
struct Name {
    /// In lower case, and before any `.gz`.
    extension: String,
    gzip: bool,
}

impl Name {
    fn of(path: &Path) -> Self {
        let extension = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let gzip = extension(path) == "gz";
        Self { extension: if gzip { extension(&path.with_extension("")) } else { extension(path) }, gzip }
    }
}
