//! How far two matchers agree.

use noteshift_core::Matches;
use serde::Serialize;

/// How many admissions of MIMIC-IV each of two matchers [places in MIMIC-III](Matches::maybe_in_iii).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Overlap {
    /// By the first.
    pub first: usize,
    /// By the second.
    pub second: usize,
    /// By both.
    pub both: usize,
    /// By the first alone.
    pub only_first: usize,
    /// By the second alone.
    pub only_second: usize,
}

impl Overlap {
    /// Compares two results on the same databases.
    pub fn between(first: &Matches, second: &Matches) -> Self {
        let (first, second) = (first.maybe_in_iii(), second.maybe_in_iii());
        let both = first.intersection(&second).count();
        let (first, second) = (first.len(), second.len());
        Self { first, second, both, only_first: first - both, only_second: second - both }
    }
}
