//! Why a file could not be read or written.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a file could not be read or written. No variant holds note text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// The system would not read a file or folder.
    #[error("cannot read {path}: {cause}")]
    #[non_exhaustive]
    Read { path: PathBuf, cause: io::Error },
    /// The system would not write a file or folder.
    #[error("cannot write {path}: {cause}")]
    #[non_exhaustive]
    Write { path: PathBuf, cause: io::Error },
    /// A result would replace a file of someone else's.
    #[error(
        "{path} was not written by noteshift, or was changed since, so it is not replaced; move it, or name another folder"
    )]
    #[non_exhaustive]
    NotOurs { path: PathBuf },
    /// A result would replace what it is made from.
    #[error("{path} is an input, and writing the result there would destroy it")]
    #[non_exhaustive]
    IsInput { path: PathBuf },
    /// The caller's [`Progress`](noteshift_core::Progress) asked for the work to stop.
    #[error("{}", noteshift_core::Error::Cancelled)]
    Cancelled,
    /// The file's name does not tell its format.
    #[error(
        "cannot tell the format of {path}: give a file that ends in .csv, .tsv, .jsonl or .ndjson (each may add .gz), \
         .parquet, .arrow or .feather, or a folder of .txt files"
    )]
    #[non_exhaustive]
    UnknownFormat { path: PathBuf },
    /// The file is cut off, or is not in the format that its name gives.
    #[error("{path} is cut off, damaged or not {format}: {detail}")]
    #[non_exhaustive]
    Damaged { path: PathBuf, format: &'static str, detail: String },
    /// No text encoding has this label.
    #[error("`{label}` is not a text encoding that --encoding knows; examples are utf-8, windows-1252 and utf-16le")]
    #[non_exhaustive]
    UnknownEncoding { label: String },
    /// The bytes are not text in the encoding.
    #[error(
        "line {line} of {path} is not valid {encoding}; name the file's encoding with --encoding, \
         such as --encoding windows-1252"
    )]
    #[non_exhaustive]
    Encoding { path: PathBuf, line: u64, encoding: &'static str },
    /// A table has not even a header.
    #[error("{path} is empty")]
    #[non_exhaustive]
    Empty { path: PathBuf },
    /// A folder has no notes. `others` counts the files that are not `.txt`.
    #[error("the folder {path} has no .txt files{}", other_files(*others, extensions))]
    #[non_exhaustive]
    NoTextFiles { path: PathBuf, others: usize, extensions: Vec<String> },
    /// A column is not there.
    #[error("{path} has no column `{column}`; its columns are {}", list(found))]
    #[non_exhaustive]
    MissingColumn { path: PathBuf, column: String, found: Vec<String> },
    /// A column is not there, and the first row may be a note rather than a header.
    #[error(
        "{path} has no column `{column}`, and its first row is not shown because it may be a note rather than a \
         header; start the file with a row that names the columns, or check --text and --encoding"
    )]
    #[non_exhaustive]
    NoHeader { path: PathBuf, column: String },
    /// Several columns fit a name equally well.
    #[error(
        "{path} has more than one column that could be `{column}`: {}; rename one, or give its exact name",
        list(found)
    )]
    #[non_exhaustive]
    AmbiguousColumn { path: PathBuf, column: String, found: Vec<String> },
    /// A column holds something that cannot be read as a string.
    #[error("the column `{column}` of {path} holds {found}{}", place.map(|place| format!(" in {place}")).unwrap_or_default())]
    #[non_exhaustive]
    Value { path: PathBuf, column: String, place: Option<Place>, found: &'static str },
    /// The file ends inside a quoted field.
    #[error(
        "{path} ends inside an open quote, in field {field} of {place}; the file is cut off, or the quote is never closed"
    )]
    #[non_exhaustive]
    OpenQuote { path: PathBuf, place: Place, field: usize },
    /// A quoted field goes on after its closing quote.
    #[error(
        "field {field} of {place} of {path} goes on after its closing quote; a quote is left open, \
         or a quote mark inside the field is not doubled"
    )]
    #[non_exhaustive]
    StrayQuote { path: PathBuf, place: Place, field: usize },
    /// A tab-separated file reads well both with and without quoting, and the rows differ.
    #[error(
        "the quote that opens in {place} of {path} spans several lines, each of which could be a row of its own; \
         save the file as CSV or JSON Lines, or quote the names in its header to show that it uses quoting"
    )]
    #[non_exhaustive]
    AmbiguousQuotes { path: PathBuf, place: Place },
    /// A row has more or fewer fields than the header.
    #[error(
        "{place} of {path} has the wrong number of fields: {found}, where the header has {expected}; \
         the file is cut off, or a field that holds the separator or a line break is not quoted"
    )]
    #[non_exhaustive]
    FieldCount { path: PathBuf, place: Place, expected: usize, found: usize },
    /// A line is not one JSON object.
    #[error("line {line} of {path} is not one JSON object: {problem}")]
    #[non_exhaustive]
    Json { path: PathBuf, line: u64, problem: String },
    /// The input is past a limit.
    #[error("{}{path} is over the limit of {limit}", place.map(|place| format!("{place} of ")).unwrap_or_default())]
    #[non_exhaustive]
    TooLarge { path: PathBuf, place: Option<Place>, limit: Limit },
    /// A stored file comes from a later release.
    #[error(
        "{path} has format version {found}, and this noteshift reads up to version {supported}; upgrade noteshift, or use another folder"
    )]
    #[non_exhaustive]
    NewerVersion { path: PathBuf, found: u64, supported: u64 },
    /// Vectors of two lengths claim the same encoder.
    #[error(
        "the encoder's vectors have both {expected} and {found} numbers, so it changed while its name and settings \
         did not; delete {path}"
    )]
    #[non_exhaustive]
    MixedWidths { path: PathBuf, expected: usize, found: usize },
    /// The ids and the embeddings differ in number.
    #[error("cannot write {path}: there are {ids} ids for {rows} embeddings")]
    #[non_exhaustive]
    IdCount { path: PathBuf, ids: usize, rows: usize },
    /// A shard is not a number from 1 to the number of shards.
    #[error("a shard is written I/N, with I from 1 to N, such as 1/8; `{given}` is not")]
    #[non_exhaustive]
    Shard { given: String },
}

