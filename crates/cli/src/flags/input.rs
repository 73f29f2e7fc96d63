//! Flags that say how to read files of notes.

use noteshift::io::Reader;

use crate::output::Outcome;

/// How to read files of notes.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputFlags {
    /// The column with the notes [default: text, in any letter case]
    #[arg(long, value_name = "COL")]
    text: Option<String>,
    /// The column with the notes' ids [default: id, or else the row number]
    #[arg(long, value_name = "COL")]
    id: Option<String>,
    /// The files' text encoding, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
}

impl InputFlags {
    /// A reader with these settings.
    pub(crate) fn reader(&self) -> Outcome<Reader> {
        let mut reader = Reader::new();
        if let Some(column) = &self.text {
            reader = reader.with_text_column(column);
        }
        if let Some(column) = &self.id {
            reader = reader.with_id_column(column);
        }
        if let Some(label) = &self.encoding {
            reader = reader.with_encoding(label)?;
        }
        Ok(reader)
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
