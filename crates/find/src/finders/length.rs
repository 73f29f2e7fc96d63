//! How long a note is.

use noteshift_core::{Candidate, FindingKind, Span, Texts};

use crate::index::Documents;
use crate::quantity::{Quantity, Summary};

finder!(
    /// Proposes the number of words in a note.
    Length,
    "length",
    propose
);

/// The first few words of a note, as evidence for a property of the whole of it.
pub(super) fn opening(texts: &Texts<'_>, row: usize) -> Vec<Span> {
    let document = &Documents::of(texts).0[row];
    let tokens = document.tokens().len().min(12);
    vec![if tokens == 0 { Span::new(0, document.text().len()) } else { document.span(0..tokens) }]
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let measure = |texts: &Texts<'_>, row: usize| {
        Some((texts.rows()[row].split_whitespace().count() as f64, opening(texts, row)))
    };
    let name = |_| ("length in words".to_owned(), "The number of words, counted by white space.".to_owned());
    Quantity::candidate(texts, 0..texts.rows().len(), FindingKind::Length, Summary::Mean, measure, name)
        .into_iter()
        .collect()
}
