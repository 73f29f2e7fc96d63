//! How notes are to be read.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::columns::{Columns, Group};
use super::limits;
use crate::{Error, ScratchFile};

/// Reads notes from a file, whose extension gives its format, from a folder, or from a stream.
///
/// Column names match in any letter case and with spaces round them, and an exact match wins. Text, ids and
/// attributes are kept as written, except that a note in RTF, HTML or HL7's escape codes becomes the text that a person
/// would see. A row with no text gives a blank note. `docs/input.md` has the rules for each format.
///
/// Its settings can be saved and loaded with serde, in a format that has a version.
///
/// ```
/// let rows = "NOTE_ID,LINE,NOTE_TEXT\n7,2,ver.</p>\n7,1,<p>No fe\n";
/// let reader = noteshift_io::Reader::new().with_id_column("note_id").with_text_column("note_text");
/// let corpus = reader.with_part_column("line").read_from("a query", rows.as_bytes())?;
/// assert_eq!(corpus.texts(), ["No fever."]);
/// # Ok::<(), noteshift_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reader {
    pub(super) columns: Columns,
    pub(super) encoding: &'static Encoding,
    pub(super) max_bytes: Option<u64>,
    pub(super) sheet: Option<String>,
    pub(super) keeps_markup: bool,
    pub(super) backslash_escapes: Option<bool>,
    pub(super) base64: bool,
    pub(super) scratch: Option<Arc<ScratchFile>>,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            columns: Columns::default(),
            encoding: UTF_8,
            max_bytes: None,
            sheet: None,
            keeps_markup: false,
            backslash_escapes: None,
            base64: false,
            scratch: None,
        }
    }
}

impl Reader {
    /// A reader with the defaults of [`read()`](crate::read()).
    pub fn new() -> Self {
        Self::default()
    }

    /// The column of text. The default is `text`, or OMOP's `note_text`.
    #[must_use]
    pub fn with_text_column(mut self, column: impl Into<String>) -> Self {
        self.columns.text = Some(column.into());
        self
    }

    /// The column of ids. The default is `id` or OMOP's `note_id` if there is one, and otherwise the row number from 1.
    #[must_use]
    pub fn with_id_column(mut self, column: impl Into<String>) -> Self {
        self.columns.id = Some(column.into());
        self
    }

    /// The column that groups notes, in place of a conventional column of patients. Its cells are read by
    /// [`cell_value`](noteshift_core::cell_value), and a missing one gives no group.
    #[must_use]
    pub fn with_group_column(mut self, column: impl Into<String>) -> Self {
        self.columns.group = Group::Named(column.into());
        self
    }

    /// Takes each note as independent, whatever its patient, its id and the text that it copies.
    #[must_use]
    pub fn without_groups(mut self) -> Self {
        self.columns.group = Group::Off;
        self
    }

    /// Also keeps a column, as an attribute under the name given here. An empty cell gives no attribute, and
    /// a list is written as a JSON array of strings. `date` also finds the date of an OMOP note or a FHIR resource.
    #[must_use]
    pub fn with_attribute(mut self, column: impl Into<String>) -> Self {
        self.columns.attributes.push(column.into());
        self
    }

    /// Takes rows with one id as the pieces of one note, and joins them in the order of this column's numbers with nothing
    /// between. There must be a column of ids.
    #[must_use]
    pub fn with_part_column(mut self, column: impl Into<String>) -> Self {
        self.columns.part = Some(column.into());
        self
    }

    /// The sheet to read in a workbook. The default is the one that has the text column.
    #[must_use]
    pub fn with_sheet(self, name: impl Into<String>) -> Self {
        Self { sheet: Some(name.into()), ..self }
    }

    /// Whether RTF, HTML and HL7's escape codes stay in the text. By default they do not.
    #[must_use]
    pub fn with_markup_kept(self, keeps_markup: bool) -> Self {
        Self { keeps_markup, ..self }
    }

    /// Whether to undo the backslash escapes of a delimited file from Spark or PostgreSQL. A file that has none is read as
    /// usual. By default one that has them is refused, since a backslash may also be a note's own.
    #[must_use]
    pub fn with_backslash_escapes(self, undoes: bool) -> Self {
        Self { backslash_escapes: Some(undoes), ..self }
    }

    /// Whether to decode notes that are in base64. By default they are refused.
    #[must_use]
    pub fn with_base64(self, base64: bool) -> Self {
        Self { base64, ..self }
    }

    /// The encoding of text files, by its WHATWG label, such as `windows-1252`. The default is UTF-8.
    ///
    /// A byte-order mark in a file overrides it.
    pub fn with_encoding(mut self, label: impl AsRef<str>) -> Result<Self, Error> {
        let label = label.as_ref();
        self.encoding = Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| Error::UnknownEncoding { label: label.to_owned() })?;
        Ok(self)
    }

    /// The most to read from one file or folder, once decompressed. The default is 8 GiB.
    #[must_use]
    pub fn with_max_bytes(mut self, bytes: u64) -> Self {
        self.max_bytes = Some(bytes);
        self
    }

    /// Sets the text of files and folders aside as it is read, so that a comparison's memory does not grow with it. That of
    /// a stream or a frame stays in memory. This is not among the settings that are saved.
    #[must_use]
    pub fn with_scratch(self, scratch: ScratchFile) -> Self {
        Self { scratch: Some(scratch.into()), ..self }
    }

    /// Changes the default, and leaves a limit that the caller set.
    pub(crate) fn or_max_bytes(self, bytes: u64) -> Self {
        Self { max_bytes: self.max_bytes.or(Some(bytes)), ..self }
    }

    pub(super) fn max_bytes(&self) -> u64 {
        self.max_bytes.unwrap_or(limits::TOTAL_BYTES)
    }
}
