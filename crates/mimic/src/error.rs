//! Why MIMIC could not be read.

use std::io;
use std::path::PathBuf;

use noteshift_io::Place;

use crate::MimicVersion;

/// Why MIMIC could not be read. No variant holds note text or the value of a cell.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// A file is unreadable, cut off or not CSV, or lacks a column.
    #[error(transparent)]
    File(#[from] noteshift_io::Error),
    /// The system would not list a folder.
    #[error("cannot read the folder {path}: {cause}")]
    #[non_exhaustive]
    Folder { path: PathBuf, cause: io::Error },
    /// The system would not read a table.
    #[error("cannot read {path}: {cause}")]
    #[non_exhaustive]
    Unreadable { path: PathBuf, cause: io::Error },
    /// A table is not as it was published.
    #[error(
        "{path} does not match its checksum in {sums}, so it is cut short, damaged or changed; download it again, or if \
         you changed it on purpose, put its new checksum there"
    )]
    #[non_exhaustive]
    Checksum { path: PathBuf, sums: PathBuf },
    /// A table has rows for the earlier patients, and none for the last.
    #[error(
        "{path} seems to be cut short: it has no row for any of the last {count} patients; if it is meant to be so, list \
         its checksum in a SHA256SUMS.txt beside it"
    )]
    #[non_exhaustive]
    EndsEarly { path: PathBuf, count: usize },
    /// A table has fewer rows than in the release that has this many admissions.
    #[error(
        "{path} seems to be cut short: it has {rows} rows, and its release has {published}; if it is meant to be so, list \
         its checksum in a SHA256SUMS.txt beside it"
    )]
    #[non_exhaustive]
    FewerRows { path: PathBuf, rows: usize, published: usize },
    /// An output is named as another format.
    #[error("{path} would hold CSV, so end its name in .csv or .csv.gz")]
    #[non_exhaustive]
    NotCsv { path: PathBuf },
    /// A table is not there.
    #[error("{folder} has no table `{table}`: expected {expected}, plain or with .gz")]
    #[non_exhaustive]
    MissingTable { folder: PathBuf, table: &'static str, expected: &'static str },
    /// A folder holds the other database.
    #[error("{folder} holds {found}, where {expected} is needed")]
    #[non_exhaustive]
    WrongVersion { folder: PathBuf, expected: MimicVersion, found: MimicVersion },
    /// A cell does not hold what its column should.
    #[error("the column `{column}` of {path} does not hold {expected} in {place}")]
    #[non_exhaustive]
    Value { path: PathBuf, column: &'static str, place: Place, expected: &'static str },
    /// Two rows have the same identifier.
    #[error("{place} of {path} repeats an earlier `{column}`")]
    #[non_exhaustive]
    Repeated { path: PathBuf, column: &'static str, place: Place },
    /// A table lacks rows that the others show it should have.
    #[error("{path} is cut short, or is not from the same release as the other tables: it lacks {count} of the {what}")]
    #[non_exhaustive]
    Incomplete { path: PathBuf, count: usize, what: &'static str },
    /// A table of notes has none that can be used.
    #[error("{path} has no discharge summary of any of the admissions; the open demos have no notes")]
    #[non_exhaustive]
    NoNotes { path: PathBuf },
    /// A table of notes was not the same on the second reading.
    #[error("{path} changed while it was being read")]
    #[non_exhaustive]
    Changed { path: PathBuf },
    /// A name fits no lab test, or several. `candidates` describes those that it fits or resembles.
    #[error("`{name}` is not the item id or label of exactly one lab test in {path}{}", suggest(candidates))]
    #[non_exhaustive]
    Lab { path: PathBuf, name: String, candidates: Vec<String> },
}

fn suggest(candidates: &[String]) -> String {
    if candidates.is_empty() { String::new() } else { format!("; give an item id, such as {}", candidates.join(", ")) }
}

impl From<Error> for noteshift_core::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::File(error) => error.into(),
            other => Self::stage(other),
        }
    }
}
