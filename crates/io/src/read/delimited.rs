//! CSV and TSV.

use noteshift_core::Note;

use super::Source;
use super::header::{self, Header};
use super::notes::{Notes, Sink};
use super::records::{Dialect, Record, Records};
use crate::{Error, Place};

pub(super) fn read(source: Source<'_>, usual_separator: u8, sink: Sink<'_>) -> Result<(), Error> {
    let header = header::find(source, usual_separator)?;
    let quoting = header.dialect.separator != b'\t' || header.record.quoted || tabs_are_quoted(source, &header)?;
    let mut records = Records::open(source, Dialect { quoting, ..header.dialect })?;
    read_table(source, &header, &mut records, sink).map(drop)
}

/// Some programs quote tab-separated fields and others write quote marks as text, so the whole file decides.
fn tabs_are_quoted(source: Source<'_>, header: &Header) -> Result<bool, Error> {
    let open = |quoting| Records::open(source, Dialect { quoting, ..header.dialect });
    let mut records = open(true)?;
    let quoted = read_table(source, header, &mut records, &mut |_: Note| Ok(()));
    let quotes = records.quotes;
    let unquoted = || read_table(source, header, &mut open(false)?, &mut |_: Note| Ok(())).map(|_| false);
    match quoted {
        Ok(_) if quotes.stray && quotes.closed => Ok(unquoted().unwrap_or(true)),
        Ok(Some(place)) if unquoted().is_ok() => Err(Error::AmbiguousQuotes { path: source.path.into(), place }),
        Ok(_) => Ok(true),
        Err(Error::StrayQuote { .. } | Error::OpenQuote { .. } | Error::FieldCount { .. }) if quotes.stray => Ok(false),
        Err(error @ Error::OpenQuote { .. }) if quotes.closed || quotes.cut => Err(error),
        Err(error @ (Error::OpenQuote { .. } | Error::FieldCount { .. })) => unquoted().map_err(|_| error),
        Err(error) => Err(error),
    }
}

/// Returns the place of the first record that spans several lines.
fn read_table(
    source: Source<'_>,
    header: &Header,
    records: &mut Records<'_>,
    sink: Sink<'_>,
) -> Result<Option<Place>, Error> {
    let names: Vec<_> = header.record.fields().collect();
    let mut notes = Notes::new(source, &names, sink)?;
    let mut first_multiline = None;
    let mut record = Record::default();
    records.skip_lines(header.record.last_line)?;
    while let Some(place) = records.read_row(&mut record, &header.record, notes.next_record())? {
        if record.last_line > record.first_line {
            first_multiline.get_or_insert(place);
        }
        notes.push(place.line, |column| record.field(column))?;
    }
    Ok(first_multiline)
}
