//! Sentences and longer passages that many notes repeat.

use std::ops::Range;

use noteshift_core::{Candidate, FindingKind, Span, Texts};
use noteshift_text::{Class, Document, Key, Token};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::passages::passages;
use crate::index::{Entry, Index, Mention, Source, fewest_notes, one_line};

const SHORTEST_SENTENCE: usize = 3;
/// A longer sentence is found as a passage, wherever it starts.
const LONGEST_TAIL: usize = 8;
/// A sentence of this many words is seldom repeated unless it is pasted.
const FEWEST_PASTED_WORDS: usize = 7;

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
        let is_sentence = |tokens: &Range<usize>| {
            let words = document.tokens()[tokens.clone()].iter().filter(|token| token.class() == Class::Word);
            tokens.len() >= SHORTEST_SENTENCE && words.count() >= 2 && !headings.contains(&tokens.end)
        };
        // A sentence that was added to a note with no final stop runs on from the one before.
        let with_tails = |sentence: Range<usize>| {
            let (first, end) = (sentence.start, sentence.end);
            let is_start = move |&token: &usize| {
                token == first || document.slice(token..token + 1).starts_with(char::is_uppercase)
            };
            let tails = (first + 1).max(end.saturating_sub(LONGEST_TAIL))..end;
            [first].into_iter().chain(tails).filter(is_start).map(move |start| start..end)
        };
        let sentences = document.sentences().flat_map(with_tails).filter(is_sentence);
        sentences.map(|tokens| (key_of(&document.tokens()[tokens.clone()]), document.span(tokens))).collect()
    }
}

fn sentences(texts: &Texts<'_>) -> Vec<Candidate> {
    let index = Index::<SentenceSource>::of(texts);
    let define = |label: &str| format!("The note has the sentence “{label}”, whatever its numbers.");
    let sentence = |entry: &Entry| {
        Mention::<SentenceSource>::candidate(
            entry,
            FindingKind::Template,
            index.spelling(texts, entry, wording),
            define,
        )
    };
    let lines = Index::<LineSource>::of(texts);
    let stands_alone = |entry: &&Entry| {
        let alone = entry.column.iter().filter(|&(row, _)| lines.spans(row, entry.key).next().is_some());
        2 * alone.count() > entry.column.rows().len()
    };
    index.entries(fewest_notes(texts)).par_iter().filter(stands_alone).map(sentence).collect()
}

/// A sentence or heading that several notes repeat, in one of them.
#[derive(Clone, Copy)]
pub(super) struct Repeated {
    pub(super) key: Key,
    pub(super) span: Span,
    /// Whether it is long, or in a quarter of the notes.
    pub(super) is_boilerplate: bool,
}

/// The repeated sentences and headings of each note, in order.
pub(super) fn repeated(texts: &Texts<'_>) -> Vec<Vec<Repeated>> {
    let index = Index::<LineSource>::of(texts);
    let mut notes = vec![Vec::new(); texts.rows().len()];
    for Entry { key, column } in index.entries(fewest_notes(texts)) {
        let is_common = 4 * column.rows().len() >= notes.len();
        for (row, _) in column.iter() {
            let words = |span: Span| span.slice(texts.rows()[row]).map_or(0, |text| text.split_whitespace().count());
            let repeated =
                |span| Repeated { key, span, is_boilerplate: is_common || words(span) >= FEWEST_PASTED_WORDS };
            notes[row].extend(
                index.spans(row, key).filter(|&span| is_common || words(span) >= SHORTEST_SENTENCE).map(repeated),
            );
        }
    }
    notes.iter_mut().for_each(|sentences| sentences.sort_unstable_by_key(|sentence| sentence.span));
    notes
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
