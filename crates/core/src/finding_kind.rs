//! The sorts of finding.

use std::fmt;

use serde::Serialize;

/// The sort of property that a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A word or short phrase.
    Term,
    /// Any of a few related terms.
    Theme,
    /// A section heading.
    Section,
    /// A passage that many notes repeat.
    Template,
    /// A number in a context, such as "# year old".
    Number,
    /// The length of the note.
    Length,
    /// A habit of layout, case or punctuation.
    Format,
    /// A way of marking removed identifiers.
    Redaction,
    /// A property from a caller's own finder that is none of the above.
    Other,
    /// A flaw in how the note arrived, such as being blank or cut short.
    Flaw,
}

impl FindingKind {
    /// Whether the property is about a note's form and not about what it says.
    pub fn is_structural(self) -> bool {
        matches!(self, Self::Section | Self::Template | Self::Length | Self::Format | Self::Redaction)
    }

    /// What a finding of this kind is usually about.
    pub fn about(self) -> About {
        match self {
            Self::Flaw => About::Feed,
            _ if self.is_structural() => About::Writing,
            _ => About::Content,
        }
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Term => "term",
            Self::Theme => "theme",
            Self::Section => "section",
            Self::Template => "template",
            Self::Number => "number",
            Self::Length => "length",
            Self::Format => "format",
            Self::Redaction => "redaction",
            Self::Other => "other",
            Self::Flaw => "flaw",
        })
    }
}

/// What a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum About {
    /// The notes arrive differently.
    Feed,
    /// They say other things.
    Content,
    /// They are written differently.
    Writing,
}

impl fmt::Display for About {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Feed => "feed",
            Self::Content => "content",
            Self::Writing => "writing",
        })
    }
}

/// Which side all but lacks something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Novelty {
    /// A lacks it.
    New,
    /// B lacks it.
    Gone,
}

impl Novelty {
    /// Whether one of two shares is at most 1%, and at most a twentieth of the other.
    pub fn of(share_a: f64, share_b: f64) -> Option<Self> {
        let lacks = |share: f64, other: f64| other > 0.0 && share <= (other / 20.0).min(0.01);
        lacks(share_a, share_b).then_some(Self::New).or(lacks(share_b, share_a).then_some(Self::Gone))
    }
}

impl fmt::Display for Novelty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::New => "new",
            Self::Gone => "gone",
        })
    }
}
