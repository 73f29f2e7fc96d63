//! The things that are followed from period to period.

use std::fmt;

use noteshift_core::{About, Unit};
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

/// The sort of thing that an alert is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// The share of rows that are blank, canned, repeated, cut off, garbled or the like.
    Flaw,
    /// The share of rows that a segment has.
    Segment,
    /// The number of rows.
    Volume,
    /// The share of a segment's rows that are blank or canned.
    SegmentFlaw,
    /// The typical number of words in a note.
    Length,
    /// The same, in one segment.
    SegmentLength,
    /// Words of grammar in every 100. Shorthand has few, and prose many.
    Prose,
    /// Capitals in every 100 letters.
    Capitals,
    /// The share of notes with one of the user's phrases.
    Watch,
    /// The mean of a model's scores.
    Score,
    /// A metric of the model, as estimated from its scores.
    Harm,
    /// The share of notes with a word or symbol.
    Word,
    /// The share of notes that negate a word.
    Negated,
    /// The share of notes with a heading.
    Heading,
    /// The share of notes with a sentence, whatever its numbers.
    Template,
    /// The mean of the number in one context, such as "# mg".
    Number,
    /// The distance of the notes' mean embedding from the nearest earlier period's, as a share of their own spread.
    Overall,
}

/// Which way something moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// It rose.
    Up,
    /// It fell.
    Down,
}

impl Direction {
    pub(crate) fn of(difference: f64) -> Self {
        if difference > 0.0 { Self::Up } else { Self::Down }
    }
}

/// Each family has an equal part of the rate of false alerts, so that thousands of words do not dull the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Feed,
    Segments,
    Style,
    Questions,
    Content,
}

impl Family {
    pub(crate) const COUNT: usize = 5;
}

/// The scale on which a series is near to normal, with a noise that does not depend on its level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    Arcsine,
    Log,
    Plain,
}

impl Scale {
    pub(crate) fn apply(self, value: f64) -> f64 {
        match self {
            Self::Arcsine => 2.0 * value.clamp(0.0, 1.0).sqrt().asin(),
            Self::Log => value.ln(),
            Self::Plain => value,
        }
    }

    pub(crate) fn undo(self, scaled: f64) -> f64 {
        match self {
            Self::Arcsine => (scaled.clamp(0.0, std::f64::consts::PI) / 2.0).sin().powi(2),
            Self::Log => scaled.exp(),
            Self::Plain => scaled,
        }
    }
}

impl Kind {
    /// What a change in it is about.
    pub fn about(self) -> About {
        match self {
            Self::Flaw | Self::Segment | Self::Volume | Self::SegmentFlaw => About::Feed,
            Self::Length | Self::SegmentLength | Self::Prose | Self::Capitals | Self::Heading | Self::Template => {
                About::Writing
            }
            _ => About::Content,
        }
    }

    /// What its values measure.
    pub fn unit(self) -> Unit {
        if self.scale() == Scale::Arcsine { Unit::Share } else { Unit::Mean }
    }

    pub(crate) fn family(self) -> Family {
        match self {
            Self::Flaw | Self::Volume => Family::Feed,
            Self::Segment | Self::SegmentFlaw | Self::SegmentLength => Family::Segments,
            Self::Length | Self::Prose | Self::Capitals | Self::Overall => Family::Style,
            Self::Watch | Self::Score | Self::Harm => Family::Questions,
            Self::Word | Self::Negated | Self::Heading | Self::Template | Self::Number => Family::Content,
        }
    }

    pub(crate) fn scale(self) -> Scale {
        match self {
            Self::Volume | Self::Length | Self::SegmentLength => Scale::Log,
            Self::Prose | Self::Capitals | Self::Score | Self::Harm | Self::Number | Self::Overall => Scale::Plain,
            _ => Scale::Arcsine,
        }
    }

    /// Whether it is a share of notes with some wording, which a [`Tally`](crate::summary::Tally) counts.
    pub(crate) fn is_wording(self) -> bool {
        matches!(self, Self::Word | Self::Negated | Self::Heading | Self::Template)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One thing that is followed. It is stored as `kind:name`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Series {
    pub(crate) kind: Kind,
    pub(crate) name: String,
}

impl Series {
    pub(crate) const BLANK: &str = "blank";
    pub(crate) const CANNED: &str = "canned";
    pub(crate) const REPEATED: &str = "repeated";
    pub(crate) const CUT: &str = "cut";
    pub(crate) const UNSCORED: &str = "unscored";

    pub(crate) fn new(kind: Kind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into() }
    }

    /// The one series of a kind that has no others.
    pub(crate) fn only(kind: Kind) -> Self {
        Self::new(kind, "")
    }

    pub(crate) fn is_flaw(&self, name: &str) -> bool {
        self.kind == Kind::Flaw && self.name == name
    }

    /// What its values count.
    pub(crate) fn title(&self) -> String {
        let name = &self.name;
        match self.kind {
            Kind::Flaw if name == Self::BLANK => "blank notes".to_owned(),
            Kind::Flaw if name == Self::CANNED => "stubs, where the whole note is one canned text".to_owned(),
            Kind::Flaw if name == Self::REPEATED => "repeated rows (exact duplicates)".to_owned(),
            Kind::Flaw if name == Self::UNSCORED => "rows with no score".to_owned(),
            Kind::Flaw => format!("notes with the flaw “{}”", name.replace('_', " ")),
            Kind::Segment => format!("rows with {name}"),
            Kind::Volume => "the number of rows".to_owned(),
            Kind::SegmentFlaw => format!("blank or canned notes where {name}"),
            Kind::Length => "words in a typical note".to_owned(),
            Kind::SegmentLength => format!("words in a typical note where {name}"),
            Kind::Prose => "words of grammar in every 100".to_owned(),
            Kind::Capitals => "capitals in every 100 letters".to_owned(),
            Kind::Watch | Kind::Word => format!("“{name}”"),
            Kind::Score => format!("the mean of {name}"),
            Kind::Harm => format!("the model's estimated {name}"),
            Kind::Negated => format!("“{name}” (negated)"),
            Kind::Heading => format!("the heading “{name}”"),
            Kind::Template => format!("the sentence “{}…”", name.rsplit_once('…').map_or("", |(opening, _)| opening)),
            Kind::Number if name.contains('“') => name.clone(),
            Kind::Number => format!("the number in “{name}”"),
            Kind::Overall => "the distance from the nearest earlier period".to_owned(),
        }
    }
}

impl From<Series> for String {
    fn from(series: Series) -> Self {
        format!("{}:{}", series.kind, series.name)
    }
}

impl TryFrom<String> for Series {
    type Error = serde::de::value::Error;

    fn try_from(stored: String) -> Result<Self, Self::Error> {
        let (kind, name) = stored.split_once(':').unwrap_or((&stored, ""));
        Ok(Self::new(Kind::deserialize(IntoDeserializer::<Self::Error>::into_deserializer(kind))?, name))
    }
}
