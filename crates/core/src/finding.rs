//! One way in which two sides differ.

use std::fmt;

use serde::Serialize;

use crate::{About, FindingKind, Novelty, Quote, Side, Span, Support, Unadjusted};

/// A property's rule as JSON. It may quote notes, so `Debug` does not show it.
#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct SavedRule(serde_json::Value);

impl SavedRule {
    /// The JSON.
    pub fn json(&self) -> &serde_json::Value {
        &self.0
    }
}

impl From<serde_json::Value> for SavedRule {
    fn from(json: serde_json::Value) -> Self {
        Self(json)
    }
}

impl fmt::Debug for SavedRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SavedRule")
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
    /// A value as people read it: `31%`, `0.4%`, `0.004%`, `62.7`.
    pub fn format(self, value: f64) -> String {
        let (value, suffix, whole_from) = match self {
            Self::Share => (100.0 * value, "%", 1.0),
            Self::Mean => (value, "", 100.0),
        };
        let is_small_mean = self == Self::Mean && value.abs() < 1.0;
        let decimals = if value != 0.0 && value.abs() < whole_from { 1 + usize::from(is_small_mean) } else { 0 };
        // One note in the largest archive still shows.
        let is_rare = self == Self::Share && (1e-6..0.095).contains(&value.abs());
        let decimals = if is_rare { (0.95 / value.abs()).log10().ceil() as usize } else { decimals };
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
    /// Whether it is about the feed, the content or the writing.
    pub about: About,
    /// The sort of property.
    pub kind: FindingKind,
    /// Its name, in the notes' own words where it has any.
    pub label: Quote,
    /// The side with more of it.
    pub more_in: Side,
    /// Whether it is new in B, or gone from it. Only a confirmed share can be either.
    pub novelty: Option<Novelty>,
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
    /// The plain values, if those above are adjusted to one mix of strata.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unadjusted: Option<Unadjusted>,
    /// The rule that decides a note's value, in a sentence, so that a reader can check it.
    pub definition: Quote,
    /// The same rule as data, if it can be saved.
    pub rule: Option<SavedRule>,
    /// Each word of a theme's label, with its own figures.
    pub parts: Vec<Figures>,
    /// What changed with it, for the same cause, each with its own figures. None of it counts towards the finding's.
    pub related: Vec<Figures>,
    /// The labels of `related`.
    pub merged: Vec<Quote>,
    /// Places where the property shows.
    pub evidence: Vec<Evidence>,
    /// Whether the label may hold words of the notes. It does not if noteshift named the property itself.
    #[serde(skip)]
    pub quotes_notes: bool,
    /// Who stands behind the values on sides A and B.
    #[serde(skip)]
    pub support: [Support; 2],
}

impl Finding {
    /// An untested lead with the given values, and no evidence yet.
    pub fn new(kind: FindingKind, label: impl Into<Quote>, unit: Unit, value_a: f64, value_b: f64) -> Self {
        let difference = value_a - value_b;
        Self {
            about: kind.about(),
            kind,
            label: label.into(),
            more_in: if difference >= 0.0 { Side::A } else { Side::B },
            novelty: None,
            confirmed: false,
            p_value: 1.0,
            unit,
            value_a,
            value_b,
            interval: Interval::new(difference, difference),
            unadjusted: None,
            definition: Quote::default(),
            rule: None,
            parts: Vec::new(),
            related: Vec::new(),
            merged: Vec::new(),
            evidence: Vec::new(),
            quotes_notes: true,
            support: Default::default(),
        }
    }

    /// Its own label and values.
    pub fn figures(&self) -> Figures {
        let figures = Figures::new(self.kind, self.label.clone(), self.unit, [self.value_a, self.value_b]);
        Figures { quotes_notes: self.quotes_notes, support: self.support, ..figures }
    }
}

/// A property with its value on each side, such as one that stands under a finding.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The sort of property.
    pub kind: FindingKind,
    /// Its name.
    pub label: Quote,
    /// What the values measure.
    pub unit: Unit,
    /// The value on side A.
    pub value_a: f64,
    /// The value on side B.
    pub value_b: f64,
    /// Whether the label may hold words of the notes.
    #[serde(skip)]
    pub quotes_notes: bool,
    /// Who stands behind the values on sides A and B.
    #[serde(skip)]
    pub support: [Support; 2],
}

impl Figures {
    /// A property's values on sides A and B.
    pub fn new(kind: FindingKind, label: impl Into<Quote>, unit: Unit, [value_a, value_b]: [f64; 2]) -> Self {
        Self { kind, label: label.into(), unit, value_a, value_b, quotes_notes: true, support: Default::default() }
    }

    /// The label, worded so that a reader knows what the values count.
    ///
    /// ```
    /// use noteshift_core::{Figures, FindingKind, Unit};
    ///
    /// let theme = Figures::new(FindingKind::Theme, "autopsy, died, coroner", Unit::Share, [0.31, 0.02]);
    /// assert_eq!(&*theme.title(), "any of “autopsy”, “died” or “coroner”");
    /// ```
    pub fn title(&self) -> Quote {
        let label = self.label.as_str();
        let title = match (self.kind, self.unit) {
            (FindingKind::Term, _) => quoted(label),
            (FindingKind::Theme, _) => match label.rsplit_once(", ") {
                Some((rest, last)) => {
                    format!("any of {} or {}", Vec::from_iter(rest.split(", ").map(quoted)).join(", "), quoted(last))
                }
                None => quoted(label),
            },
            (FindingKind::Section, _) => format!("the heading “{label}”"),
            (FindingKind::Template, _) => format!("the passage “{label}”"),
            (FindingKind::Number, Unit::Mean) if !label.contains('“') => format!("the number in “{label}”"),
            (FindingKind::Number, Unit::Share) => format!("{label}, among notes that give any"),
            _ => label.to_owned(),
        };
        if self.unit == Unit::Mean { title + ", on average" } else { title }.into()
    }
}

/// A term in quotation marks, with its sense outside them: `“rash” (negated)`.
fn quoted(term: &str) -> String {
    match term.rsplit_once(" (").filter(|(_, sense)| sense.ends_with("negated)")) {
        Some((words, sense)) => format!("“{words}” ({sense}"),
        None => format!("“{term}”"),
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
        let text = &*note.body().read();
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
