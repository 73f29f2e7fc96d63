//! Flags that say how to read files of notes.

use noteshift::io::Reader;

use crate::output::Outcome;

/// How to read files of notes.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputFlags {
    /// The column with the notes [default: text, in any letter case, or OMOP's note_text]
    #[arg(long, value_name = "COL")]
    text: Option<String>,
    /// The column with the notes' ids [default: id, OMOP's note_id, or else the row number]
    #[arg(long, value_name = "COL")]
    id: Option<String>,
    /// Join the rows that have one id into one note, in the order of this column
    #[arg(long, value_name = "COL")]
    part: Option<String>,
    /// The sheet of a workbook [default: the one with the notes' column]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The files' text encoding, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// Leave RTF, HTML and HL7 escape codes in the text
    #[arg(long)]
    keep_markup: bool,
    /// Undo the escapes in a file from Spark or PostgreSQL's COPY
    #[arg(long)]
    backslash_escapes: bool,
    /// Take backslashes as the notes' own, though they look like such escapes
    #[arg(long, conflicts_with = "backslash_escapes")]
    no_backslash_escapes: bool,
    /// Decode notes that are in base64
    #[arg(long)]
    base64: bool,
}

impl InputFlags {
    /// A reader with these settings.
    pub(crate) fn reader(&self) -> Outcome<Reader> {
        let mut reader = Reader::new().with_markup_kept(self.keep_markup).with_base64(self.base64);
        reader = self.text.iter().fold(reader, Reader::with_text_column);
        reader = self.id.iter().fold(reader, Reader::with_id_column);
        reader = self.part.iter().fold(reader, Reader::with_part_column);
        reader = self.sheet.iter().fold(reader, Reader::with_sheet);
        if self.backslash_escapes || self.no_backslash_escapes {
            reader = reader.with_backslash_escapes(self.backslash_escapes);
        }
        Ok(self.encoding.iter().try_fold(reader, Reader::with_encoding)?)
    }
}

/// Which notes are not independent of each other.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct GroupFlags {
    /// The column that ties notes together [default: patient_id, subject_id, person_id, mrn, patient or the like]
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// Take each note as independent, whatever its patient, its id and the text that it copies
    #[arg(long, conflicts_with = "group")]
    no_group: bool,
}

impl GroupFlags {
    /// The reader, with these settings.
    pub(crate) fn apply(&self, reader: Reader) -> Reader {
        if self.no_group { reader.without_groups() } else { self.group.iter().fold(reader, Reader::with_group_column) }
    }
}
