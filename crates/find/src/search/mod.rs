//! From candidates to a short list of findings: propose → test → group → rank → present.

mod claimed;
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
    Candidate, Column, Error, Finder, Finding, Novelty, Patients, Pool, Progress, Property, Result, Side, Size, Unit,
    Verdict, task,
};
use noteshift_math::{Contrasts, Design, Permutations};

use self::cover::Cover;
pub(crate) use self::flaws::Flaws;
pub use self::gauge::Gauge;
use self::group::Grouper;
use self::present::Presenter;
use self::settings::MOST_FLAWS;
pub(crate) use self::test::{Tested, Tests};
pub(crate) use self::write_up::SHORTHAND;
use crate::feed::Flaw;
use crate::rule::Rule;
use crate::score::{Scorer, Shown};
use crate::size::Sizer;
use crate::{Findings, default_finders, read_ahead};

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
    pub fn run(&self, pool: &Pool<'_>, verdict: Verdict, seed: u64, progress: &dyn Progress) -> Result<Findings> {
        if default_finders().iter().any(|built_in| self.finders.iter().any(|own| own.name() == built_in.name())) {
            read_ahead(pool.texts(), progress)?;
        }
        task(progress, "Looking for findings", self.finders.len() + 1, || self.search(pool, verdict, seed, progress))
    }

    fn search(&self, pool: &Pool<'_>, verdict: Verdict, seed: u64, progress: &dyn Progress) -> Result<Findings> {
        // With no shift nothing can be confirmed, and leads are ranked well enough by fewer relabellings.
        let (feed, most) = (pool.feed(), self.permutations.count());
        let permutations = if verdict == Verdict::Shifted { most } else { (most / 4).max(Contrasts::BATCH - 1) };
        let flaws = feed
            .map(|feed| flaws::find(feed, pool.strata(), MOST_FLAWS.min(self.limit), self.alpha, most, seed))
            .unwrap_or_default();

        let design = Design::of(pool);
        let propose = |finder| {
            Error::check_cancelled(progress)?;
            Candidate::proposed_by(finder, pool.texts(), pool.embeddings()).inspect(|_| progress.advance(1))
        };
        let proposed: Vec<_> = self.finders.iter().map(|finder| propose(finder)).collect::<Result<_>>()?;
        let contrasts = design.contrasts(permutations, seed);
        let tests = Tests::run(pool, &design, &proposed, &contrasts, progress)?;

        let sizer = Sizer { pool, design: &design, tests: &tests, seed };
        let ((found, shown), of_text) = rayon::join(
            || self.list(pool, &design, &tests, &contrasts, &flaws),
            || if verdict == Verdict::Shifted { sizer.of_text(&flaws) } else { Ok(None) },
        );

        let (mut list, properties): (Vec<_>, _) = flaws.found.iter().cloned().chain(found).unzip();
        for finding in &mut list {
            finding.confirmed = verdict == Verdict::Shifted && finding.p_value <= self.alpha;
            finding.novelty = Novelty::of(finding.value_a, finding.value_b)
                .filter(|_| finding.confirmed && finding.unit == Unit::Share);
        }
        Error::check_cancelled(progress)?;
        let size = match verdict {
            Verdict::Shifted => sizer.measure(of_text?, &flaws, &list),
            Verdict::NoShiftFound => sizer.missed(self.alpha),
            _ => Size::UNKNOWN,
        };
        let scorer = Scorer::new(&shown, &flaws.found, pool.notes().len())?;
        Ok(Findings { list, properties, scorer, size })
    }

    /// The findings that the flaws leave room for, and all that they show.
    fn list(
        &self,
        pool: &Pool<'_>,
        design: &Design,
        tests: &Tests,
        contrasts: &Contrasts,
        flaws: &Flaws,
    ) -> (Vec<Found>, Vec<Shown>) {
        let patients = Patients::of(pool.notes().iter().copied());
        let presenter = Presenter { notes: pool.notes(), design, patients: &patients, texts: vec![pool.texts()] };
        let cover =
            || Cover::new(pool, design, flaws.found.iter().filter_map(|(_, flaw)| Rule::flaw_of(flaw)).collect());
        let mut grouper = Grouper::new(pool, design, tests, contrasts, cover(), self.alpha);
        // Markup that was taken off left the text whole, so it accounts for nothing that the notes say.
        for (_, flaw) in
            flaws.found.iter().filter(|(_, flaw)| !matches!(Rule::flaw_of(flaw), Some(Flaw::ArrivedIn { .. })))
        {
            grouper.allow_for(&Column::from_dense(presenter.read(flaw, |reading| reading.strength)));
        }
        // A side that is all one text says nothing that could be compared.
        if [Side::A, Side::B].iter().all(|&side| pool.rows(side).len() > 1) {
            grouper.fill(self.limit - flaws.found.len(), &presenter);
        }
        grouper.write_up(grouper.related(cover()), &presenter)
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let finders: Vec<_> = self.finders.iter().map(|finder| finder.name()).collect();
        f.debug_struct("Search").field("finders", &finders).field("alpha", &self.alpha).finish_non_exhaustive()
    }
}
