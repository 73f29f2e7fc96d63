//! One permutation test over several statistics.

use std::sync::Arc;

use noteshift_core::{Candidate, Detection, Detector, Error, Finder, Pool, Progress, Result, Statistic, task};
use noteshift_math::{Design, combine_by_smallest_p, p_value, searched_sample};

use crate::any_of::shared;
use crate::{Flaws, Mmd, Permutations};

/// Tests MMD on the embeddings together with the strongest candidate of some finders and the strongest flaw of the feed, by their smallest p-value.
///
/// The statistics see different things: terms notice a change in one word sooner, and embeddings a slight change in
/// many. All are computed under the same relabellings, so looking at several costs only as much as they differ.
///
/// A pool with over 20,000 notes or 16 MiB of text on a side is tested on a random sample of that size, and by MMD on
/// all of it.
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

    /// `feed` is the feed's statistic under each labelling.
    fn test(&self, pool: &Pool<'_>, feed: Option<Vec<f64>>, seed: u64, progress: &dyn Progress) -> Result<Detection> {
        let design = Design::of(pool);
        let contrasts = design.contrasts(self.permutations.count(), seed);

        let (estimate, mmd) = Mmd::new().measure(pool, &contrasts, seed);
        let mut statistics = vec![Statistic::new("mmd", estimate, p_value(&mmd))];
        let mut by_labelling = vec![mmd];
        progress.advance(1);
        for (name, finders) in &self.families {
            let mut candidates = Vec::new();
            for finder in finders {
                Error::check_cancelled(progress)?;
                candidates.extend(Candidate::proposed_by(finder, pool.texts(), pool.embeddings())?);
            }
            let largest = contrasts.z_scores(&candidates.iter().map(Candidate::strengths).collect::<Vec<_>>()).largest;
            statistics.push(Statistic::new(name, largest[0], p_value(&largest)));
            by_labelling.push(largest);
            progress.advance(1);
        }
        // The feed has other rows, and so relabellings of its own. That treats it as independent of the rest, which errs
        // towards no shift.
        if let Some(feed) = feed {
            statistics.push(Statistic::new("feed", feed[0], p_value(&feed)));
            by_labelling.push(feed);
        }

        let mut detection = Detection::new(combine_by_smallest_p(&by_labelling));
        detection.smallest_possible_p_value = design.smallest_p_value(self.permutations.count());
        detection.statistics = statistics;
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
        let feed = Flaws::new().with_permutations(self.permutations).measure(pool, seed).map(|(largest, _)| largest);
        let test = |pool: &Pool<'_>| {
            task(progress, "Testing for a shift", 1 + self.families.len(), || self.test(pool, feed, seed, progress))
        };
        let Some(sample) = searched_sample(pool, seed)? else { return test(pool) };
        let of_sample = test(&sample)?;
        drop(sample);
        let mmd = Mmd::new().with_permutations(self.permutations);
        let mut of_all = task(progress, "Testing all the embeddings", 0, || mmd.detect(pool, seed, progress))?;
        of_all.statistics[0].name = "mmd_all".to_owned();
        // The two tests have relabellings of their own.
        Ok(shared(vec![of_sample, of_all]))
    }
}

impl std::fmt::Debug for Combined {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<_> = self.families.iter().map(|(name, _)| name).collect();
        f.debug_struct("Combined").field("statistics", &names).field("permutations", &self.permutations).finish()
    }
}
