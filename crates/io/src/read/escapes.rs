//! Backslash escapes in delimited files.

use super::Source;
use super::delimited::rehearse;
use super::header::Header;
use super::lines::Lines;
use super::records::{Dialect, Records};

/// What a backslash means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Escapes {
    None,
    /// Within quotes, `\"` and `\\`.
    Spark,
    /// The text format of `COPY`, which has no quotes.
    Postgres,
}

impl Escapes {
    pub(super) fn writer(self) -> &'static str {
        if self == Self::Spark { "Spark writes a quote mark" } else { "PostgreSQL's COPY writes a line break" }
    }
}

/// What the backslashes so far say about the program that wrote the file.
#[derive(Clone, Copy, Default)]
pub(super) struct EscapeUse {
    /// One stood where that program needs it.
    telling: bool,
    /// One stood where that program would have doubled it.
    foreign: bool,
    null: bool,
}

/// The dialect with escapes in which the whole file reads well, if there is one and the file uses them.
pub(super) fn find(source: Source<'_>, header: &Header) -> Option<Dialect> {
    let mut lines = Lines::open(source).ok()?;
    while !lines.next().ok()??.contains('\\') {}

    let fits = |dialect: &Dialect| {
        let Ok(mut records) = Records::open(source, *dialect) else { return false };
        let reads_well = rehearse(header, &mut records).is_ok();
        let EscapeUse { telling, foreign, null } = records.escapes;
        // `\N` is a missing value in any file, so it is no reason to refuse one.
        reads_well && !foreign && (telling || (null && source.reader.backslash_escapes.is_some()))
    };
    let spark = Dialect { escapes: Escapes::Spark, ..header.dialect };
    let postgres = Dialect { escapes: Escapes::Postgres, quoting: false, ..header.dialect };
    [spark].into_iter().chain((!header.record.quoted).then_some(postgres)).find(fits)
}

impl EscapeUse {
    /// Adds what Spark means by a backslash before `rest` to `field`, and returns what follows.
    pub(super) fn in_quotes<'a>(&mut self, rest: &'a str, field: &mut String) -> &'a str {
        self.telling |= rest.starts_with('"');
        let (meaning, rest) = if rest.starts_with(['"', '\\']) { rest.split_at(1) } else { ("\\", rest) };
        field.push_str(meaning);
        rest
    }

    /// Adds a field of PostgreSQL's to `field`, and returns what follows it on the line.
    pub(super) fn bare_field<'a>(&mut self, mut line: &'a str, separator: char, field: &mut String) -> &'a str {
        let ends = [separator, '\n', '\r'];
        // `\.` ends the data.
        if let Some(rest) = line.strip_prefix("\\N").or(line.strip_prefix("\\."))
            && (rest.is_empty() || rest.starts_with(ends))
        {
            self.null = true;
            return rest;
        }
        loop {
            let (text, rest) = line.split_at(line.find(|c| c == '\\' || ends.contains(&c)).unwrap_or(line.len()));
            field.push_str(text);
            let Some(rest) = rest.strip_prefix('\\') else { return rest };
            let meaning = rest.chars().next().and_then(|code| match code {
                'n' => Some('\n'),
                'r' => Some('\r'),
                't' => Some('\t'),
                'b' => Some('\u{8}'),
                'v' => Some('\u{b}'),
                'f' => Some('\u{c}'),
                _ => (code == '\\' || code == separator).then_some(code),
            });
            // The rare codes are more often shorthand, as in `n\v`.
            self.telling |= meaning.is_some() && !rest.starts_with(['b', 'v', 'f']);
            self.foreign |= meaning.is_none();
            field.push(meaning.unwrap_or('\\'));
            line = &rest[usize::from(meaning.is_some())..];
        }
    }
}
