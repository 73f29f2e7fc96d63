//! Matching by the earliest possible year (EPY).

use noteshift_core::{Admission, Matcher, Matches, Result};

const LAST_YEAR_OF_MIMIC_III: i32 = 2012;

/// Suspects every MIMIC-IV admission that can have ended before 2013. It names no partners, and most of the admissions
/// that it suspects are not in MIMIC-III.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct EarliestYear;

impl EarliestYear {
    /// The matcher.
    pub fn new() -> Self {
        Self
    }
}

impl Matcher for EarliestYear {
    fn name(&self) -> &str {
        "EPY"
    }

    fn find(&self, _iii: &[&Admission], iv: &[&Admission]) -> Result<Matches> {
        let is_early =
            |stay: &&&Admission| stay.earliest_discharge_year.is_some_and(|year| year <= LAST_YEAR_OF_MIMIC_III);
        let mut matches = Matches::default();
        matches.suspected = iv.iter().filter(is_early).map(|stay| stay.id).collect();
        matches.suspected.sort_unstable();
        Ok(matches)
    }
}
