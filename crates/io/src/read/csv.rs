//! CSV files that are too large to hold, a row at a time.

use std::fmt;
use std::path::{Path, PathBuf};

use super::columns::{self, alike};
use super::header::{self, Header};
use super::records::{Record, Records};
use super::{Reader, Source, limits};
use crate::{Error, Place};

/// Some columns of a UTF-8 CSV file, perhaps gzipped, to be read a row at a time.
///
/// The header, the separator and faults in the file are found as [`Reader`] finds them.
pub struct CsvReader<const N: usize> {
    path: PathBuf,
    reader: Reader,
    header: Header,
    columns: [usize; N],
}

impl<const N: usize> CsvReader<N> {
    /// Finds these columns, in any letter case.
    pub fn open(path: impl AsRef<Path>, names: [&str; N]) -> Result<Self, Error> {
        const { assert!(N > 0, "the header is found by a column's name") };
        let path = path.as_ref();
        let reader = Reader::new().with_text_column(names[0]).with_max_bytes(limits::STREAMED_BYTES);
        let reader = names[1..].iter().fold(reader, |reader, &name| reader.with_attribute(name));
        let header = header::find(Source::file(path, &reader), b',')?;
        let found: Vec<_> = header.record.fields().collect();
        let mut columns = [0; N];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = columns::require(path, name, &found)?;
        }
        Ok(Self { path: path.into(), reader, header, columns })
    }

    /// Whether the file has a column, asked for or not.
    pub fn has_column(&self, name: &str) -> bool {
        self.header.record.fields().any(|found| alike(found, name))
    }

    /// Hands each row's place and cells to `visit`, and tells whether the file ends with a line break. One that does
    /// not may have been cut off in its last cell.
    pub fn for_each<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Place, [&str; N]) -> Result<(), E>,
    ) -> Result<bool, E> {
        let source = Source::file(&self.path, &self.reader);
        let mut records = Records::open(source, self.header.dialect)?;
        records.skip_lines(self.header.record.last_line)?;
        let (mut record, mut number) = (Record::default(), 1);
        while let Some(place) = records.read_row(&mut record, &self.header.record, number)? {
            visit(place, self.columns.map(|column| record.field(column)))?;
            number += 1;
        }
        Ok(records.ended_with_line_break())
    }
}

impl<const N: usize> fmt::Debug for CsvReader<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CsvReader").field("path", &self.path).finish_non_exhaustive()
    }
}
