//! Why a table could not be read.

use std::io;
use std::path::{Path, PathBuf};

use noteshift_core::{CodeKind, IcdVersion};

use crate::TableId;
use crate::files::MAX_BYTES;
use crate::parse::{MAX_OPTIONS, MAX_TABLE_OPTIONS};

/// Why a table could not be read. No variant quotes the file, which may be a file of notes given by mistake.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file or folder could not be opened or read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The file's name is not one of CMS's or NBER's.
    #[error("the name of {} does not tell which GEM table it is", path.display())]
    #[non_exhaustive]
    UnknownTable {
        /// The file.
        path: PathBuf,
    },
    /// No file in the folder is named as a table.
    #[error("{} holds no GEM table with a name such as 2018_I10gem.txt or gem_pcsi9.txt", folder.display())]
    #[non_exhaustive]
    NoTables {
        /// The folder.
        folder: PathBuf,
    },
    /// Two files in a folder hold the same table, perhaps from different years.
    #[error("{} and {} are both the table {table_id}: keep one in the folder", first.display(), second.display())]
    #[non_exhaustive]
    TwoEditions {
        /// The table.
        table_id: TableId,
        /// One file.
        first: PathBuf,
        /// The other.
        second: PathBuf,
    },
    /// The content is not a table of that direction.
    #[error("{}: {fault}", place(path.as_deref(), *line))]
    #[non_exhaustive]
    Format {
        /// The file, if the table came from one.
        path: Option<PathBuf>,
        /// The line, counted from 1, if the fault lies in one.
        line: Option<usize>,
        /// What is wrong.
        fault: Fault,
    },
}

/// What is wrong with a table's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// There is no row.
    #[error("it has no rows")]
    Empty,
    /// The file is far larger than any real table.
    #[error("it is larger than {} MiB, so it is no GEM table", MAX_BYTES >> 20)]
    TooLarge,
    /// The file is a gzip or zip archive, or a workbook.
    #[error("it is compressed or a workbook: unpack it, and give the plain text file")]
    Packed,
    /// The file is in an encoding such as UTF-16, or is not text.
    #[error("it is not ASCII or UTF-8 text: save it as UTF-8")]
    NotText,
    /// A line lacks a field, as the last does in a file cut short, or has too many.
    #[error("expected {expected} fields, with a source code, a target code and flags, but found {found}")]
    #[non_exhaustive]
    Fields {
        /// The header's fields, or three.
        expected: usize,
        /// The line's fields.
        found: usize,
    },
    /// The flags are not five digits, of which the first three are 0 or 1.
    #[error("the flags are not five digits such as 10000: is the file cut short, or has it lost its leading zeros?")]
    Flags,
    /// A code does not have the shape of its system.
    #[error("the {column} is not an {version} {kind} code: is this another table, or has it lost its leading zeros?")]
    #[non_exhaustive]
    Code {
        /// `source` or `target`.
        column: &'static str,
        /// The version that the column should hold.
        version: IcdVersion,
        /// The kind that it should hold.
        kind: CodeKind,
    },
    /// The rows multiply out to far more options than any real table's.
    #[error("the rows give more than {MAX_OPTIONS} options for one code, or {MAX_TABLE_OPTIONS} in all")]
    TooManyOptions,
}

impl Error {
    pub(crate) fn format(path: Option<&Path>, line: Option<usize>, fault: Fault) -> Self {
        Self::Format { path: path.map(Path::to_owned), line, fault }
    }
}

fn place(path: Option<&Path>, line: Option<usize>) -> String {
    let table = path.map_or_else(|| "the GEM table".to_owned(), |path| path.display().to_string());
    line.map_or_else(|| table.clone(), |line| format!("{table}, line {line}"))
}

impl From<Error> for noteshift_core::Error {
    fn from(error: Error) -> Self {
        Self::stage(error)
    }
}
