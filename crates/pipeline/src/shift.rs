//! What a pipeline returns.

use std::fmt;
use std::ops::Deref;

use noteshift_core::{Comparison, Corpus, Score, Texts};
use noteshift_find::Findings;

/// A [`Comparison`], whose fields it shows as its own, together with the means to score new notes.
///
/// `Display` gives the summary for a terminal; [`report`](noteshift_report) has JSON and HTML.
#[derive(Clone, Debug)]
pub struct Shift {
    pub(crate) comparison: Comparison,
    findings: Findings,
}

impl Shift {
    pub(crate) fn new(comparison: Comparison, findings: Findings) -> Self {
        Self { comparison, findings }
    }

    /// How much each note is like A, in the corpus's order, from what the result shows alone. The average note of A and
    /// B scores 0. So does a blank one, unless blank notes are a finding.
    pub fn score(&self, corpus: &Corpus) -> Vec<Score> {
        const RUN_BYTES: usize = 16 << 20;
        let texts = Texts::of_notes(corpus.notes());
        let scores =
            texts.runs(RUN_BYTES).into_iter().flat_map(|run| texts.with_rows(run, |run| self.findings.score(run)));
        let scored = corpus.notes().iter().zip(scores);
        scored.map(|(note, score)| Score::new(note.id(), score)).collect()
    }

    /// Keeps the [`score`](Self::score) of a corpus in the result, so that reports show it.
    #[must_use]
    pub fn with_scores(mut self, corpus: &Corpus) -> Self {
        self.comparison.scores = Some(self.score(corpus));
        self.comparison.warnings.extend_from_slice(corpus.warnings());
        let blank = corpus.notes().iter().filter(|note| note.is_blank()).count();
        if blank > 0 {
            self.comparison.warnings.push(format!("{blank} of the notes to score are blank"));
        }
        self
    }

    /// The property behind each finding, in the same order. Each can be read in any note.
    pub fn properties(&self) -> &[std::sync::Arc<dyn noteshift_core::Property>] {
        self.findings.properties()
    }
}

impl Deref for Shift {
    type Target = Comparison;

    fn deref(&self) -> &Comparison {
        &self.comparison
    }
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(noteshift_report::terminal(&self.comparison).trim_end())
    }
}
