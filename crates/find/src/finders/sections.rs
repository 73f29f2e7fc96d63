//! Section headings.

use noteshift_core::{Candidate, Span, Texts};
use noteshift_text::{Document, Key};

use crate::index::{Entry, Index, Source, fewest_notes, one_line};
use crate::rule::{Rule, Test, key_of};

finder!(
    /// Proposes each heading that several notes have.
    Sections,
    "sections",
    propose
);

struct Headings;

impl Source for Headings {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        let headings = document.headings().map(|heading| heading.tokens);
        headings.map(|tokens| (key_of(&document.tokens()[tokens.clone()]), document.span(tokens))).collect()
    }
}

pub(crate) fn uses(texts: &Texts<'_>, row: usize, key: Key) -> Vec<Span> {
    Index::<Headings>::of(texts).spans(row, key).collect()
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let index = Index::<Headings>::of(texts);
    let section = |entry: &Entry| {
        let test = Test::Heading { words: index.words(texts, entry).0 };
        Rule::new(index.spelling(texts, entry, one_line), test).candidate(entry.column.clone())
    };
    index.entries(fewest_notes(texts)).iter().map(section).collect()
}
