//! The max-statistic permutation test over all candidates (Westfall and Young, 1993).

use std::collections::BTreeMap;
use std::sync::Arc;

use noteshift_core::{Candidate, Finder, FindingKind, Pool, Progress, Result};
use noteshift_math::{Contrasts, share_at_least};
use rayon::prelude::*;

use crate::standardise::{correlation, standardise};

/// A candidate with its test.
pub(super) struct Tested {
    pub(super) candidate: Candidate,
    pub(super) kind: FindingKind,
    /// Positive when A has more.
    pub(super) z: f32,
    /// The |z| by which it is ranked and weighed. No p-value depends on it.
    pub(super) merit: f32,
    /// Allows for every candidate of every finder.
    pub(super) p_value: f64,
    /// The |z| that the best of its finder's candidates typically reaches by chance.
    pub(super) chance: f32,
}

impl Tested {
    /// How far a z-score of this candidate would stand out. One of three candidates needs less than one of thousands.
    pub(super) fn surprise_at(&self, z: f32) -> f32 {
        z * z - self.chance * self.chance
    }

    pub(super) fn surprise(&self) -> f32 {
        self.surprise_at(self.merit)
    }

    /// The z-score, less the part that being picked from many tends to add.
    pub(super) fn shrunk_z(&self) -> f32 {
        (self.merit - 0.5 * self.chance).max(0.0).copysign(self.z)
    }
}

/// Each family gets an equal share of the significance level, so that thousands of terms do not drown a few headings.
fn family(kind: FindingKind) -> FindingKind {
    if kind.is_structural() { FindingKind::Format } else { kind }
}

pub(super) fn test(
    pool: &Pool<'_>,
    finders: &[Arc<dyn Finder>],
    contrasts: &Contrasts,
    progress: &dyn Progress,
) -> Result<Vec<Tested>> {
    let mut tested = Vec::new();
    let mut largest_by_family: BTreeMap<FindingKind, Vec<f64>> = BTreeMap::new();
    for finder in finders {
        let mut by_kind: BTreeMap<FindingKind, Vec<Candidate>> = BTreeMap::new();
        for candidate in Candidate::proposed_by(finder, pool.texts(), pool.embeddings())? {
            by_kind.entry(candidate.property().kind()).or_default().push(candidate);
        }
        for (kind, candidates) in by_kind {
            let scores = contrasts.z_scores(&candidates.iter().map(Candidate::strengths).collect::<Vec<_>>());
            let chance = quantile(&scores.largest, 0.5) as f32;
            let moved = candidates.into_iter().zip(scores.observed).filter(|&(_, z)| z != 0.0);
            tested.extend(moved.map(|(candidate, z)| Tested {
                candidate,
                kind,
                z,
                merit: z.abs(),
                p_value: 1.0,
                chance,
            }));
            let largest = largest_by_family.entry(family(kind)).or_insert_with(|| vec![0.0; contrasts.labellings()]);
            largest.iter_mut().zip(scores.largest).for_each(|(most, z)| *most = most.max(z));
        }
        progress.advance(1);
    }

    // The tail of z² falls at the same rate in every family, so subtracting a quantile puts them on one scale.
    let bars: BTreeMap<FindingKind, f64> =
        largest_by_family.iter().map(|(&family, largest)| (family, quantile(largest, 0.9).powi(2))).collect();
    let best = |labelling: usize| {
        let over_bar = largest_by_family.iter().map(|(family, largest)| largest[labelling].powi(2) - bars[family]);
        over_bar.fold(f64::NEG_INFINITY, f64::max)
    };
    let best: Vec<f64> = (0..contrasts.labellings()).map(best).collect();
    let lowest = best.iter().copied().fold(f64::INFINITY, f64::min);
    for tested in &mut tested {
        let over_bar = f64::from(tested.z).powi(2) - bars[&family(tested.kind)];
        if over_bar > lowest {
            tested.p_value = share_at_least(&best, over_bar);
        }
    }
    corroborate_themes(pool, contrasts, &mut tested);
    Ok(tested)
}

/// Moves each theme's merit towards how well it follows the difference of the sides' mean embeddings. In a weak shift
/// chance decides which theme scores highest, and the embeddings are a second opinion.
fn corroborate_themes(pool: &Pool<'_>, contrasts: &Contrasts, tested: &mut [Tested]) {
    const SECOND_OPINION: f32 = 0.3;
    let embeddings = pool.embeddings().view();
    let mut likeness = embeddings.dot(&contrasts.weights().column(0).to_owned().dot(&embeddings));
    standardise(&mut likeness.view_mut());
    let likeness = likeness.to_vec();

    let mut themes: Vec<_> = tested.iter_mut().filter(|tested| tested.kind == FindingKind::Theme).collect();
    let agreement = |theme: &&mut Tested| theme.z.signum() * correlation(theme.candidate.strengths(), &likeness);
    let agreements: Vec<f32> = themes.par_iter().map(agreement).collect();
    let best_agreement = agreements.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let best_merit = themes.iter().map(|theme| theme.merit).fold(0.0, f32::max);
    for (theme, agreement) in themes.iter_mut().zip(agreements) {
        theme.merit += SECOND_OPINION * (best_merit * agreement.max(0.0) / best_agreement - theme.merit);
    }
}

fn quantile(values: &[f64], share: f64) -> f64 {
    let mut values = values.to_vec();
    let rank = (share * (values.len() - 1) as f64) as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}
