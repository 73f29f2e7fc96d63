//! The steps of a comparison.

use std::collections::HashMap;
use std::sync::Arc;

use noteshift_core::{
    Comparison, ComparisonSettings, Corpus, Detection, Detector, Encoder, Error, Explainer, Finder, MapPoint, Pool,
    Progress, Result, Selector, Side, Tally, Text, Verdict,
};
use noteshift_detect::{Flaws, Permutations};
use noteshift_find::{Findings, Search};
use noteshift_math::Design;

use crate::detectors::Detectors;
use crate::{PipelineBuilder, Shift, Sides};

/// With fewer distinct notes than this on a side, no verdict is given.
const FEWEST_NOTES: usize = 5;
const MOST_MAP_POINTS: usize = 2000;

/// The stages that compare two sets of notes, wired together. Its calls block, and start no async runtime.
///
/// | Step | From | To |
/// |---|---|---|
/// | [`explain`](Self::explain) | Two corpora | The whole result, by the next two steps |
/// | [`prepare`](Self::prepare) | [`Sides`] | A [`Pool`] of encoded notes |
/// | [`compare`](Self::compare) | A pool | The whole result, by the next two steps and the selector |
/// | [`test`](Self::test) | A pool | The verdict |
/// | [`find`](Self::find) | A pool and its verdict | The findings and the size |
///
/// Every step compares like with like if the pool has [strata](Pool::strata), which [`stratify`](Self::stratify) gives it.
pub struct Pipeline {
    pub(crate) encoder: Box<dyn Encoder>,
    pub(crate) detectors: Detectors,
    pub(crate) adjusted_for: Vec<String>,
    pub(crate) segmented_by: Option<String>,
    pub(crate) finders: Vec<Arc<dyn Finder>>,
    pub(crate) search: Search,
    pub(crate) most_findings: Option<usize>,
    pub(crate) selector: Box<dyn Selector>,
    pub(crate) explainer: Option<Box<dyn Explainer>>,
    pub(crate) progress: Box<dyn Progress>,
    pub(crate) settings: ComparisonSettings,
}

impl Pipeline {
    /// The default of [`PipelineBuilder::alpha`].
    pub const ALPHA: f64 = 0.05;

    /// Starts from the defaults.
    pub fn builder() -> PipelineBuilder {
        PipelineBuilder::default()
    }

    /// The seed, the significance level and the names of the stages, as results record them.
    pub fn settings(&self) -> &ComparisonSettings {
        &self.settings
    }

    /// The built-in finders and the added ones: all that can show a shift, whether or not their findings are listed.
    pub fn finders(&self) -> &[Arc<dyn Finder>] {
        &self.finders
    }

    /// The most findings and leads to list, if that was set.
    pub fn most_findings(&self) -> Option<usize> {
        self.most_findings
    }

    /// Where it reports progress and warnings.
    pub fn progress(&self) -> &dyn Progress {
        &self.progress
    }

    /// Tells whether `a` and `b` differ, which notes show it, and how.
    ///
    /// Blank notes and exact copies count for the feed, and not for what the notes say. An explainer that fails does not
    /// cost the result: the explanation is then written from the findings, with a warning.
    pub fn explain(&self, a: &Corpus, b: &Corpus) -> Result<Shift> {
        let sides = Sides::new(a, b);
        let pool = self.prepare(&sides)?;
        // Two parts of one file have its doubts in common.
        let of_b = b.warnings().iter().filter(|doubt| !a.warnings().contains(doubt));
        let doubts = Vec::from_iter(a.warnings().iter().chain(of_b).cloned());
        doubts.iter().for_each(|doubt| self.progress.warn(doubt));

        let mut shift = self.compare(&pool)?;
        let Comparison { a, b, warnings, .. } = &mut shift.comparison;
        for (tally, corpus) in [(a, sides.corpus(Side::A)), (b, sides.corpus(Side::B))] {
            (tally.name, tally.grouped_by) = (corpus.name().map(str::to_owned), corpus.grouped_by().clone());
        }
        warnings.splice(..0, doubts);
        let overflow = pool.texts().scratch().and_then(|scratch| scratch.warning());
        if let Some(warning) = overflow.filter(|warning| !warnings.contains(warning)) {
            self.warn(&mut shift.comparison, warning);
        }
        Ok(shift)
    }

