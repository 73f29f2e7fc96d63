//! Section headings.

use noteshift_core::{Candidate, Span, Texts};
use noteshift_text::{Document, Key};

use crate::index::{Index, Source, Uses, one_line};
use crate::rule::{Rule, Test, key_of};

finder!(
    /// Proposes each heading that several notes have.
    Sections,
    "sections",
    propose
);

pub(crate) fn headings(document: &Document<'_>) -> Vec<(Key, Span)> {
    let headings = document.headings().map(|heading| heading.tokens);
    headings.map(|tokens| (key_of(&document.tokens()[tokens.clone()]), document.span(tokens))).collect()
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let section = |uses: &Uses<'_>| {
        Rule::new(uses.spelling(one_line), Test::Heading { words: uses.words() }).candidate(uses.entry.column.clone())
    };
    Index::of(texts).describe(texts, Source::Headings, section)
}
