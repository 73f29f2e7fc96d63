//! Cells to values.

use std::path::Path;
use std::str::FromStr;

use jiff::civil::DateTime;
use noteshift_core::{Code, CodeKind, IcdVersion};
use noteshift_io::Place;

use crate::Error;

/// A cell that knows where it is, for the sake of errors.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub(super) path: &'a Path,
    pub(super) column: &'static str,
    pub(super) place: Place,
    pub(super) text: &'a str,
}

impl<'a> Cell<'a> {
    pub(crate) fn text(self) -> &'a str {
        self.text
    }

    /// Whether it holds this word, in any letter case.
    pub(crate) fn is(self, word: &str) -> bool {
        self.text.trim().eq_ignore_ascii_case(word)
    }

    /// The value that `read` gives, or `None` for an empty cell.
    pub(crate) fn optional<T>(self, read: impl FnOnce(Self) -> Result<T, Error>) -> Result<Option<T>, Error> {
        if self.text.trim().is_empty() { Ok(None) } else { read(self).map(Some) }
    }

    pub(crate) fn id(self) -> Result<u64, Error> {
        self.whole()
    }

    pub(crate) fn whole<T: FromStr>(self) -> Result<T, Error> {
        // pandas saves a column of whole numbers as decimals if it has a gap.
        let text = self.text.trim();
        text.strip_suffix(".0").unwrap_or(text).parse().map_err(|_| self.is_not("a whole number"))
    }

    pub(crate) fn number(self) -> Result<f64, Error> {
        self.text.trim().parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| self.is_not("a number"))
    }

    pub(crate) fn flag(self) -> Result<bool, Error> {
        match self.whole::<u8>() {
            Ok(value @ 0..=1) => Ok(value == 1),
            _ if self.is("true") || self.is("false") => Ok(self.is("true")),
            _ => Err(self.is_not("0 or 1")),
        }
    }

    /// A date alone is its midnight.
    pub(crate) fn time(self) -> Result<DateTime, Error> {
        self.text.trim().parse().map_err(|_| self.is_not("a time written as YYYY-MM-DD HH:MM:SS"))
    }

    /// The first year of a range such as `2008 - 2010`.
    pub(crate) fn first_year(self) -> Result<i16, Error> {
        let year = self.text.trim().split(|c: char| !c.is_ascii_digit()).next().filter(|digits| digits.len() == 4);
        year.and_then(|year| year.parse().ok()).ok_or_else(|| self.is_not("years such as 2008 - 2010"))
    }

    pub(crate) fn icd_version(self) -> Result<IcdVersion, Error> {
        self.whole().ok().and_then(IcdVersion::from_number).ok_or_else(|| self.is_not("9 or 10"))
    }

    pub(crate) fn code(self, version: IcdVersion, kind: CodeKind) -> Result<Code, Error> {
        Code::new(version, kind, self.text).map_err(|_| self.is_not("an ICD code"))
    }

    pub(crate) fn is_not(self, expected: &'static str) -> Error {
        Error::Value { path: self.path.into(), column: self.column, place: self.place, expected }
    }

    pub(crate) fn repeated(self) -> Error {
        Error::Repeated { path: self.path.into(), column: self.column, place: self.place }
    }
}