impl Error {
    pub(crate) fn read(path: &Path, cause: io::Error) -> Self {
        Self::Read { path: path.into(), cause }
    }

    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        Self::Write { path: path.into(), cause }
    }

    pub(crate) fn damaged(path: &Path, format: &'static str, detail: impl ToString) -> Self {
        Self::Damaged { path: path.into(), format, detail: detail.to_string() }
    }

    pub(crate) fn too_large(path: &Path, place: Option<Place>, limit: Limit) -> Self {
        Self::TooLarge { path: path.into(), place, limit }
    }
}

impl From<Error> for noteshift_core::Error {
    fn from(error: Error) -> Self {
        if matches!(error, Error::Cancelled) { Self::Cancelled } else { Self::stage(error) }
    }
}

/// Where in a file something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub(crate) record: Option<u64>,
    pub(crate) line: Option<u64>,
}

impl Place {
    /// The record, counted from 1 without the header and empty rows.
    pub fn record(self) -> Option<u64> {
        self.record
    }

    /// The line of a text file on which the record starts, counted from 1.
    pub fn line(self) -> Option<u64> {
        self.line
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.record, self.line) {
            (Some(record), Some(line)) => write!(f, "record {record} (line {line})"),
            (Some(record), None) => write!(f, "record {record}"),
            (None, Some(line)) => write!(f, "line {line}"),
            (None, None) => f.write_str("a record"),
        }
    }
}

/// A limit on input, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes in one note's text.
    NoteBytes(u64),
    /// Bytes in one line or record.
    RecordBytes(u64),
    /// Fields in one record.
    Fields(u64),
    /// Notes in one file or folder.
    Notes(u64),
    /// Bytes in one file or folder, decompressed.
    TotalBytes(u64),
    /// How many times larger a gzipped file is once decompressed.
    Expansion(u64),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoteBytes(most) => write!(f, "{} for one note", size(most)),
            Self::RecordBytes(most) => write!(f, "{} for one record; a quote may be left open", size(most)),
            Self::Fields(most) => write!(f, "{most} fields in one record"),
            Self::Notes(most) => write!(f, "{most} notes; split it, or take a sample"),
            Self::TotalBytes(most) => write!(f, "{} once decompressed; split it, or take a sample", size(most)),
            Self::Expansion(most) => {
                write!(f, "{most} times its size once decompressed; if that is right, decompress it first")
            }
        }
    }
}

fn size(bytes: u64) -> String {
    match bytes.trailing_zeros() {
        30.. => format!("{} GiB", bytes >> 30),
        20.. => format!("{} MiB", bytes >> 20),
        _ => format!("{bytes} bytes"),
    }
}

/// Names from a file, made safe for a terminal.
fn list(names: &[String]) -> String {
    const SHOWN: usize = 60;
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let show = |name: &String| format!("`{}`", name.chars().map(escape).collect::<String>());
    let shown = names.iter().take(SHOWN).map(show).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => shown,
        count => format!("{shown} and {} more", count - SHOWN),
    }
}

fn other_files(count: usize, extensions: &[String]) -> String {
    match count {
        0 => String::new(),
        _ => format!(", only {count} of other kinds ({}); to read a table, name its file", list(extensions)),
    }
}
