//! The markup that a note arrived in.

use std::fmt;

use serde::{Deserialize, Serialize};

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
