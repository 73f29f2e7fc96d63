//! Why a file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

use crate::{Limit, Place};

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
        "cannot tell the format of {path}: give a file that ends in .csv, .tsv, .json, .jsonl or .ndjson (each may add \
         .gz), .parquet, .arrow, .feather, .xlsx or .xls, a folder, or - for standard input"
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
    /// A folder has no notes. `others` counts the files that it does have.
    #[error("the folder {path} has no .txt, .rtf or .html files and no tables{}", other_files(*others, extensions))]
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
    /// A delimited file has backslash escapes, and the reader was not told what to do with them.
    #[error(
        "{path} has backslash escapes, the way that {writer}; pass --backslash-escapes to read them, or \
         --no-backslash-escapes if the backslashes are the notes' own"
    )]
    #[non_exhaustive]
    Backslashes { path: PathBuf, writer: &'static str },
    /// A note is in base64, and the reader was not told to decode it.
    #[error("the note in {place} of {path} is in base64; pass --base64 to decode it")]
    #[non_exhaustive]
    Base64 { path: PathBuf, place: Place },
    /// A note in base64 is not text in the encoding.
    #[error(
        "the base64 in {place} of {path} does not hold valid {encoding}; name the notes' encoding with --encoding, \
         such as --encoding windows-1252"
    )]
    #[non_exhaustive]
    Base64Encoding { path: PathBuf, place: Place, encoding: &'static str },
    /// Rows are to be joined, and nothing tells which belong together.
    #[error("{path} has no column `id`, which --part needs to tell the rows of one note; name it with --id")]
    #[non_exhaustive]
    PartsWithoutIds { path: PathBuf },
    /// A row has no one place in its note.
    #[error("{place} of {path} {problem}, so the rows cannot be joined; check --id and --part")]
    #[non_exhaustive]
    Piece { path: PathBuf, place: Place, problem: &'static str },
    /// The files of a folder differ in their column of ids or patients.
    #[error("{path} and the files before it in its folder differ in whether they have the column `{column}`")]
    #[non_exhaustive]
    UnlikeParts { path: PathBuf, column: String },
    /// A folder keeps the files of its table's earlier versions.
    #[error(
        "{path} is a Delta, Hudi or Iceberg table, whose files include rows that were since changed or deleted; \
         write its current rows out as plain Parquet"
    )]
    #[non_exhaustive]
    VersionedTable { path: PathBuf },
    /// Every record was passed over.
    #[error("{path} has no note that can be read. Its records are: {counts}")]
    #[non_exhaustive]
    AllPassedOver { path: PathBuf, counts: String },
    /// A workbook lacks the sheet that was named, or that sheet is empty.
    #[error("{path} has no sheet `{sheet}` with anything in it; its sheets are {}", list(found))]
    #[non_exhaustive]
    MissingSheet { path: PathBuf, sheet: String, found: Vec<String> },
    /// More than one sheet has the text column.
    #[error("{path} has notes in several sheets: {}; name one with --sheet", list(found))]
    #[non_exhaustive]
    SeveralSheets { path: PathBuf, found: Vec<String> },
    /// A workbook needs a password.
    #[error("{path} is protected by a password; save a copy without one")]
    #[non_exhaustive]
    Encrypted { path: PathBuf },
    /// The format is behind a Cargo feature that this build lacks.
    #[error("reading {path} needs the feature `{feature}`, which this build lacks")]
    #[non_exhaustive]
    NotBuilt { path: PathBuf, feature: &'static str },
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

/// Names from a file, made safe for a terminal.
pub(crate) fn list(names: &[String]) -> String {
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
        _ => format!(", only {count} of other kinds ({})", list(extensions)),
    }
}
