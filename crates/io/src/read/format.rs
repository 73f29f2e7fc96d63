//! Which reader a table needs.

use std::path::Path;

use super::lines::Lines;
use super::notes::Notes;
use super::objects::Framing;
use super::{Source, columnar, delimited, json};
use crate::Error;

pub(super) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// That of Microsoft's compound files, which hold an old workbook or an encrypted one.
pub(super) const COMPOUND_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Format {
    Workbook,
    Json(Framing),
    /// With the separator that is usual for its name.
    Delimited(u8),
    Arrow,
    Parquet,
}

impl Format {
    pub(super) fn of(source: Source<'_>) -> Result<Self, Error> {
        if source.streamed.is_none() {
            return Name::of(source.path).format().ok_or_else(|| Error::UnknownFormat { path: source.path.into() });
        }
        if let Some(format) = Self::of_magic(&source.magic()?) {
            return Ok(format);
        }
        let is_json = Lines::open(source)?.peek()?.trim_start().starts_with(['{', '[']);
        Ok(if is_json { Self::Json(Framing::Brackets) } else { Self::Delimited(b',') })
    }

    pub(super) fn of_magic(magic: &[u8]) -> Option<Self> {
        let known = [
            (b"PAR1".as_slice(), Self::Parquet),
            (b"ARROW1", Self::Arrow),
            (b"\xff\xff\xff\xff", Self::Arrow),
            (ZIP_MAGIC, Self::Workbook),
            (COMPOUND_MAGIC, Self::Workbook),
        ];
        known.into_iter().find(|(opening, _)| magic.starts_with(opening)).map(|(_, format)| format)
    }

    pub(super) fn read(self, source: Source<'_>, notes: &mut Notes<'_>) -> Result<(), Error> {
        match self {
            Self::Delimited(usual_separator) => delimited::read(source, usual_separator, notes),
            Self::Json(framing) => json::read(source, framing, notes),
            Self::Parquet => columnar::read_parquet(source, notes),
            Self::Arrow => columnar::read_arrow(source, notes),
            #[cfg(feature = "excel")]
            Self::Workbook => super::workbook::read(source, notes),
            #[cfg(not(feature = "excel"))]
            Self::Workbook => Err(Error::NotBuilt { path: source.path.into(), feature: "excel" }),
        }
    }
}

/// What a file's name says about it.
pub(super) struct Name {
    /// In lower case, and before any `.gz`.
    pub(super) extension: String,
    pub(super) gzip: bool,
}

impl Name {
    pub(super) fn of(path: &Path) -> Self {
        let extension = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let gzip = extension(path) == "gz";
        Self { extension: if gzip { extension(&path.with_extension("")) } else { extension(path) }, gzip }
    }

    pub(super) fn format(&self) -> Option<Format> {
        Some(match (self.extension.as_str(), self.gzip) {
            ("csv", _) => Format::Delimited(b','),
            ("tsv", _) => Format::Delimited(b'\t'),
            ("jsonl" | "ndjson", _) => Format::Json(Framing::Lines),
            ("json", _) => Format::Json(Framing::Brackets),
            ("parquet", false) => Format::Parquet,
            ("arrow" | "arrows" | "feather", false) => Format::Arrow,
            ("xlsx" | "xlsm" | "xls", false) => Format::Workbook,
            _ => return None,
        })
    }
}
