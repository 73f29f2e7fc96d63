//! Feature-based matching (FBM).

use std::collections::HashMap;

use noteshift_core::{Admission, AmbiguousMatch, Code, MatchedPair, Matcher, Matches, Result};

/// Pairs admissions with the same diagnoses, procedures, length of stay and time of day of admission.
///
/// Codes are compared as sets, and times to the second. Where one such key fits several admissions of either database,
/// they are all reported as ambiguous and none is paired. It is a hash join, so its cost is linear.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FeatureBased;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    second_of_day: u32,
    stay_seconds: i64,
    /// A code carries its kind and version, so one set holds diagnoses and procedures apart.
    codes: Vec<Code>,
}

impl Key {
    fn of(stay: &Admission) -> Self {
        let mut codes = [&stay.diagnoses[..], &stay.procedures[..]].concat();
        codes.sort_unstable();
        codes.dedup();
        Self { second_of_day: stay.second_of_day, stay_seconds: stay.stay_seconds, codes }
    }
}

impl FeatureBased {
    /// The matcher.
    pub fn new() -> Self {
        Self
    }
}

impl Matcher for FeatureBased {
    fn name(&self) -> &str {
        "FBM"
    }

    fn find(&self, iii: &[&Admission], iv: &[&Admission]) -> Result<Matches> {
        let mut groups: HashMap<Key, (Vec<u64>, Vec<u64>)> = HashMap::with_capacity(iii.len());
        for stay in iii {
            groups.entry(Key::of(stay)).or_default().0.push(stay.id);
        }
        for stay in iv {
            if let Some((_, ids)) = groups.get_mut(&Key::of(stay)) {
                ids.push(stay.id);
            }
        }

        let mut matches = Matches::default();
        for (mut iii, mut iv) in groups.into_values() {
            iii.sort_unstable();
            iv.sort_unstable();
            match (&iii[..], &iv[..]) {
                (_, []) => {}
                (&[iii], &[iv]) => matches.pairs.push(MatchedPair::new(iii, iv)),
                _ => matches.ambiguous.push(AmbiguousMatch::new(iii, iv)),
            }
        }
        matches.pairs.sort_unstable();
        matches.ambiguous.sort_unstable();
        Ok(matches)
    }
}
