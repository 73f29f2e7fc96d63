//! How long a note is, and how terse.

use noteshift_core::{Span, Texts};
use noteshift_text::{Class, Document};

use crate::rule::{Measure, Measurement};

finder!(
    /// Proposes the number of words in a note.
    Length,
    "length",
    |texts: &Texts<'_>| Vec::from_iter(Measure::Length.candidate(texts, |_| "length in words".to_owned()))
);

/// The first few words of a note, as evidence for a property of the whole of it.
fn opening(document: &Document<'_>) -> Vec<Span> {
    let tokens = document.tokens().len().min(12);
    vec![if tokens == 0 { Span::new(0, document.text().len()) } else { document.span(0..tokens) }]
}

pub(crate) fn words(document: &Document<'_>) -> Measurement {
    Some((document.text().split_whitespace().count() as f64, opening(document)))
}

/// Words of grammar in every 100 tokens.
pub(crate) fn prose(document: &Document<'_>) -> Measurement {
    let tokens = document.tokens();
    let grammar = tokens.iter().filter(|token| token.class() == Class::Function).count();
    (!tokens.is_empty()).then(|| (100.0 * grammar as f64 / tokens.len() as f64, opening(document)))
}
