//! Sentences and longer passages that many notes repeat.

use std::ops::Range;

use noteshift_core::{Candidate, Span, Texts};
use noteshift_text::{Class, Document, Key};
use rustc_hash::FxHashSet;

use super::passages::{self, SHORTEST_WORDING, Wording};
use crate::index::{Index, Source, Uses};
use crate::rule::key_of;

finder!(
    /// Proposes each sentence, and each longer passage, that several notes repeat word for word, numbers and redaction
    /// marks aside.
    Templates,
    "templates",
    propose
);

pub(crate) fn sentences(document: &Document<'_>) -> Vec<(Key, Span)> {
    let headings: FxHashSet<usize> = document.headings().map(|heading| heading.tokens.end).collect();
    let is_sentence = |tokens: &Range<usize>| {
        let words = document.tokens()[tokens.clone()].iter().filter(|token| token.class() == Class::Word);
        tokens.len() >= SHORTEST_WORDING && words.count() >= 2 && !headings.contains(&tokens.end)
    };
    let sentences = document.sentences().filter(is_sentence);
    sentences.map(|tokens| (key_of(&document.tokens()[tokens.clone()]), document.span(tokens))).collect()
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let wording = |uses: &Uses<'_>| {
        let (text, tokens) = uses.example();
        Wording::of(text, tokens)
    };
    let sentences = Index::of(texts).describe(texts, Source::Sentences, wording);
    passages::candidates(texts, sentences.into_iter().chain(super::chains::passages(texts)).collect())
}
