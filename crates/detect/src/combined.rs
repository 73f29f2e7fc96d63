//! One permutation test over several statistics.

use std::collections::BTreeMap;
use std::sync::Arc;

use noteshift_core::{Candidate, Detection, Detector, Error, Finder, Pool, Progress, Result, Statistic, task};
use noteshift_math::{Design, Rivals, combine_by_smallest_p, is_settled, p_value};

use crate::mmd::{Discrepancy, EXACT_UP_TO};
use crate::{Flaws, Mmd, Permutations};

/// Tests MMD on the embeddings together with the strongest candidate of some finders and the strongest flaw of the feed, by their smallest p-value.
///
/// The statistics see different things: terms notice a change in one word sooner, and embeddings a slight change in
/// many. All are computed under the same relabellings, so looking at several costs only as much as they differ.
///
/// In a pool of over 6,000 notes, the Gaussian kernel reads a sample of 3,000 a side, and a linear one all the notes.
/// Relabelling stops once the p-value is [settled](noteshift_math::is_settled).
#[derive(Clone, Default)]
pub struct Combined {
    families: Vec<(String, Vec<Arc<dyn Finder>>)>,
    permutations: Permutations,
}

impl Combined {
    /// MMD alone, with 999 permutations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a statistic: the largest absolute z-score of any candidate that `finders` propose.
    pub fn with_strongest(mut self, name: impl Into<String>, finders: Vec<Arc<dyn Finder>>) -> Self {
        self.families.push((name.into(), finders));
        self
    }

    /// Sets the number of permutations.
    pub fn with_permutations(mut self, permutations: Permutations) -> Self {
        self.permutations = permutations;
        self
    }

    /// Each finder's candidates, after the place of its family.
    fn candidates(&self, pool: &Pool<'_>, progress: &dyn Progress) -> Result<Vec<(usize, Vec<Candidate>)>> {
        let mut candidates = Vec::new();
        for (family, (_, finders)) in self.families.iter().enumerate() {
            for finder in finders {
                Error::check_cancelled(progress)?;
                candidates.push((family, Candidate::proposed_by(finder, pool.texts(), pool.embeddings())?));
            }
            progress.advance(1);
        }
        Ok(candidates)
    }

    fn test(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Detection> {
        let (design, permutations) = (Design::of(pool), self.permutations.count());
        let contrasts = design.contrasts(permutations, seed);

        // The feed and the sample have other rows, and so relabellings of their own. That treats them as independent of
        // the rest, which errs towards no shift.
        let feed = Flaws::new().with_permutations(self.permutations).measure(pool, seed).map(|(largest, _)| largest);
        let drawn =
            (pool.notes().len() > EXACT_UP_TO).then(|| design.with_partners(design.sample(EXACT_UP_TO / 2, seed)));
        let sample = drawn.map(|rows| pool.filter(|row| rows.binary_search(&row).is_ok())).transpose()?;
        let of_sample = sample.as_ref().map(|sample| Design::of(sample).contrasts(permutations, seed));
        let mut sample_batches = of_sample.iter().flat_map(|contrasts| contrasts.batches());
        // The finders leave cores idle between their steps.
        let mut mmd = None;
        let candidates = rayon::in_place_scope(|scope| {
            scope.spawn(|_| mmd = Some(Discrepancy::gaussian(sample.as_ref().unwrap_or(pool), &Mmd::new(), seed)));
            self.candidates(pool, progress)
        })?;
        let mut mmd = mmd.expect("a scope waits for its work");
        let mut mmd_all = sample.is_some().then(|| Discrepancy::linear(pool));

        // A set for each kind of each finder, as a search has them.
        let mut sets: BTreeMap<_, Vec<&Candidate>> = BTreeMap::new();
        for (finder, (family, candidates)) in candidates.iter().enumerate() {
            candidates
                .iter()
                .for_each(|own| sets.entry((*family, finder, own.property().kind())).or_default().push(own));
        }
        let mut rivals = Rivals::new(&contrasts, pool.texts(), sets.values().map(Vec::as_slice));

        let (mut detection, mut largest) = (Detection::new(1.0), Vec::new());
        for batch in contrasts.batches() {
            Error::check_cancelled(progress)?;
            let of_sample = sample_batches.next();
            let add_to_kernels = || {
                mmd.add(of_sample.as_ref().unwrap_or(&batch));
                mmd_all.iter_mut().for_each(|mmd| mmd.add(&batch));
            };
            rayon::join(add_to_kernels, || rivals.add(&batch));

            let seen = mmd.statistics.len();
            largest = vec![vec![0.0f64; seen]; self.families.len()];
            for (&(family, ..), scores) in sets.keys().zip(rivals.scores()) {
                largest[family].iter_mut().zip(&scores.largest).for_each(|(most, &z)| *most = most.max(z));
            }
            largest.extend(feed.iter().map(|feed| feed[..seen].to_vec()));
            let of_mmd = [&mmd].into_iter().chain(&mmd_all).map(|mmd| mmd.statistics.clone());
            detection.p_value = combine_by_smallest_p(&Vec::from_iter(of_mmd.chain(largest.clone())));
            if is_settled(detection.p_value) {
                break;
            }
        }
        rivals.keep(pool.texts());
        progress.advance(1);

        detection.smallest_possible_p_value = design.smallest_p_value(permutations);
        detection.statistics.push(mmd.statistic("mmd"));
        detection.statistics.extend(mmd_all.map(|mmd| mmd.statistic("mmd_all")));
        let names = self.families.iter().map(|(name, _)| name.as_str()).chain(["feed"]);
        detection.statistics.extend(names.zip(&largest).map(|(name, z)| Statistic::new(name, z[0], p_value(z))));
        Ok(detection)
    }
}

impl Detector for Combined {
    fn name(&self) -> &str {
        "combined"
    }

    fn honours_strata(&self) -> bool {
        true
    }

    fn detect(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Detection> {
        task(progress, "Testing for a shift", 1 + self.families.len(), || self.test(pool, seed, progress))
    }
}

impl std::fmt::Debug for Combined {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<_> = self.families.iter().map(|(name, _)| name).collect();
        f.debug_struct("Combined").field("statistics", &names).field("permutations", &self.permutations).finish()
    }
}