    /// Tells whether the sides of a pool differ, which notes show it, and how. The result names no files.
    pub fn compare(&self, pool: &Pool<'_>) -> Result<Shift> {
        self.check_columns(pool.arrived(Side::A).iter().chain(pool.arrived(Side::B)).copied())?;
        let pool = &self.stratify(pool.clone())?;
        let (verdict, detection) = self.test(pool)?;
        let findings = self.find(pool, verdict)?;

        let mut comparison = Comparison::new(verdict, detection, self.settings.clone());
        (comparison.a, comparison.b) = (tally(pool, Side::A), tally(pool, Side::B));
        (comparison.size, comparison.findings) = (findings.size(), findings.list().to_vec());
        self.account_for_strata(pool, &mut comparison)?;
        comparison.map = self.map(pool)?;
        self.put_into_words(pool, &mut comparison)?;
        self.segment(pool, &findings, &mut comparison)?;
        self.note_shortfall(&mut comparison);
        Ok(Shift::new(comparison, findings))
    }

    /// Whether the sides of a pool differ at the significance level, and the test that says so.
    pub fn test(&self, pool: &Pool<'_>) -> Result<(Verdict, Detection)> {
        self.test_at(pool, self.settings.alpha, Permutations::new(self.settings.permutations)?)
    }

    pub(crate) fn test_at(
        &self,
        pool: &Pool<'_>,
        alpha: f64,
        permutations: Permutations,
    ) -> Result<(Verdict, Detection)> {
        if pool.strata().is_some() {
            self.detectors.check_strata()?;
        }
        let design = Design::of(pool);
        let matched = |side: Side| pool.rows(side).filter(|&row| design.is_matched(row));
        let [a, b] = [Side::A, Side::B].map(|side| Vec::from_iter(matched(side).map(|row| pool.notes()[row].body())));
        let are_same = a.len() == b.len() && copies(&a) == copies(&b);
        if are_same || a.len().min(b.len()) < FEWEST_NOTES {
            // What the notes say cannot be tested, but how they arrive can.
            let flaws = Flaws::new().with_permutations(permutations);
            let detection = flaws.detect(pool, self.settings.seed, &self.progress)?;
            return Ok(match pool.arrived(Side::A).len().min(pool.arrived(Side::B).len()) >= FEWEST_NOTES {
                true if detection.p_value <= alpha => (Verdict::Shifted, detection),
                true if are_same && !a.is_empty() => (Verdict::NoShiftFound, Detection::new(1.0)),
                _ => (Verdict::TooFewNotes, Detection::new(1.0)),
            });
        }
        if self.detectors.first.is_none() {
            noteshift_find::read_ahead(pool.texts(), &self.progress)?;
        }
        let detection = self.detectors.with(permutations).detect(pool, self.settings.seed, &self.progress)?;
        let verdict = match detection.p_value {
            _ if detection.smallest_possible_p_value > alpha => Verdict::TooFewNotes,
            p_value if p_value <= alpha => Verdict::Shifted,
            _ => Verdict::NoShiftFound,
        };
        Ok((verdict, detection))
    }

    /// How the sides of a pool differ. Unless `verdict` is [`Verdict::Shifted`], all that it finds are leads.
    pub fn find(&self, pool: &Pool<'_>, verdict: Verdict) -> Result<Findings> {
        self.search.run(pool, verdict, self.settings.seed, &self.progress)
    }

    fn map(&self, pool: &Pool<'_>) -> Result<Vec<MapPoint>> {
        Error::check_cancelled(&self.progress)?;
        let thinned = |side: Side| pool.rows(side).step_by(pool.rows(side).len().div_ceil(MOST_MAP_POINTS / 2));
        let rows: Vec<usize> = thinned(Side::A).chain(thinned(Side::B)).collect();
        let places = noteshift_math::main_components(pool.embeddings(), &rows)?;
        Ok(rows
            .iter()
            .zip(places.outer_iter())
            .map(|(&row, at)| MapPoint::new(pool.side(row), [at[0], at[1]]))
            .collect())
    }

    pub(crate) fn warn(&self, comparison: &mut Comparison, warning: String) {
        self.progress.warn(&warning);
        comparison.warnings.push(warning);
    }
}

fn copies<'a>(texts: &[&'a Text]) -> HashMap<&'a Text, usize> {
    let mut copies = HashMap::new();
    texts.iter().for_each(|&text| *copies.entry(text).or_default() += 1);
    copies
}

fn tally(pool: &Pool<'_>, side: Side) -> Tally {
    let mut tally = Tally::of_notes(pool.arrived(side).iter().copied());
    tally.truncated = pool.embeddings().truncated()[pool.rows(side)].iter().filter(|&&cut| cut).count();
    tally
}

impl std::fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipeline").field("settings", &self.settings).finish_non_exhaustive()
    }
}
