//! Finds a delimited file's header and separator, by looking for the text column's name.

use super::columns::{LONGEST_NAME, alike};
use super::escapes::Escapes;
use super::records::{Dialect, Record, Records};
use super::{Source, omop};
use crate::Error;

const SEPARATORS: [u8; 4] = *b",\t;|";
/// How many rows, empty ones aside, may come before the header.
pub(super) const TITLE_ROWS: usize = 20;
/// No title is this long, so the search ends at such a row and does not hold many of them.
const TITLE_BYTES: usize = 1 << 20;
const PADDED_ROWS: usize = 200;

pub(super) struct Header {
    pub(super) dialect: Dialect,
    pub(super) record: Record,
}

/// `usual` is the separator that the file's extension suggests.
pub(super) fn find(source: Source<'_>, usual: u8) -> Result<Header, Error> {
    let mut readings = Vec::new();
    let mut fault = None;
    let separators = || [usual].into_iter().chain(SEPARATORS.into_iter().filter(|&other| other != usual));
    // Quoted names are found after padding only once it is taken off.
    for (separator, padded) in [false, true].into_iter().flat_map(|padded| separators().map(move |one| (one, padded))) {
        let mut rows: Vec<Record> = Vec::new();
        let dialect = Dialect { separator, quoting: true, padded, escapes: Escapes::None };
        let mut records = Records::open(source, dialect)?;
        let mut record = Record::default();
        while rows.len() <= TITLE_ROWS && rows.last().is_none_or(could_be_title) {
            match records.read(&mut record, None) {
                Ok(true) if record.is_blank() => {}
                Ok(true) if is_header(source, &record, &rows) && (record.len() > 1 || separator == usual) => {
                    let header = Header { dialect, record };
                    return Ok(as_padded(source, &header).unwrap_or(header));
                }
                Ok(true) => rows.push(record.clone()),
                Ok(false) => break,
                // Quotes look wrong under the wrong separator.
                Err(error @ (Error::StrayQuote { .. } | Error::OpenQuote { .. })) => {
                    fault.get_or_insert(error);
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        readings.extend((!padded).then_some(rows));
    }
    if readings.iter().all(Vec::is_empty) {
        return Err(fault.unwrap_or_else(|| Error::Empty { path: source.path.into() }));
    }
    Err(missing_column(source, &readings))
}

/// The header read again, if it and the first rows have a space after every separator. Spaces in the header alone say
/// nothing about the notes.
fn as_padded(source: Source<'_>, header: &Header) -> Option<Header> {
    if header.record.len() == 1 || !header.record.fields().skip(1).all(|name| name.starts_with(' ')) {
        return None;
    }
    let dialect = Dialect { padded: true, ..header.dialect };
    let mut records = Records::open(source, dialect).ok()?;
    let [mut record, mut row] = [Record::default(), Record::default()];
    records.skip_lines(header.record.first_line - 1).and_then(|()| records.read(&mut record, None)).ok()?;
    (0..PADDED_ROWS).take_while(|_| records.read(&mut row, None).unwrap_or(false)).for_each(drop);
    (!records.lacked_padding).then_some(Header { dialect, record })
}

/// Which of a sheet's first rows is the header.
#[cfg(feature = "excel")]
pub(super) fn among(source: Source<'_>, rows: &[Record]) -> Option<usize> {
    (0..rows.len()).find(|&row| is_header(source, &rows[row], &rows[..row]))
}

fn is_header(source: Source<'_>, row: &Record, above: &[Record]) -> bool {
    if omop::is_note_table(&row.fields().collect::<Vec<_>>()) {
        return true;
    }
    let mut named = source.reader.columns.wanted().map(|column| row.fields().any(|name| alike(name, column)));
    if named.next() != Some(true) {
        return false;
    }
    // One name alone could be a value under another header. A title is narrower than its table, or set apart from it.
    let set_apart = above.last().is_some_and(|title| title.last_line + 1 < row.first_line);
    named.any(|found| found) || above.iter().all(|title| filled(title) < filled(row) + usize::from(set_apart))
}

fn could_be_title(row: &Record) -> bool {
    row.fields().map(str::len).sum::<usize>() < TITLE_BYTES
}

fn filled(row: &Record) -> usize {
    row.fields().filter(|field| !field.trim().is_empty()).count()
}

/// The error for a file with no text column, given its first rows under each separator.
pub(super) fn missing_column(source: Source<'_>, readings: &[Vec<Record>]) -> Error {
    let (path, column) = (source.path.into(), source.reader.columns.text().to_owned());
    // A table starts at the first row that has several names and is as wide as the next.
    let starts = readings.iter().filter_map(|rows| {
        let mut tables = (0..rows.len()).map(|start| &rows[start..]);
        tables.find(|rows| filled(&rows[0]) > 1 && rows.get(1).is_none_or(|next| next.len() == rows[0].len()))
    });
    let table = starts.min_by_key(|rows| (rows[0].first_line, usize::MAX - rows[0].len()));
    let first_line = readings.iter().flatten().map(|row| row.first_line).min();
    let mut likely = table.into_iter().chain(readings.first().map(Vec::as_slice));
    match likely.find(|rows| starts_with_names(source, rows, rows.first().map(|row| row.first_line) == first_line)) {
        Some(rows) => Error::MissingColumn { path, column, found: rows[0].fields().map(str::to_owned).collect() },
        None => Error::NoHeader { path, column },
    }
}

/// Whether the first row is plainly column names, and so safe to show. Below the top of the file, a row of single words is
/// as likely to be a short note.
fn starts_with_names(source: Source<'_>, rows: &[Record], is_top: bool) -> bool {
    let Some(row) = rows.first() else { return false };
    let names = || row.fields().map(str::trim);
    let is_number = |field: &str| field.contains(|c: char| c.is_ascii_digit()) && !field.contains(char::is_alphabetic);
    let is_prose = |name: &str| {
        name.chars().count() > LONGEST_NAME || name.split_whitespace().count() > 6 || name.contains(char::is_control)
    };
    if names().any(is_prose) {
        return false;
    }
    if source.reader.columns.wanted().any(|column| names().any(|name| alike(name, column))) {
        return true;
    }
    if names().any(is_number) {
        return false;
    }
    let above_numbers = |next: &Record| {
        next.len() == row.len() && names().zip(next.fields()).any(|(name, value)| !name.is_empty() && is_number(value))
    };
    let is_word = |name: &str| name.chars().all(|c| c.is_alphabetic() || c == '_');
    match row.len() {
        1 => names().all(|name| is_word(name) && (name.contains('_') || !name.contains(char::is_uppercase))),
        _ => (is_top && names().all(is_word)) || rows.get(1).is_some_and(above_numbers),
    }
}
