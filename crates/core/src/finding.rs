//! One way in which two sides differ.

use std::fmt;

use serde::Serialize;

use crate::{Quote, Side, Span};

/// The sort of property that a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A word or short phrase.
    Term,
    /// Related terms, counted together.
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
}

impl FindingKind {
    /// Whether the property is about a note's form and not about what it says.
    pub fn is_structural(self) -> bool {
        matches!(self, Self::Section | Self::Template | Self::Length | Self::Format | Self::Redaction)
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
        })
    }
}

/// How a finding's size is measured on each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unit {
    /// The share of notes that have the property, from 0 to 1.
    Share,
    /// The mean of a quantity, over the notes that have one.
    Mean,
}

impl Unit {
    /// A value as people read it: `31%`, `0.4%`, `62.7`.
    pub fn format(self, value: f64) -> String {
        let (value, suffix, whole_from) = match self {
            Self::Share => (100.0 * value, "%", 1.0),
            Self::Mean => (value, "", 100.0),
        };
        let decimals = usize::from(value != 0.0 && value.abs() < whole_from);
        format!("{value:.decimals$}{suffix}")
    }
}

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// The interval from `low` to `high`.
    pub fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }
}

/// A named property of a note that is more common, or larger, on one side.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The sort of property.
    pub kind: FindingKind,
    /// Its name, in the notes' own words where it has any.
    pub label: Quote,
    /// The side with more of it.
    pub more_in: Side,
    /// Whether the sides shifted and the p-value is within the significance level. Otherwise it is a lead.
    pub confirmed: bool,
    /// A p-value that allows for every candidate that the search tried.
    pub p_value: f64,
    /// What the values measure.
    pub unit: Unit,
    /// The value on side A.
    pub value_a: f64,
    /// The value on side B.
    pub value_b: f64,
    /// An interval for `value_a − value_b`. Unlike the p-value, it does not allow for the search.
    pub interval: Interval,
    /// The rule that decides a note's value, in a sentence, so that a reader can check it.
    pub definition: Quote,
    /// Labels of near-synonyms that were merged into this finding.
    pub merged: Vec<Quote>,
    /// Places where the property shows.
    pub evidence: Vec<Evidence>,
}

impl Finding {
    /// An untested lead with the given values, and no evidence yet.
    pub fn new(kind: FindingKind, label: impl Into<Quote>, unit: Unit, value_a: f64, value_b: f64) -> Self {
        let difference = value_a - value_b;
        Self {
            kind,
            label: label.into(),
            more_in: if difference >= 0.0 { Side::A } else { Side::B },
            confirmed: false,
            p_value: 1.0,
            unit,
            value_a,
            value_b,
            interval: Interval::new(difference, difference),
            definition: Quote::default(),
            merged: Vec::new(),
            evidence: Vec::new(),
        }
    }
}

/// A place in a note where a finding shows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The note's side.
    pub side: Side,
    /// The note's id.
    pub id: String,
    /// Where the text lies in the note.
    #[serde(flatten)]
    pub span: Span,
    /// The text of the span.
    pub text: Quote,
    /// A little of what comes just before it.
    pub before: Quote,
    /// A little of what comes just after it.
    pub after: Quote,
}

impl Evidence {
    /// Quotes a span of a note, or gives `None` if the span does not slice its text.
    pub fn new(side: Side, note: &crate::Note, span: Span) -> Option<Self> {
        const CONTEXT_BYTES: usize = 70;
        let text = note.text();
        let quoted = span.slice(text)?;
        let from = text.ceil_char_boundary(span.start().saturating_sub(CONTEXT_BYTES));
        let to = text.floor_char_boundary(span.end() + CONTEXT_BYTES);
        let (mut before, mut after) = (&text[from..span.start()], &text[span.end()..to]);
        // Drop the words that the window cut through.
        if from > 0 {
            before = before.split_once(char::is_whitespace).map_or(before, |(_, rest)| rest);
        }
        if to < text.len() {
            after = after.rsplit_once(char::is_whitespace).map_or(after, |(rest, _)| rest);
        }
        Some(Self {
            side,
            id: note.id().to_owned(),
            span,
            text: quoted.into(),
            before: before.into(),
            after: after.into(),
        })
    }
}
