//! CSV files, written a row at a time.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use noteshift_core::spreadsheet_text;

use crate::Error;
use crate::atomic::write_with;

/// Takes the rows of [`write_csv`].
pub struct CsvWriter<'a> {
    path: &'a Path,
    writer: csv::Writer<&'a mut dyn Write>,
}

impl CsvWriter<'_> {
    /// Adds a row, which must be as wide as the first. A cell that a spreadsheet would run as a formula gets an
    /// apostrophe before it.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Error> {
        let written =
            cells.into_iter().try_for_each(|cell| self.writer.write_field(spreadsheet_text(cell.as_ref()).as_bytes()));
        let ended = written.and_then(|()| self.writer.write_record(None::<&[u8]>));
        ended.map_err(|cause| Error::write(self.path, cause.into()))
    }
}

impl fmt::Debug for CsvWriter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CsvWriter").field("path", &self.path).finish_non_exhaustive()
    }
}

/// Writes the rows that `fill` gives, header first, gzipped if the name ends in `.gz`.
///
/// Like [`write_atomic`](crate::write_atomic), this writes the whole file or leaves the old one, also when `fill` fails.
pub fn write_csv<E: From<Error>>(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut CsvWriter<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let path = path.as_ref();
    let mut failure = None;
    let write_rows = |output: &mut dyn Write| {
        let mut rows =
            CsvWriter { path, writer: csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(output) };
        failure = fill(&mut rows).err();
        if failure.is_some() { Err(io::ErrorKind::Other.into()) } else { rows.writer.flush() }
    };
    let written = write_with(path, |file| {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            return write_rows(file);
        }
        let mut packed = GzEncoder::new(file, Compression::fast());
        write_rows(&mut packed)?;
        packed.try_finish()
    });
    failure.map_or_else(|| Ok(written?), Err)
}
