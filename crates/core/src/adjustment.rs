//! What comparing like with like did to a result.

use serde::Serialize;

use crate::{Figures, Finding, Interval, Size, Verdict};

/// How a comparison was adjusted, and what the columns account for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Adjustment {
    /// The columns in which compared notes are alike.
    pub columns: Vec<AdjustedColumn>,
    /// How many strata have notes of both sides.
    pub strata: usize,
    /// A's distinct notes that have no like in B. They take no part in the adjusted result.
    pub unmatched_a: usize,
    /// B's distinct notes that have no like in A.
    pub unmatched_b: usize,
    /// The result with no adjustment, over all the notes.
    pub unadjusted: Gist,
    /// The share of the unadjusted size that adjusting takes away, from 0 to 1. `None` unless the notes shifted before it,
    /// and could be tested after it.
    pub accounts_for: Option<f64>,
    /// The confirmed findings of the unadjusted result of which adjusting leaves less than half.
    pub explained: Vec<ExplainedFinding>,
}

impl Adjustment {
    /// An adjustment with nothing counted yet.
    pub fn new(columns: Vec<AdjustedColumn>, unadjusted: Gist) -> Self {
        Self { columns, strata: 0, unmatched_a: 0, unmatched_b: 0, unadjusted, accounts_for: None, explained: vec![] }
    }
}

/// A column that a comparison is adjusted for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AdjustedColumn {
    /// Its name.
    pub name: String,
    /// Whether near values count as alike. Otherwise only equal ones do.
    pub is_number: bool,
}

impl AdjustedColumn {
    /// A column of numbers, or of categories.
    pub fn new(name: impl Into<String>, is_number: bool) -> Self {
        Self { name: name.into(), is_number }
    }
}

/// Whether notes shifted, and how much.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gist {
    /// Whether they shifted.
    pub verdict: Verdict,
    /// The p-value behind the verdict.
    pub p_value: f64,
    /// How large the shift is, or how large a shift could have been missed.
    pub size: Size,
}

impl Gist {
    /// That of notes which could not be tested.
    pub const TOO_FEW: Self = Self::new(Verdict::TooFewNotes, 1.0, Size::UNKNOWN);

    /// A verdict with its p-value and size.
    pub const fn new(verdict: Verdict, p_value: f64, size: Size) -> Self {
        Self { verdict, p_value, size }
    }
}

/// A finding that follows from the columns.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExplainedFinding {
    /// The finding with no adjustment.
    #[serde(flatten)]
    pub finding: Finding,
    /// Its values when like is compared with like.
    pub adjusted: Figures,
    /// An interval for A's adjusted value less B's.
    pub adjusted_interval: Interval,
}

impl ExplainedFinding {
    /// A finding, and what adjusting leaves of it.
    pub fn new(finding: Finding, adjusted: Figures, adjusted_interval: Interval) -> Self {
        Self { finding, adjusted, adjusted_interval }
    }
}

/// The plain values behind an adjusted finding: what a reader gets by counting all the notes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unadjusted {
    /// The value on side A.
    pub value_a: f64,
    /// The value on side B.
    pub value_b: f64,
    /// Whether these differ the other way than the adjusted values do.
    pub reversed: bool,
}

impl Unadjusted {
    /// The values on sides A and B.
    pub fn new([value_a, value_b]: [f64; 2], reversed: bool) -> Self {
        Self { value_a, value_b, reversed }
    }
}
