//! CSV and TSV.

use super::Source;
use super::escapes;
use super::header::{self, Header};
use super::notes::Notes;
use super::records::{Dialect, Record, Records};
use crate::{Error, Place};

pub(super) fn read(source: Source<'_>, usual_separator: u8, notes: &mut Notes<'_>) -> Result<(), Error> {
    let header = header::find(source, usual_separator)?;
    let choice = source.reader.backslash_escapes;
    let refusal = |dialect: Dialect| Error::Backslashes { path: source.path.into(), writer: dialect.escapes.writer() };
    // Notes have commas in them, so escapes break a CSV file. Other files may read well, and wrongly.
    let looks_first = choice.unwrap_or(header.dialect.separator != b',');
    let dialect = match looks_first.then(|| escapes::find(source, &header)).flatten() {
        Some(dialect) if choice.is_none() => return Err(refusal(dialect)),
        Some(dialect) => dialect,
        None if header.dialect.separator != b'\t' || header.record.quoted => header.dialect,
        None => Dialect { quoting: tabs_are_quoted(source, &header)?, ..header.dialect },
    };
    read_table(source, &header, dialect, notes).map_err(|error| match error {
        Error::StrayQuote { .. } | Error::OpenQuote { .. } | Error::FieldCount { .. } if choice.is_none() => {
            escapes::find(source, &header).map_or(error, refusal)
        }
        _ => error,
    })
}

/// Some programs quote tab-separated fields and others write quote marks as text, so the whole file decides.
fn tabs_are_quoted(source: Source<'_>, header: &Header) -> Result<bool, Error> {
    let open = |quoting| Records::open(source, Dialect { quoting, ..header.dialect });
    let mut records = open(true)?;
    let quoted = rehearse(header, &mut records);
    let quotes = records.quotes;
    let unquoted = || rehearse(header, &mut open(false)?).map(|_| false);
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

/// Reads the rows and keeps none. Returns the place of the first that spans several lines.
pub(super) fn rehearse(header: &Header, records: &mut Records<'_>) -> Result<Option<Place>, Error> {
    let (mut record, mut number, mut first_multiline) = (Record::default(), 1, None);
    records.skip_lines(header.record.last_line)?;
    while let Some(place) = records.read_row(&mut record, &header.record, number)? {
        if record.last_line > record.first_line {
            first_multiline.get_or_insert(place);
        }
        number += 1;
        if number > super::limits::NOTES {
            break;
        }
    }
    Ok(first_multiline)
}

fn read_table(source: Source<'_>, header: &Header, dialect: Dialect, notes: &mut Notes<'_>) -> Result<(), Error> {
    let mut table = notes.table(source.path, &header.record.fields().collect::<Vec<_>>())?;
    let (mut records, mut record) = (Records::open(source, dialect)?, Record::default());
    records.skip_lines(header.record.last_line)?;
    while let Some(place) = records.read_row(&mut record, &header.record, table.next_record())? {
        table.push(place.line, |column| record.field(column))?;
    }
    Ok(())
}
