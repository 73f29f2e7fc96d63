//! Sentences and longer passages that many notes repeat.

use noteshift_core::{Candidate, Kind, Span, Texts};
use noteshift_text::{Class, Document, Key, Token};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::passages::passages;
use crate::index::{Entry, Index, Mention, Source, fewest_notes, one_line};

const SHORTEST_SENTENCE: usize = 3;

finder!(
    /// Proposes each sentence, and each longer passage, that several notes repeat word for word, numbers and redaction
    /// marks aside.
    Templates,
    "templates",
    |texts| [sentences(texts), passages(texts)].concat()
);

pub(super) fn key_of(tokens: &[Token]) -> Key {
    tokens.iter().fold(Key::of("run"), |key, token| key.then(token.key()))
}

struct SentenceSource;

impl Source for SentenceSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        let headings: FxHashSet<usize> = document.headings().map(|heading| heading.tokens.end).collect();
        let is_sentence = |tokens: &std::ops::Range<usize>| {
            let words = document.tokens()[tokens.clone()].iter().filter(|token| token.class() == Class::Word);
            tokens.len() >= SHORTEST_SENTENCE && words.count() >= 2 && !headings.contains(&tokens.end)
        };
        let sentences = document.sentences().filter(is_sentence);
        sentences.map(|tokens| (key_of(&document.tokens()[tokens.clone()]), document.span(tokens))).collect()
    }
}

fn sentences(texts: &Texts<'_>) -> Vec<Candidate> {
    let index = Index::<SentenceSource>::of(texts);
    let define = |label: &str| format!("The note has the sentence “{label}”, whatever its numbers.");
    let sentence = |entry: &Entry| {
        Mention::<SentenceSource>::candidate(entry, Kind::Template, index.spelling(texts, entry, wording), define)
    };
    index.entries(fewest_notes(texts)).par_iter().map(sentence).collect()
}

/// The boilerplate of each note, in order: long sentences that several notes repeat, and any sentence or heading that a quarter
/// of them do.
pub(super) fn boilerplate(texts: &Texts<'_>) -> Vec<Vec<(Key, Span)>> {
    const FEWEST_WORDS: usize = 7;
    let index = Index::<LineSource>::of(texts);
    let mut spans = vec![Vec::new(); texts.rows().len()];
    for entry in index.entries(fewest_notes(texts)) {
        let is_common = 4 * entry.column.rows().len() >= spans.len();
        for (row, _) in entry.column.iter() {
            let words = |span: &Span| span.slice(texts.rows()[row]).map_or(0, |text| text.split_whitespace().count());
            let pasted = index.spans(row, entry.key).filter(|span| is_common || words(span) >= FEWEST_WORDS);
            spans[row].extend(pasted.map(|span| (entry.key, span)));
        }
    }
    spans.iter_mut().for_each(|sentences| sentences.sort_unstable_by_key(|&(_, span)| span));
    spans
}

/// Every sentence, however short, and every heading.
struct LineSource;

impl Source for LineSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        document.sentences().map(|tokens| (key_of(&document.tokens()[tokens.clone()]), document.span(tokens))).collect()
    }
}

/// The text on one line, with the numbers and marks that differ from note to note blanked.
pub(super) fn wording(text: &str) -> String {
    let (mut blanked, mut copied) = (String::new(), 0);
    for token in Document::new(text).tokens() {
        let blank = match token.class() {
            Class::Number | Class::Figures => "#",
            Class::Mark => "___",
            _ => continue,
        };
        blanked.extend([&text[copied..token.span().start()], blank]);
        copied = token.span().end();
    }
    one_line(&(blanked + &text[copied..]))
}
