//! What a mapping costs, counted over admissions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use noteshift_core::{Code, CodeMapper, CodeStanding, MappedCode, MappedCodes, Resolution, Result};
use serde::Serialize;

/// What a mapper did to a set of admissions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// The admissions that have at least one code.
    pub admissions: usize,
    /// Those that the mapper kept.
    pub kept: usize,
    /// Those kept in which every code was mapped, or has no map by the table's own word.
    pub complete: usize,
    /// Those with a code that was not mapped, for any reason.
    pub affected: usize,
    /// The admissions that have a code with each resolution.
    pub admissions_with: BTreeMap<Resolution, usize>,
    /// The codes with each resolution, counted each time that they occur.
    pub rows: BTreeMap<Resolution, usize>,
    /// The rows for which other codes stood in.
    pub stand_in_rows: usize,
    /// The codes that were not mapped, those in the most admissions first.
    pub culprits: Vec<Culprit>,
}

/// A code that was not mapped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Culprit {
    /// The code.
    pub code: Code,
    /// Why it was not mapped.
    pub resolution: Resolution,
    /// Where it stands in the table.
    pub standing: CodeStanding,
    /// The admissions that have it.
    pub admissions: usize,
}

impl Impact {
    /// Maps each admission's codes and counts what happened.
    pub fn measure(mapper: &dyn CodeMapper, admissions: impl IntoIterator<Item = impl AsRef<[Code]>>) -> Result<Self> {
        let mut impact = Self::default();
        let mut culprits = BTreeMap::new();
        for codes in admissions.into_iter().filter(|codes| !codes.as_ref().is_empty()) {
            let mapped = mapper.map(codes.as_ref())?;
            impact.count(&mapped);
            let unmapped: BTreeSet<_> = unmapped(&mapped).map(|r| (r.source(), r.resolution(), r.standing())).collect();
            for culprit in unmapped {
                *culprits.entry(culprit).or_default() += 1;
            }
        }
        impact.culprits = culprits
            .into_iter()
            .map(|((code, resolution, standing), admissions)| Culprit { code, resolution, standing, admissions })
            .collect();
        impact.culprits.sort_by_key(|culprit| Reverse(culprit.admissions));
        Ok(impact)
    }

    /// The share of all cases that the first `count` culprits cause, where a case is one unmapped code in one
    /// admission. `None` if every code was mapped.
    pub fn share_of_top(&self, count: usize) -> Option<f64> {
        let cases = |count| self.culprits.iter().take(count).map(|culprit| culprit.admissions).sum::<usize>() as f64;
        (!self.culprits.is_empty()).then(|| cases(count) / cases(usize::MAX))
    }

    fn count(&mut self, mapped: &MappedCodes) {
        let is_kept = !mapped.is_dropped();
        self.admissions += 1;
        self.kept += usize::from(is_kept);
        self.complete +=
            usize::from(is_kept && unmapped(mapped).all(|record| record.resolution() == Resolution::NoMap));
        self.affected += usize::from(unmapped(mapped).next().is_some());
        for record in mapped.records() {
            *self.rows.entry(record.resolution()).or_default() += 1;
            self.stand_in_rows += usize::from(record.via().is_some());
        }
        for resolution in mapped.records().iter().map(MappedCode::resolution).collect::<BTreeSet<_>>() {
            *self.admissions_with.entry(resolution).or_default() += 1;
        }
    }
}

fn unmapped(mapped: &MappedCodes) -> impl Iterator<Item = &MappedCode> {
    mapped.records().iter().filter(|record| record.targets().is_empty())
}
