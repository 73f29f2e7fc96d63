//! The stage that finds MIMIC-III's admissions in MIMIC-IV.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{Admission, Result};

/// Finds the admissions that MIMIC-III and MIMIC-IV share under unrelated identifiers.
///
/// ```
/// use noteshift_core::{Admission, Matcher, Matches, Result};
///
/// /// Suspects every stay in intensive care, without naming its partner.
/// struct AnyIcuStay;
///
/// impl Matcher for AnyIcuStay {
///     fn name(&self) -> &str {
///         "any ICU stay"
///     }
///
///     fn find(&self, _iii: &[&Admission], iv: &[&Admission]) -> Result<Matches> {
///         let mut matches = Matches::default();
///         matches.suspected = iv.iter().filter(|stay| stay.icu_stays > 0).map(|stay| stay.id).collect();
///         Ok(matches)
///     }
/// }
///
/// let mut stay = Admission::new(7, 1);
/// stay.icu_stays = 1;
/// assert_eq!(AnyIcuStay.find(&[], &[&stay, &Admission::new(8, 1)])?.maybe_in_iii(), [7].into());
/// # Ok::<(), noteshift_core::Error>(())
/// ```
pub trait Matcher: Send + Sync {
    /// The name that results record.
    fn name(&self) -> &str;

    /// Looks for the admissions of `iii` among those of `iv`.
    fn find(&self, iii: &[&Admission], iv: &[&Admission]) -> Result<Matches>;
}

/// One stay, by its id in each database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub struct MatchedPair {
    /// Its id in MIMIC-III.
    pub iii: u64,
    /// Its id in MIMIC-IV.
    pub iv: u64,
}

impl MatchedPair {
    /// The stay with these ids.
    pub fn new(iii: u64, iv: u64) -> Self {
        Self { iii, iv }
    }
}

/// Admissions that fit each other equally well, so that none can be paired.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct AmbiguousMatch {
    /// Their ids in MIMIC-III.
    pub iii: Vec<u64>,
    /// Their ids in MIMIC-IV.
    pub iv: Vec<u64>,
}

impl AmbiguousMatch {
    /// The admissions with these ids.
    pub fn new(iii: Vec<u64>, iv: Vec<u64>) -> Self {
        Self { iii, iv }
    }
}

/// What a [`Matcher`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Matches {
    /// The stays that were found in both databases.
    pub pairs: Vec<MatchedPair>,
    /// The groups that could not be told apart.
    pub ambiguous: Vec<AmbiguousMatch>,
    /// The ids in MIMIC-IV of admissions that may be in MIMIC-III, with no partner named.
    pub suspected: Vec<u64>,
}

impl Matches {
    /// The ids in MIMIC-IV of every admission that is paired, ambiguous or suspected. None of them belongs in a split
    /// that is meant to be free of MIMIC-III.
    pub fn maybe_in_iii(&self) -> BTreeSet<u64> {
        let ambiguous = self.ambiguous.iter().flat_map(|group| &group.iv);
        self.pairs.iter().map(|pair| &pair.iv).chain(ambiguous).chain(&self.suspected).copied().collect()
    }
}
