//! The main job: read → encode → detect → find → select → explain.

mod builder;
mod explain;
mod prepare;
mod represent;

use noteshift_core::{
    Comparison, ComparisonSettings, Corpus, Detection, Detector, Encoder, Explainer, MapPoint, Pool, Progress, Result,
    Selector, Side, Verdict,
};
use noteshift_detect::{Flaws, Permutations};
use noteshift_find::Search;

pub use self::builder::PipelineBuilder;
use crate::Shift;

/// With fewer distinct notes than this on a side, no verdict is given.
const FEWEST_NOTES: usize = 5;
const MOST_MAP_POINTS: usize = 2000;

/// The stages that compare two sets of notes, wired together. Its calls block, and start no async runtime.
pub struct Pipeline {
    pub(crate) encoder: Box<dyn Encoder>,
    pub(crate) detector: Box<dyn Detector>,
    pub(crate) search: Search,
    selector: Box<dyn Selector>,
    explainer: Option<Box<dyn Explainer>>,
    pub(crate) progress: Box<dyn Progress>,
    pub(crate) settings: ComparisonSettings,
}

impl Pipeline {
    /// Starts from the defaults.
    pub fn builder() -> PipelineBuilder {
        PipelineBuilder::default()
    }

    /// Tells whether `a` and `b` differ, which notes show it, and how.
    ///
    /// Blank notes and exact copies count for the feed, and not for what the notes say. An explainer that fails does not
    /// cost the result: the explanation is then written from the findings, with a warning.
    pub fn explain(&self, a: &Corpus, b: &Corpus) -> Result<Shift> {
        let tied = noteshift_text::tie_copies(&[a, b]);
        let (a, b) = (&*tied[0], &*tied[1]);
        let (pool, [tally_a, tally_b]) = self.prepare(a, b)?;
        let (verdict, detection) = self.verdict(&pool, tally_a.notes.min(tally_b.notes))?;
        let findings = self.search.run(&pool, verdict, self.settings.seed, &self.progress)?;

        let mut comparison = Comparison::new(verdict, detection, self.settings.clone());
        (comparison.a, comparison.b) = (tally_a, tally_b);
        a.warnings().iter().chain(b.warnings()).for_each(|warning| self.warn(&mut comparison, warning.clone()));
        (comparison.size, comparison.findings) = (findings.size(), findings.list().to_vec());
        if findings.notes_searched() < pool.notes().len() {
            let (searched, all) = (findings.notes_searched(), pool.notes().len());
            self.warn(
                &mut comparison,
                format!("the findings come from a random {searched} of the {all} distinct notes"),
            );
        }
        comparison.map = self.map(&pool)?;
        self.put_into_words(&pool, &mut comparison)?;
        self.note_shortfall(&mut comparison);
        Ok(Shift::new(comparison, findings))
    }

    /// `fewest_notes` is the size of the smaller side, copies included.
    pub(crate) fn verdict(&self, pool: &Pool<'_>, fewest_notes: usize) -> Result<(Verdict, Detection)> {
        let [mut a, mut b] = [Side::A, Side::B].map(|side| pool.texts().rows()[pool.rows(side)].to_vec());
        a.sort_unstable();
        b.sort_unstable();
        if a == b || a.len().min(b.len()) < FEWEST_NOTES {
            // What the notes say cannot be tested, but how they arrive can.
            let flaws = Flaws::new().with_permutations(Permutations::new(self.settings.permutations)?);
            let detection = flaws.detect(pool, self.settings.seed, &self.progress)?;
            return Ok(match fewest_notes >= FEWEST_NOTES {
                true if detection.p_value <= self.settings.alpha => (Verdict::Shifted, detection),
                true if a == b => (Verdict::NoShiftFound, Detection::new(1.0)),
                _ => (Verdict::TooFewNotes, Detection::new(1.0)),
            });
        }
        let detection = self.detector.detect(pool, self.settings.seed, &self.progress)?;
        if !(0.0..=1.0).contains(&detection.p_value) {
            let (name, p_value) = (self.detector.name(), detection.p_value);
            return Err(noteshift_core::Error::contract("detector", Some(name), format!("gave the p-value {p_value}")));
        }
        let verdict = match self.settings.alpha {
            alpha if detection.smallest_possible_p_value > alpha => Verdict::TooFewNotes,
            alpha if detection.p_value <= alpha => Verdict::Shifted,
            _ => Verdict::NoShiftFound,
        };
        Ok((verdict, detection))
    }

    fn map(&self, pool: &Pool<'_>) -> Result<Vec<MapPoint>> {
        let thinned = |side: Side| pool.rows(side).step_by(pool.rows(side).len().div_ceil(MOST_MAP_POINTS / 2));
        let rows: Vec<usize> = thinned(Side::A).chain(thinned(Side::B)).collect();
        let places =
            noteshift_math::principal_components(pool.embeddings().select(&rows).view(), 2, self.settings.seed)?;
        Ok(rows
            .iter()
            .zip(places.outer_iter())
            .map(|(&row, at)| MapPoint::new(pool.side(row), [at[0], at[1]]))
            .collect())
    }

    fn warn(&self, comparison: &mut Comparison, warning: String) {
        self.progress.warn(&warning);
        comparison.warnings.push(warning);
    }
}

impl std::fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipeline").field("settings", &self.settings).finish_non_exhaustive()
    }
}
