//! Where a fault is, and which limit it passed.

use std::fmt;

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
    /// How many times larger a compressed file is once decompressed.
    Expansion(u64),
    /// Bytes from standard input or another stream.
    StreamBytes(u64),
    /// Cells in a workbook.
    Cells(u64),
    /// Groups within groups in RTF.
    Depth(u64),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoteBytes(most) => write!(f, "{} for one note", size(most)),
            Self::RecordBytes(most) => write!(f, "{} for one record; a quote may be left open", size(most)),
            Self::Fields(most) => write!(f, "{most} fields in one record"),
            Self::Notes(most) => write!(f, "{most} notes; split it, or take a sample"),
            Self::TotalBytes(most) => write!(f, "{} once decompressed; split it, or take a sample", size(most)),
            Self::StreamBytes(most) => write!(f, "{} for a stream; save it as a file", size(most)),
            Self::Cells(most) => write!(f, "{most} cells in a workbook; save the notes as CSV"),
            Self::Depth(most) => write!(f, "{most} nested groups in RTF"),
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
