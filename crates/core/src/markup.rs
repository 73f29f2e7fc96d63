//! The markup that a note arrived in.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Note, Texts};

/// Markup that was taken off a note as it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Markup {
    /// HTML's tags and entities.
    Html,
    /// Rich Text Format.
    Rtf,
    /// The escape codes of HL7 version 2, such as `\.br\`.
    Hl7,
}

impl fmt::Display for Markup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Html => "HTML markup",
            Self::Rtf => "RTF markup",
            Self::Hl7 => "HL7 escape codes",
        })
    }
}

#[derive(Default)]
struct Markups(Vec<Option<Markup>>);

impl<'a> Texts<'a> {
    /// The texts of some notes, with the markup that each arrived in. Read a finding about the feed in these: bare texts
    /// no longer show their markup.
    pub fn of_notes(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let (texts, markups) = notes.into_iter().map(|note| (note.text(), note.markup())).unzip();
        let texts = Self::new(texts);
        texts.shared(|| Markups(markups));
        texts
    }

    /// The markup that a row arrived in, if these are [the texts of notes](Self::of_notes).
    pub fn markup(&self, row: usize) -> Option<Markup> {
        self.shared(Markups::default).0.get(row).copied().flatten()
    }
}
