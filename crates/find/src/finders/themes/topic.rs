//! A set of related terms, tested together. A finding made from it names and counts only a few of them.

use noteshift_core::{Candidate, Column, FindingKind, Property, Quote, Reading, Texts};

pub(super) struct Topic {
    parts: Vec<Candidate>,
}

impl Topic {
    pub(super) fn candidate(parts: Vec<Candidate>, notes: usize) -> Candidate {
        let mut counts = vec![0; notes];
        parts.iter().flat_map(|part| part.strengths().rows()).for_each(|&row| counts[row as usize] += 1);
        let by_count: Vec<f32> = (0..=parts.len()).map(strength).collect();
        Candidate::from_strengths(Self { parts }, Column::from_dense(counts.iter().map(|&count| by_count[count])))
    }
}

/// The first of a topic's terms says more about a note than the tenth.
fn strength(terms_used: usize) -> f32 {
    (terms_used as f32).cbrt()
}

impl Property for Topic {
    fn kind(&self) -> FindingKind {
        FindingKind::Theme
    }

    fn label(&self) -> Quote {
        self.parts.iter().map(|part| part.property().label().to_string()).collect::<Vec<_>>().join(", ").into()
    }

    fn definition(&self) -> Quote {
        format!("The note says any of these: {}.", self.label()).into()
    }

    fn parts(&self) -> &[Candidate] {
        &self.parts
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let used: Vec<_> = self
            .parts
            .iter()
            .map(|part| part.property().read(texts, row).spans)
            .filter(|spans| !spans.is_empty())
            .collect();
        Reading::new(Some(f64::from(!used.is_empty())), strength(used.len()), used.concat())
    }
}
