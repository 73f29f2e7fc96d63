//! CSV and TSV.

use noteshift_core::Note;

use super::Source;
use super::header::{self, Header};
use super::notes::Notes;
use super::records::{Dialect, Record, Records};
use crate::{Error, Place};

pub(super) fn read(source: Source<'_>, usual_separator: u8) -> Result<Vec<Note>, Error> {
    let header = header::find(source, usual_separator)?;
    let open = |quoting| Records::open(source, Dialect { separator: header.separator, quoting });
    let mut records = open(true)?;
    let quoted = read_table(source, &header, &mut records);
    if header.separator != b'\t' || header.record.quoted {
        return quoted.map(|table| table.notes);
    }

    // Some programs quote tab-separated fields and others write quote marks as text, so the whole file decides.
    let quotes = records.quotes;
    let unquoted = || read_table(source, &header, &mut open(false)?).map(|table| table.notes);
    match quoted {
        Ok(table) if quotes.stray && quotes.closed => Ok(unquoted().unwrap_or(table.notes)),
        Ok(Table { first_multiline: Some(place), notes }) => match unquoted() {
            Ok(_) => Err(Error::AmbiguousQuotes { path: source.path.into(), place }),
            Err(_) => Ok(notes),
        },
        Ok(table) => Ok(table.notes),
        Err(Error::StrayQuote { .. } | Error::OpenQuote { .. } | Error::FieldCount { .. }) if quotes.stray => {
            unquoted()
        }
        Err(error @ Error::OpenQuote { .. }) if quotes.closed || quotes.cut => Err(error),
        Err(error @ (Error::OpenQuote { .. } | Error::FieldCount { .. })) => unquoted().map_err(|_| error),
        Err(error) => Err(error),
    }
}

struct Table {
    notes: Vec<Note>,
    first_multiline: Option<Place>,
}

fn read_table(source: Source<'_>, header: &Header, records: &mut Records<'_>) -> Result<Table, Error> {
    let names: Vec<_> = header.record.fields().collect();
    let mut notes = Notes::new(source, &names)?;
    let mut first_multiline = None;
    let mut record = Record::default();
    records.skip_lines(header.record.last_line)?;
    while let Some(place) = records.read_row(&mut record, &header.record, notes.next_record())? {
        if record.last_line > record.first_line {
            first_multiline.get_or_insert(place);
        }
        notes.push(place.line, |column| record.field(column))?;
    }
    Ok(Table { notes: notes.finish(), first_multiline })
}
