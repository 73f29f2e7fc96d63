//! What a reader can do with a result: count a label's words. It shares no code with the finders.

use noteshift::{Corpus, Finding, FindingKind};

/// Each note's runs of letters and digits in lower case, with a space on both sides of each.
pub(crate) struct Words(Vec<String>);

fn spaced(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |spaced, word| spaced + &word.to_lowercase() + " ")
}

pub(crate) fn worded(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| matches!(finding.kind, FindingKind::Term | FindingKind::Theme))
}

impl Words {
    pub(crate) fn of(corpus: &Corpus) -> Self {
        Self(corpus.texts().into_iter().map(spaced).collect())
    }

    fn have(&self, finding: &Finding) -> impl Iterator<Item = bool> {
        let phrases: Vec<String> = finding.label.split(", ").map(spaced).collect();
        self.0.iter().map(move |note| phrases.iter().any(|phrase| note.contains(phrase)))
    }

    /// The share of notes that have any of a label's words.
    pub(crate) fn share(&self, finding: &Finding) -> f64 {
        self.have(finding).filter(|&has| has).count() as f64 / self.0.len() as f64
    }

    /// For each note, the sum of A − B over the labels whose words it has.
    pub(crate) fn scores(&self, findings: &[Finding]) -> Vec<f64> {
        let mut scores = vec![0.0; self.0.len()];
        for finding in worded(findings) {
            let with_words = scores.iter_mut().zip(self.have(finding)).filter(|(_, has)| *has);
            with_words.for_each(|(score, _)| *score += finding.value_a - finding.value_b);
        }
        scores
    }
}
