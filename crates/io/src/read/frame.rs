//! Tables in memory, and what else notes can be read from.

use std::path::Path;

use arrow_array::ArrayRef;
use noteshift_core::Corpus;

use super::arrow_cells::Cells;
use super::notes::Notes;
use super::{Reader, Source};
use crate::Error;

/// A table in memory whose columns are fetched only if they are read, such as a data frame of another language.
///
/// ```
/// use std::sync::Arc;
///
/// use noteshift_io::arrow_array::{ArrayRef, StringArray};
/// use noteshift_io::{Frame, Reader};
///
/// struct Texts(Vec<&'static str>);
///
/// impl Frame for Texts {
///     fn columns(&self) -> Vec<String> {
///         vec!["text".into()]
///     }
///
///     fn column(&self, _: usize) -> Result<Vec<ArrayRef>, &'static str> {
///         Ok(vec![Arc::new(StringArray::from(self.0.clone()))])
///     }
/// }
///
/// assert_eq!(Reader::new().read_frame("a list", &Texts(vec!["No fever."]))?.texts(), ["No fever."]);
/// # Ok::<(), noteshift_io::Error>(())
/// ```
pub trait Frame: Send + Sync {
    /// The names of its columns.
    fn columns(&self) -> Vec<String>;

    /// The values of one of those, in chunks of any length. The error ends the sentence "the column holds …".
    fn column(&self, index: usize) -> Result<Vec<ArrayRef>, &'static str>;
}

/// What a workflow has a [`Reader`] of its own choosing read. Any path is one.
///
/// ```
/// use noteshift_core::Corpus;
/// use noteshift_io::{Error, Origin, Reader};
///
/// struct Download(Vec<u8>);
///
/// impl Origin for Download {
///     fn read_with(&self, reader: &Reader) -> Result<Corpus, Error> {
///         reader.read_from("the download", &self.0[..])
///     }
/// }
/// ```
pub trait Origin {
    /// Its notes. It may be read more than once.
    fn read_with(&self, reader: &Reader) -> Result<Corpus, Error>;
}

impl<P: AsRef<Path>> Origin for P {
    fn read_with(&self, reader: &Reader) -> Result<Corpus, Error> {
        reader.read(self)
    }
}

pub(super) fn read(source: Source<'_>, frame: &dyn Frame, notes: &mut Notes<'_>) -> Result<(), Error> {
    let (path, names) = (source.path, frame.columns());
    let mut table = notes.table(path, &names)?;
    let used = table.used();
    let refuse =
        |column: usize, found| Error::Value { path: path.into(), column: names[column].clone(), place: None, found };

    let fetch = |&column: &usize| frame.column(column).map_err(|found| refuse(column, found));
    let chunks: Vec<Vec<ArrayRef>> = used.iter().map(fetch).collect::<Result<_, _>>()?;
    let lengths: Vec<usize> = chunks.iter().map(|chunks| chunks.iter().map(|chunk| chunk.len()).sum()).collect();
    if lengths.iter().any(|&length| length != lengths[0]) {
        return Err(Error::damaged(path, "a table", "its columns differ in length"));
    }
    let mut columns = Vec::new();
    for (&column, chunks) in used.iter().zip(&chunks) {
        let cells = chunks.iter().map(|chunk| Cells::of(chunk, table.layout().takes_lists(column)));
        columns.push(cells.collect::<Result<Vec<_>, _>>().map_err(|found| refuse(column, found))?);
    }

    let mut columns: Vec<_> = columns.iter().map(|chunks| chunks.iter().flat_map(Cells::iter)).collect();
    while let Some(row) = columns.iter_mut().map(Iterator::next).collect::<Option<Vec<&str>>>() {
        table.push(None, |column| row[used.partition_point(|&earlier| earlier < column)])?;
    }
    Ok(())
}
