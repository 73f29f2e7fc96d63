//! From candidates to a short list of findings.

mod choose;
mod cover;
mod evidence;
mod overlap;
mod present;
mod repeats;
mod tested;

use std::sync::Arc;

use noteshift_core::{Error, Finder, Pool, Progress, Result, Verdict};
use noteshift_math::{Design, Permutations, searched_sample};

use crate::{Findings, default_finders};

/// Tests every finder's candidates, and lists the strongest that do not repeat each other.
#[derive(Clone)]
pub struct Search {
    finders: Vec<Arc<dyn Finder>>,
    alpha: f64,
    permutations: Permutations,
    limit: usize,
}

impl Search {
    /// A search with the built-in finders for at most 12 findings, which confirms at the significance level `alpha`.
    pub fn new(alpha: f64) -> Result<Self> {
        Ok(Self { finders: default_finders(), alpha, permutations: Permutations::for_alpha(alpha)?, limit: 12 })
    }

    /// Uses these finders instead.
    pub fn with_finders(mut self, finders: Vec<Arc<dyn Finder>>) -> Self {
        self.finders = finders;
        self
    }

    /// Lists at most this many findings and leads.
    pub fn with_most_findings(mut self, limit: usize) -> Result<Self> {
        if limit == 0 {
            return Err(Error::setting("most_findings", "must be at least 1"));
        }
        self.limit = limit;
        Ok(self)
    }

    /// Searches a pool. Unless `verdict` is [`Verdict::Shifted`], all that it finds are leads.
    ///
    /// Of a side with over 20,000 notes or 16 MiB of text, it reads a random sample of that size.
    pub fn run(&self, pool: &Pool<'_>, verdict: Verdict, seed: u64, progress: &dyn Progress) -> Result<Findings> {
        let sample = searched_sample(pool, seed)?;
        let pool = sample.as_ref().unwrap_or(pool);
        progress.start("Looking for findings", self.finders.len() as u64 + 1);
        let design = Design::of(pool);
        let contrasts = design.contrasts(self.permutations.count(), seed);
        let tested = tested::test(pool, &self.finders, &contrasts, progress)?;
        let observed = contrasts.weights().column(0).to_vec();

        let chooser = choose::Chooser::new(pool, &design, &observed, &tested, self.alpha);
        let mut chosen = chooser.choose(self.limit);
        for choice in &mut chosen {
            choice.finding.confirmed = verdict == Verdict::Shifted && choice.finding.p_value <= self.alpha;
        }
        chosen.sort_by(|x, y| {
            x.finding.p_value.total_cmp(&y.finding.p_value).then(y.tested.surprise().total_cmp(&x.tested.surprise()))
        });
        progress.finish();
        let weighed =
            |choice: choose::Choice<'_>| (choice.finding, choice.tested.candidate.clone(), choice.tested.shrunk_z());
        Findings::new(chosen.into_iter().map(weighed).collect(), pool.notes().len())
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let finders: Vec<_> = self.finders.iter().map(|finder| finder.name()).collect();
        f.debug_struct("Search").field("finders", &finders).field("alpha", &self.alpha).finish_non_exhaustive()
    }
}
