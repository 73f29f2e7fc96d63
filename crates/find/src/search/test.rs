//! The max-statistic permutation test over all candidates (Westfall and Young, 1993).

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use noteshift_core::{Candidate, Column, Error, FindingKind, Pool, Progress, Result, Side};
use noteshift_math::{Contrasts, Design, Rivals, share_at_least};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::importance::{Counts, importance};

/// A candidate with its test.
pub(crate) struct Tested {
    pub(crate) candidate: Candidate,
    pub(crate) kind: FindingKind,
    /// Positive when A has more.
    pub(crate) z: f32,
    /// Its dot product with the real labelling's weights.
    pub(super) difference: f32,
    pub(super) counts: Option<Counts>,
    /// How much its label says: a number's name more than what follows it, and then the longer.
    pub(super) wording: (bool, usize),
    /// The |z| that the best of its finder's candidates typically reaches by chance.
    pub(crate) chance: f32,
    /// How many candidates of its kind its finder proposed.
    pub(super) rivals: usize,
    /// The places of the candidates that it pools.
    pub(crate) parts: Vec<usize>,
}

impl Tested {
    /// The importance of the share `left` of its difference.
    pub(super) fn importance(&self, left: f32) -> f32 {
        importance(self.z, left, self.counts)
    }

    /// How closely it follows the side, from 0 to 1.
    pub(super) fn correlation(&self, notes: usize) -> f32 {
        (self.difference / self.length(notes)).abs()
    }

    /// The length of its strengths, once they are centred.
    pub(super) fn length(&self, notes: usize) -> f32 {
        let [sum, squares] = self.candidate.column().moments();
        (squares - sum * sum / notes as f64).max(1e-6).sqrt() as f32
    }

    pub(crate) fn strengths(&self) -> Cow<'_, Column> {
        self.candidate.strengths()
    }
}

pub(crate) struct Tests {
    pub(crate) all: Vec<Tested>,
    /// The real labelling's weights.
    pub(super) contrast: Vec<f32>,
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
    pub(super) fn run(
        pool: &Pool<'_>,
        design: &Design,
        proposed: &[Vec<Candidate>],
        contrasts: &Contrasts,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let address = |candidate: &Candidate| Arc::as_ptr(candidate.property()).addr();
        let (mut rivals, mut places) = (Vec::new(), FxHashMap::default());
        for candidates in proposed {
            let mut by_kind: BTreeMap<FindingKind, Vec<&Candidate>> = BTreeMap::new();
            let with_parts =
                candidates.iter().flat_map(|candidate| candidate.property().parts().iter().chain([candidate]));
            for candidate in with_parts.filter(|candidate| places.insert(address(candidate), 0).is_none()) {
                by_kind.entry(candidate.property().kind()).or_default().push(candidate);
            }
            rivals.extend(by_kind);
        }
        let mut scans = Rivals::new(contrasts, pool.texts(), rivals.iter().map(|(_, candidates)| &candidates[..]));
        if !scans.is_known() {
            for batch in contrasts.batches() {
                Error::check_cancelled(progress)?;
                scans.add(&batch);
            }
        }

        let (notes, contrast) =
            ([Side::A, Side::B].map(|side| pool.rows(side).len()), contrasts.real().first_weights());
        let (mut all, mut largest_by_family) = (Vec::new(), BTreeMap::<FindingKind, Vec<f64>>::new());
        for ((kind, candidates), scores) in rivals.iter().zip(scans.scores()) {
            let chance = quantile(&scores.largest, 0.5) as f32;
            all.par_extend(candidates.par_iter().zip(&scores.observed).map(|(&candidate, &z)| {
                let (label, strengths) = (candidate.property().label(), candidate.strengths());
                Tested {
                    candidate: candidate.clone(),
                    kind: *kind,
                    z,
                    difference: strengths.dot(&contrast),
                    counts: Counts::of(&strengths, notes, design),
                    wording: (!label.starts_with('#'), label.len()),
                    chance,
                    rivals: candidates.len(),
                    parts: Vec::new(),
                }
            }));
            let largest = largest_by_family.entry(family(*kind)).or_insert_with(|| vec![0.0; contrasts.labellings()]);
            largest.iter_mut().zip(&scores.largest).for_each(|(most, &z)| *most = most.max(z));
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
        Ok(Self { all, contrast, bars, best })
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
