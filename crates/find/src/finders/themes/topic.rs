//! A set of related terms, tested together. A finding made from it names and counts only a few of them.

use noteshift_core::{Candidate, Column, FindingKind, Property, Quote, Reading, Texts};

use crate::index::Index;

pub(super) struct Topic {
    parts: Vec<Candidate>,
}

impl Topic {
    /// `in_sample` has the notes of each part, as places in the index's sample.
    pub(super) fn candidate<'a>(
        parts: Vec<Candidate>,
        in_sample: impl Iterator<Item = &'a Column>,
        index: &Index,
    ) -> Candidate {
        let mut counts = vec![0u32; index.sample().len()];
        in_sample.flat_map(Column::rows).for_each(|&place| counts[place as usize] += 1);
        let by_count: Vec<f32> = (0..=parts.len()).map(strength).collect();
        let strengths = || counts.iter().map(|&count| by_count[count as usize]);
        // A note outside the sample counts as an average one. For a rare topic that is nearly 0 anyway.
        let mean = || strengths().sum::<f32>() / counts.len() as f32;
        let centre = if index.keeps_all() || mean() < 0.2 { 0.0 } else { mean() };
        let strengths = index.sample().iter().copied().zip(strengths().map(|strength| strength - centre));
        Candidate::from_strengths(Self { parts }, strengths.collect::<Column>())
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
