//! Lines to records of fields, as in RFC 4180.
//!
//! The `csv` crate accepts any bytes: it closes an open quote at the end of the file, and reads on past a stray one.
//! Either would merge notes in silence, so fields are split here.

use std::path::Path;

use super::escapes::{EscapeUse, Escapes};
use super::lines::Lines;
use super::{Source, limits};
use crate::{Error, Limit, Place};

/// How a file separates its fields.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) separator: u8,
    /// Whether a quote mark at the start of a field opens a quote, rather than being text.
    pub(super) quoting: bool,
    /// Whether a space after a separator belongs to it, as in `id, text`.
    pub(super) padded: bool,
    pub(super) escapes: Escapes,
}

#[derive(Clone, Default)]
pub(super) struct Record {
    text: String,
    ends: Vec<usize>,
    pub(super) first_line: u64,
    pub(super) last_line: u64,
    /// Whether any field was quoted.
    pub(super) quoted: bool,
}

impl Record {
    #[cfg(feature = "excel")]
    pub(super) fn of<'a>(fields: impl Iterator<Item = &'a str>, line: u64) -> Self {
        let mut record = Self { first_line: line, last_line: line, ..Self::default() };
        for field in fields {
            record.text.push_str(field);
            record.ends.push(record.text.len());
        }
        record
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn field(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.field(index))
    }

    /// Whether this is an empty row. A lone `""` is not: it is how a table of one column writes an empty text.
    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty() && !(self.quoted && self.len() == 1)
    }
}

/// What the quote marks so far say about the program that wrote the file.
#[derive(Clone, Copy, Default)]
pub(super) struct QuoteUse {
    /// A field was properly quoted.
    pub(super) closed: bool,
    /// A quote mark stood where a program that quotes would not have put it.
    pub(super) stray: bool,
    /// The file stopped part of the way through the line that opened a quote.
    pub(super) cut: bool,
}

pub(super) struct Records<'a> {
    path: &'a Path,
    lines: Lines<'a>,
    dialect: Dialect,
    pub(super) quotes: QuoteUse,
    pub(super) escapes: EscapeUse,
    /// Whether a value has come straight after a separator, with no space or quote mark.
    pub(super) lacked_padding: bool,
}

impl<'a> Records<'a> {
    pub(super) fn open(source: Source<'a>, dialect: Dialect) -> Result<Self, Error> {
        Ok(Self {
            path: source.path,
            lines: Lines::open(source)?,
            dialect,
            quotes: QuoteUse::default(),
            escapes: EscapeUse::default(),
            lacked_padding: false,
        })
    }

    pub(super) fn skip_lines(&mut self, count: u64) -> Result<(), Error> {
        (0..count).try_for_each(|_| self.lines.next().map(drop))
    }

    pub(super) fn ended_with_line_break(&self) -> bool {
        !self.lines.broke_off
    }

    /// Fills `record` with the next row of the table under `header`, which is row `number`, and gives its place.
    pub(super) fn read_row(
        &mut self,
        record: &mut Record,
        header: &Record,
        number: u64,
    ) -> Result<Option<Place>, Error> {
        while self.read(record, Some(number))? {
            // Files that were joined end to end repeat their header.
            if record.is_blank() || (header.len() > 1 && record.text == header.text && record.ends == header.ends) {
                continue;
            }
            let place = Place { record: Some(number), line: Some(record.first_line) };
            let (expected, found) = (header.len(), record.len());
            if found != expected {
                return Err(Error::FieldCount { path: self.path.into(), place, expected, found });
            }
            return Ok(Some(place));
        }
        Ok(None)
    }

    /// Fills `record` with the next one, or returns false at the end. Errors call it `number`.
    pub(super) fn read(&mut self, record: &mut Record, number: Option<u64>) -> Result<bool, Error> {
        record.text.clear();
        record.ends.clear();
        record.quoted = false;
        record.first_line = self.lines.number() + 1;
        let place = Place { record: number, line: Some(record.first_line) };
        let separator = char::from(self.dialect.separator);

        let Some(mut rest) = self.lines.next()? else { return Ok(false) };
        loop {
            let field = record.len() + 1;
            if field as u64 > limits::FIELDS {
                return Err(Error::too_large(self.path, Some(place), Limit::Fields(limits::FIELDS)));
            }
            if self.dialect.quoting && rest.starts_with('"') {
                record.quoted = true;
                let mut cut = !rest.ends_with(['\n', '\r']);
                rest = &rest[1..];
                rest = loop {
                    let escapes = (self.dialect.escapes == Escapes::Spark).then_some(&mut self.escapes);
                    if let Some(after) = unquote(rest, &mut record.text, escapes) {
                        break after.trim_start_matches([' ', '\n', '\r']);
                    }
                    if record.text.len() as u64 > limits::RECORD_BYTES {
                        return Err(Error::too_large(self.path, Some(place), Limit::RecordBytes(limits::RECORD_BYTES)));
                    }
                    let Some(line) = self.lines.next()? else {
                        self.quotes.cut = cut;
                        return Err(Error::OpenQuote { path: self.path.into(), place, field });
                    };
                    (rest, cut) = (line, false);
                };
                if !rest.is_empty() && !rest.starts_with(separator) {
                    self.quotes.stray = true;
                    return Err(Error::StrayQuote { path: self.path.into(), place, field });
                }
                self.quotes.closed = true;
            } else if self.dialect.escapes == Escapes::Postgres {
                // In a table of one column, a null is a blank note.
                record.quoted |= rest.starts_with("\\N");
                rest = self.escapes.bare_field(rest, separator, &mut record.text);
            } else {
                let (value, after) = rest.split_at(rest.find(separator).unwrap_or(rest.len()));
                self.quotes.stray |= value.contains('"');
                record.text.push_str(value.trim_end_matches(['\n', '\r']));
                rest = after;
            }
            record.ends.push(record.text.len());
            match rest.strip_prefix(separator) {
                Some(next) => rest = next,
                None => break,
            }
            if self.dialect.padded {
                self.lacked_padding |= rest.starts_with(|next| ![' ', '"', '\n', '\r', separator].contains(&next));
                rest = rest.strip_prefix(' ').unwrap_or(rest);
            }
        }
        record.last_line = self.lines.number();
        Ok(true)
    }
}

/// Adds quoted text to `field`, and returns what follows the closing quote if that is on this line.
fn unquote<'a>(mut line: &'a str, field: &mut String, mut escapes: Option<&mut EscapeUse>) -> Option<&'a str> {
    let escape = if escapes.is_some() { b'\\' } else { b'"' };
    while let Some(at) = memchr::memchr2(b'"', escape, line.as_bytes()) {
        field.push_str(&line[..at]);
        let after = &line[at + 1..];
        line = match &mut escapes {
            Some(escapes) if line[at..].starts_with('\\') => escapes.in_quotes(after, field),
            _ if after.starts_with('"') => {
                field.push('"');
                &after[1..]
            }
            _ => return Some(after),
        };
    }
    field.push_str(line);
    None
}
