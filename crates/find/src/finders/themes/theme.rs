//! The property of using several of a set of terms.

use noteshift_core::{Candidate, Column, FindingKind, Property, Quote, Reading, Texts};
use noteshift_text::Key;

use super::Term;
use crate::finders::terms::TermSource;
use crate::index::Index;

pub(super) struct Theme {
    keys: Vec<Key>,
    parts: Vec<Candidate>,
    /// A note that uses this many of the terms has the theme.
    enough: usize,
}

impl Theme {
    pub(super) fn candidate<'a>(members: impl Iterator<Item = &'a Term>, notes: usize) -> Candidate {
        let (keys, parts): (Vec<Key>, Vec<Candidate>) = members.cloned().unzip();
        let mut counts = vec![0; notes];
        parts.iter().flat_map(|part| part.strengths().rows()).for_each(|&row| counts[row as usize] += 1);
        let by_count: Vec<f32> = (0..=keys.len()).map(strength).collect();
        let strengths = Column::from_dense(counts.iter().map(|&count| by_count[count]));
        Candidate::from_strengths(Self { enough: natural_cut(&counts, keys.len()), keys, parts }, strengths)
    }

    fn labels(&self) -> impl Iterator<Item = String> {
        self.parts.iter().map(|part| part.property().label().to_string())
    }
}

/// The first of a theme's terms says more about a note than the tenth.
fn strength(terms_used: usize) -> f32 {
    (terms_used as f32).cbrt()
}

/// The count that best splits the notes into two kinds (Otsu's method, on square roots).
fn natural_cut(counts: &[usize], most: usize) -> usize {
    let mut histogram = vec![0.0f32; most + 1];
    counts.iter().for_each(|&count| histogram[count] += 1.0);
    let total = |counts: std::ops::Range<usize>| {
        counts.fold((0.0, 0.0), |(notes, sum), count| {
            (notes + histogram[count], sum + histogram[count] * (count as f32).sqrt())
        })
    };
    let separation = |cut: usize| {
        let ((below, sum_below), (above, sum_above)) = (total(0..cut), total(cut..most + 1));
        if below * above > 0.0 { below * above * (sum_above / above - sum_below / below).powi(2) } else { 0.0 }
    };
    (1..=most).rev().map(|cut| (separation(cut), cut)).max_by(|x, y| x.0.total_cmp(&y.0)).map_or(1, |(_, cut)| cut)
}

impl Property for Theme {
    fn kind(&self) -> FindingKind {
        FindingKind::Theme
    }

    fn label(&self) -> Quote {
        self.labels().take(5).collect::<Vec<_>>().join(", ").into()
    }

    fn definition(&self) -> Quote {
        let terms = self.labels().collect::<Vec<_>>().join(", ");
        format!("The note uses at least {} of these {} terms: {terms}.", self.enough, self.keys.len()).into()
    }

    fn parts(&self) -> &[Candidate] {
        &self.parts
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let index = Index::<TermSource>::of(texts);
        let (mut used, mut spans) = (0, Vec::new());
        for &key in &self.keys {
            let before = spans.len();
            spans.extend(index.spans(row, key));
            used += usize::from(spans.len() > before);
        }
        Reading::new(Some(f64::from(used >= self.enough)), strength(used), spans)
    }
}
