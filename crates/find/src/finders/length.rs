//! How long a note is, and how terse.

use noteshift_core::{Span, Texts};
use noteshift_text::Class;

use crate::index::Documents;
use crate::rule::{Measure, Measurement};

finder!(
    /// Proposes the number of words in a note.
    Length,
    "length",
    |texts: &Texts<'_>| Vec::from_iter(Measure::Length.candidate(texts, 0..texts.rows().len(), |_| "length in words".to_owned()))
);

/// The first few words of a note, as evidence for a property of the whole of it.
fn opening(texts: &Texts<'_>, row: usize) -> Vec<Span> {
    let document = &Documents::of(texts).0[row];
    let tokens = document.tokens().len().min(12);
    vec![if tokens == 0 { Span::new(0, document.text().len()) } else { document.span(0..tokens) }]
}

pub(crate) fn words(texts: &Texts<'_>, row: usize) -> Measurement {
    Some((texts.rows()[row].split_whitespace().count() as f64, opening(texts, row)))
}

/// Words of grammar in every 100 tokens.
pub(crate) fn prose(texts: &Texts<'_>, row: usize) -> Measurement {
    let documents = Documents::of(texts);
    let tokens = documents.0[row].tokens();
    let grammar = tokens.iter().filter(|token| token.class() == Class::Function).count();
    (!tokens.is_empty()).then(|| (100.0 * grammar as f64 / tokens.len() as f64, opening(texts, row)))
}
