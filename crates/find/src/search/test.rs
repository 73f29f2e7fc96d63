//! The max-statistic permutation test over all candidates (Westfall and Young, 1993).

use std::collections::BTreeMap;
use std::sync::Arc;

use noteshift_core::{Candidate, Column, FindingKind, Pool, Side};
use noteshift_math::{Contrasts, Design, share_at_least};
use rustc_hash::FxHashMap;

use super::importance::{Counts, importance};

/// A candidate with its test.
pub(crate) struct Tested {
    pub(crate) candidate: Candidate,
    pub(crate) kind: FindingKind,
    /// Positive when A has more.
    pub(crate) z: f32,
    pub(super) counts: Option<Counts>,
    /// The |z| that the best of its finder's candidates typically reaches by chance.
    pub(crate) chance: f32,
    /// How many candidates of its kind its finder proposed.
    pub(super) rivals: usize,
    /// The places of the candidates that it pools.
    pub(super) parts: Vec<usize>,
}

impl Tested {
    /// The importance of the share `left` of its difference.
    pub(super) fn importance(&self, left: f32) -> f32 {
        importance(self.z, left, self.counts)
    }

    pub(crate) fn strengths(&self) -> &Column {
        self.candidate.strengths()
    }
}

pub(crate) struct Tests {
    pub(crate) all: Vec<Tested>,
    /// The z² that each family's best candidate passes in one relabelling of ten.
    bars: BTreeMap<FindingKind, f64>,
    /// How far the best candidate of each labelling passes its family's bar.
    best: Vec<f64>,
}

/// Each family gets an equal share of the significance level, so that thousands of terms do not drown a few headings.
fn family(kind: FindingKind) -> FindingKind {
    if kind.is_structural() { FindingKind::Format } else { kind }
}

impl Tests {
    /// `proposed` has each finder's candidates.
    pub(super) fn run(pool: &Pool<'_>, design: &Design, proposed: Vec<Vec<Candidate>>, contrasts: &Contrasts) -> Self {
        let notes = [Side::A, Side::B].map(|side| pool.rows(side).len());
        let address = |candidate: &Candidate| Arc::as_ptr(candidate.property()).addr();
        let (mut all, mut places) = (Vec::new(), FxHashMap::default());
        let mut largest_by_family: BTreeMap<FindingKind, Vec<f64>> = BTreeMap::new();
        for candidates in proposed {
            let mut by_kind: BTreeMap<FindingKind, Vec<&Candidate>> = BTreeMap::new();
            let with_parts =
                candidates.iter().flat_map(|candidate| candidate.property().parts().iter().chain([candidate]));
            for candidate in with_parts.filter(|candidate| places.insert(address(candidate), 0).is_none()) {
                by_kind.entry(candidate.property().kind()).or_default().push(candidate);
            }
            for (kind, candidates) in by_kind {
                let scores =
                    contrasts.z_scores(&candidates.iter().map(|candidate| candidate.strengths()).collect::<Vec<_>>());
                let (chance, rivals) = (quantile(&scores.largest, 0.5) as f32, candidates.len());
                all.extend(candidates.into_iter().zip(scores.observed).map(|(candidate, z)| {
                    let counts = Counts::of(candidate.strengths(), notes, design);
                    Tested { candidate: candidate.clone(), kind, z, counts, chance, rivals, parts: Vec::new() }
                }));
                let largest =
                    largest_by_family.entry(family(kind)).or_insert_with(|| vec![0.0; contrasts.labellings()]);
                largest.iter_mut().zip(scores.largest).for_each(|(most, z)| *most = most.max(z));
            }
        }
        places.extend(all.iter().enumerate().map(|(place, tested)| (address(&tested.candidate), place)));
        for tested in &mut all {
            tested.parts = tested
                .candidate
                .property()
                .parts()
                .iter()
                .filter_map(|part| places.get(&address(part)).copied())
                .collect();
        }

        // The tail of z² falls at the same rate in every family, so subtracting a quantile puts them on one scale.
        let bars: BTreeMap<FindingKind, f64> =
            largest_by_family.iter().map(|(&family, largest)| (family, quantile(largest, 0.9).powi(2))).collect();
        let best = |labelling: usize| {
            let over_bar = largest_by_family.iter().map(|(family, largest)| largest[labelling].powi(2) - bars[family]);
            over_bar.fold(f64::NEG_INFINITY, f64::max)
        };
        let best = (0..contrasts.labellings()).map(best).collect();
        Self { all, bars, best }
    }

    /// The p-value of a candidate of some kind with this z-score. It allows for every candidate of every finder.
    pub(super) fn p_value(&self, kind: FindingKind, z: f32) -> f64 {
        share_at_least(&self.best, f64::from(z).powi(2) - self.bars[&family(kind)])
    }

    /// The |z| from which the p-value of each kind is within `alpha`.
    pub(crate) fn critical_z(&self, alpha: f64) -> impl Fn(FindingKind) -> f32 + Sync + use<> {
        let mut descending = self.best.clone();
        descending.sort_by(|x, y| y.total_cmp(x));
        let over_bar = descending[((alpha * descending.len() as f64) as usize).min(descending.len() - 1)];
        let bars = self.bars.clone();
        let highest = bars.values().copied().fold(0.0, f64::max);
        move |kind| (bars.get(&family(kind)).unwrap_or(&highest) + over_bar).max(0.0).sqrt() as f32 + 1e-3
    }
}

fn quantile(values: &[f64], share: f64) -> f64 {
    let mut values = values.to_vec();
    let rank = (share * (values.len() - 1) as f64) as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}
