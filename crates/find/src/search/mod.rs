//! From candidates to a short list of findings: propose → test → group → rank → present.

mod companion;
mod cover;
mod evidence;
mod explained;
mod flaws;
mod gauge;
mod group;
mod importance;
mod likely;
mod present;
mod rank;
mod related;
mod settings;
mod shorthand;
mod test;
mod theme;
mod write_up;

use std::sync::Arc;

use noteshift_core::{
    Candidate, Column, Error, Finder, Finding, Novelty, Pool, Progress, Property, Result, Side, Size, Unit, Verdict,
    task,
};
use noteshift_math::{Design, Permutations, searched_sample};

use self::cover::Cover;
pub(crate) use self::flaws::Flaws;
pub use self::gauge::Gauge;
use self::group::Grouper;
use self::present::Presenter;
use self::settings::MOST_FLAWS;
pub(crate) use self::test::{Tested, Tests};
pub(crate) use self::write_up::SHORTHAND;
use crate::rule::Rule;
use crate::score::Scorer;
use crate::size::Sizer;
use crate::{Findings, default_finders};

/// A finding, and the property that it is about.
pub(crate) type Found = (Finding, Arc<dyn Property>);

/// Tests every finder's candidates, and the flaws of the pool's feed, and lists each cause once.
#[derive(Clone)]
pub struct Search {
    finders: Vec<Arc<dyn Finder>>,
    alpha: f64,
    permutations: Permutations,
    limit: usize,
}

impl Search {
    /// The default of [`with_most_findings`](Self::with_most_findings).
    pub const MOST_FINDINGS: usize = 12;

    /// A search with the built-in finders for at most 12 findings, which confirms at the significance level `alpha`.
    pub fn new(alpha: f64) -> Result<Self> {
        Ok(Self {
            finders: default_finders(),
            alpha,
            permutations: Permutations::for_alpha(alpha)?,
            limit: Self::MOST_FINDINGS,
        })
    }

    /// Confirms at this significance level instead.
    pub fn with_alpha(self, alpha: f64) -> Result<Self> {
        Ok(Self { alpha, permutations: Permutations::for_alpha(alpha)?, ..self })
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
        task(progress, "Looking for findings", self.finders.len() + 1, || self.search(pool, verdict, seed, progress))
    }

    fn search(&self, pool: &Pool<'_>, verdict: Verdict, seed: u64, progress: &dyn Progress) -> Result<Findings> {
        let (feed, permutations) = (pool.feed(), self.permutations.count());
        let flaws = feed
            .map(|feed| flaws::find(feed, pool.strata(), MOST_FLAWS.min(self.limit), self.alpha, permutations, seed))
            .unwrap_or_default();
        let sample = searched_sample(pool, seed)?;
        let pool = sample.as_ref().unwrap_or(pool);

        let design = Design::of(pool);
        let propose = |finder| {
            Error::check_cancelled(progress)?;
            Candidate::proposed_by(finder, pool.texts(), pool.embeddings()).inspect(|_| progress.advance(1))
        };
        let proposed = self.finders.iter().map(|finder| propose(finder)).collect::<Result<_>>()?;
        let contrasts = design.contrasts(permutations, seed);
        let tests = Tests::run(pool, &design, proposed, &contrasts);
        Error::check_cancelled(progress)?;

        let presenter = Presenter { notes: pool.notes(), design: &design, texts: vec![pool.texts()] };
        let mut cover = Cover::new(pool, &design);
        for flaw in flaws.found.iter().filter_map(|(_, flaw)| Rule::flaw_of(flaw)) {
            cover.claim_spoiled(|text| flaw.spoils(text));
        }
        let mut grouper = Grouper::new(pool, &design, &tests, &contrasts, cover.clone(), self.alpha);
        for (_, flaw) in &flaws.found {
            grouper.allow_for(&Column::from_dense(presenter.read(flaw).iter().map(|reading| reading.strength)));
        }
        // A side that is all one text says nothing that could be compared.
        if [Side::A, Side::B].iter().all(|&side| pool.rows(side).len() > 1) {
            grouper.fill(self.limit - flaws.found.len(), &presenter);
        }
        let (found, shown) = grouper.write_up(grouper.related(cover), &presenter);

        let (mut list, properties): (Vec<_>, _) = flaws.found.iter().cloned().chain(found).unzip();
        for finding in &mut list {
            finding.confirmed = verdict == Verdict::Shifted && finding.p_value <= self.alpha;
            finding.novelty = Novelty::of(finding.value_a, finding.value_b)
                .filter(|_| finding.confirmed && finding.unit == Unit::Share);
        }
        Error::check_cancelled(progress)?;
        let sizer = Sizer { pool, design: &design, tests: &tests, seed };
        let size = match verdict {
            Verdict::Shifted => sizer.measure(feed, &flaws, &list)?,
            Verdict::NoShiftFound => sizer.missed(self.alpha),
            _ => Size::UNKNOWN,
        };
        let scorer = Scorer::new(&shown, &flaws.found, pool.notes().len())?;
        Ok(Findings { list, properties, scorer, size, notes: pool.notes().len() })
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let finders: Vec<_> = self.finders.iter().map(|finder| finder.name()).collect();
        f.debug_struct("Search").field("finders", &finders).field("alpha", &self.alpha).finish_non_exhaustive()
    }
}
