//! Files and folders to notes.

mod columnar;
mod columns;
mod csv;
mod delimited;
mod folder;
mod gzip;
mod header;
mod json;
mod json_cell;
mod limits;
mod lines;
mod notes;
mod records;
pub(crate) mod vectors;

use std::path::Path;
use std::{fs, io};

use encoding_rs::{Encoding, UTF_8};
use noteshift_core::Corpus;

pub use self::csv::CsvReader;
use crate::Error;
use columns::Columns;
use notes::Sink;

/// Reads a UTF-8 file with a `text` column and perhaps an `id` column, or a folder of `.txt` files.
///
/// A [`Reader`] takes other columns and encodings.
pub fn read(path: impl AsRef<Path>) -> Result<Corpus, Error> {
    Reader::new().read(path)
}

/// Reads notes from a file, whose extension gives its format, or from a folder of `.txt` files.
///
/// Column names match in any letter case and with spaces round them, and an exact match wins. Text, ids and groups are
/// kept as written. A row with no text gives a blank note.
#[derive(Clone, Debug)]
pub struct Reader {
    columns: Columns,
    encoding: &'static Encoding,
    max_bytes: u64,
}

impl Default for Reader {
    fn default() -> Self {
        Self { columns: Columns::default(), encoding: UTF_8, max_bytes: limits::TOTAL_BYTES }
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
        self.columns.text = column.into();
        self
    }

    /// The column of ids. The default is `id` if there is one, and otherwise the row number from 1.
    #[must_use]
    pub fn with_id_column(mut self, column: impl Into<String>) -> Self {
        self.columns.id = Some(column.into());
        self
    }

    /// The column that groups notes, such as the patient. A note whose cell is empty has no group.
    #[must_use]
    pub fn with_group_column(mut self, column: impl Into<String>) -> Self {
        self.columns.group = Some(column.into());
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
        self.max_bytes = bytes;
        self
    }

    /// Reads every note, in order. The corpus is named with `path` as given.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Corpus, Error> {
        let (path, mut notes) = (path.as_ref(), Vec::new());
        if path.is_file() && Name::of(path).gzip {
            gzip::check_size(Source { path, reader: self })?;
        }
        self.visit(path, &mut |note| {
            notes.push(note);
            Ok(())
        })?;
        Ok(Corpus::new(notes).with_name(path.to_string_lossy()))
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
