//! Where notes shifted.

use serde::{Serialize, Serializer};

use crate::{About, Figures, Finding, FindingKind, Gist, Interval, Quote, Size, Support, Tally, Unit, Verdict};

/// The comparison within one value of a column.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Segment {
    /// The value, or [`MISSING`](Self::MISSING).
    pub name: Quote,
    /// Whether its notes shifted.
    pub verdict: Verdict,
    /// A p-value that allows for the other segments.
    pub p_value: f64,
    /// How large its shift is, or how large a shift could have been missed.
    pub size: Size,
    /// Its notes in A.
    pub a: Tally,
    /// Its notes in B.
    pub b: Tally,
    /// Its own findings and leads. Their p-values allow for the other segments too.
    pub findings: Vec<Finding>,
}

impl Segment {
    /// The name of the segment of notes with no value.
    pub const MISSING: &str = "(missing)";

    /// A segment with no notes or findings yet.
    pub fn new(name: impl Into<Quote>, Gist { verdict, p_value, size }: Gist) -> Self {
        Self { name: name.into(), verdict, p_value, size, a: Tally::default(), b: Tally::default(), findings: vec![] }
    }
}

/// Where a change lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// No change was found.
    Nowhere,
    /// It follows from the segments' shares of the notes.
    Mix,
    /// It is in some segments, and absent or far smaller in the others.
    SomeSegments,
    /// It runs through the segments, though each may be too small to show it alone.
    AllSegments,
    /// There are too few notes to tell these apart.
    Unclear,
}

/// What the segments say together.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Segmentation {
    /// The column whose values are the segments.
    pub column: String,
    /// Where the shift lies.
    pub scope: Scope,
    /// Whether the segments' shares of the notes changed.
    pub mix_changed: bool,
    /// The p-value behind that.
    pub mix_p_value: f64,
    /// The result of comparing each note only with those of its own segment, over all segments.
    pub within: Gist,
    /// The confirmed findings of the whole and of the segments, each measured in every segment.
    pub grid: Vec<Placement>,
}

impl Segmentation {
    /// A segmentation in which nothing is placed yet.
    pub fn new(column: impl Into<String>, within: Gist) -> Self {
        Self {
            column: column.into(),
            scope: Scope::Nowhere,
            mix_changed: false,
            mix_p_value: 1.0,
            within,
            grid: vec![],
        }
    }
}

/// One finding in every segment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Placement {
    /// The finding, with the figures of the comparison that made it. JSON has only what names it.
    #[serde(flatten, serialize_with = "name_of")]
    pub finding: Finding,
    /// Where it changed.
    pub scope: Scope,
    /// Its values in each segment, in the segments' order. `None` where it cannot be measured.
    pub cells: Vec<Option<SegmentValues>>,
}

impl Placement {
    /// A finding and its cells.
    pub fn new(finding: Finding, scope: Scope, cells: Vec<Option<SegmentValues>>) -> Self {
        Self { finding, scope, cells }
    }
}

fn name_of<S: Serializer>(finding: &Finding, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Name<'a> {
        about: About,
        kind: FindingKind,
        label: &'a str,
        unit: Unit,
    }
    Name { about: finding.about, kind: finding.kind, label: &finding.label, unit: finding.unit }.serialize(serializer)
}

/// One finding in one segment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SegmentValues {
    /// The value on side A.
    pub value_a: f64,
    /// The value on side B.
    pub value_b: f64,
    /// An interval for `value_a − value_b`.
    pub interval: Interval,
    /// Whether it changed here, allowing for the other segments.
    pub changed: bool,
    /// Who stands behind the values on sides A and B.
    #[serde(skip)]
    pub support: [Support; 2],
}

impl SegmentValues {
    /// The values of some figures.
    pub fn new(&Figures { value_a, value_b, support, .. }: &Figures, interval: Interval, changed: bool) -> Self {
        Self { value_a, value_b, interval, changed, support }
    }
}
