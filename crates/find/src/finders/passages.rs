//! Which notes have some words in a row.

use noteshift_core::{Candidate, SharedColumn, Silent, Span, Tape, Texts};
use noteshift_text::{Document, Key, Token};
use rustc_hash::FxHashMap;

use crate::index::{Index, Read, fewest_notes, one_line};
use crate::rule::{Rule, Test, Words, blank};

pub(super) const SHORTEST_WORDING: usize = 3;
/// A longer passage is named by this much of its opening, and a note that has the opening has the passage.
const LONGEST_LABEL: usize = 24;

/// Text that notes repeat, of at least [`SHORTEST_WORDING`] tokens.
pub(super) struct Wording {
    label: String,
    words: Words,
}

impl Wording {
    pub(super) fn of(text: &str, tokens: &[Token]) -> Self {
        let (mut label, mut copied) = (String::new(), tokens[0].span().start());
        for token in tokens.iter().take(LONGEST_LABEL) {
            let span = token.span();
            label.extend([&text[copied..span.start()], blank(token).unwrap_or(&text[span.start()..span.end()])]);
            copied = span.end();
        }
        let rest = if tokens.len() > LONGEST_LABEL { " …" } else { "" };
        Self { label: one_line(&label) + rest, words: Words::of(text, tokens) }
    }
}

/// How much of `forms` opens `tokens`, if that is all that the label shows.
fn matched(tokens: &[Token], forms: &[Key]) -> Option<usize> {
    let length = tokens.iter().zip(forms).take_while(|(token, form)| token.form() == **form).count();
    (length >= forms.len().min(LONGEST_LABEL)).then_some(length)
}

pub(crate) fn uses(document: &Document<'_>, forms: &[Key]) -> Vec<Span> {
    let (mut spans, mut start) = (Vec::new(), 0);
    while start < document.tokens().len() {
        let length = matched(&document.tokens()[start..], forms);
        spans.extend(length.map(|length| document.span(start..start + length)));
        start += length.unwrap_or(1);
    }
    spans
}

pub(super) fn candidates(texts: &Texts<'_>, mut wordings: Vec<Wording>) -> Vec<Candidate> {
    let opening = |wording: &Wording| wording.words.forms().iter().take(LONGEST_LABEL).copied().collect::<Vec<_>>();
    // Of those that open alike, the longest stays.
    wordings.sort_by_cached_key(|wording| (opening(wording), std::cmp::Reverse(wording.words.forms().len())));
    wordings.dedup_by_key(|wording| opening(wording));

    // Every start of an opening, with the wording whose whole opening it is.
    let mut starts: FxHashMap<Key, Option<usize>> = FxHashMap::default();
    for (number, wording) in wordings.iter().enumerate() {
        let keys = Vec::from_iter(growing(opening(wording).into_iter()));
        keys.iter().for_each(|&key| _ = starts.entry(key).or_default());
        starts.extend(keys.last().map(|&key| (key, Some(number))));
    }
    let found_in = |note: &Read| {
        let tokens = note.document.tokens();
        let from = |start: usize| growing(tokens[start..].iter().map(Token::form)).map_while(|key| starts.get(&key));
        let mut found = Vec::from_iter((0..tokens.len()).flat_map(from).flatten().copied());
        found.sort_unstable();
        found.dedup();
        found
    };
    let mut rows = vec![Tape::default(); wordings.len()];
    // Nothing can cancel it.
    let _ = Index::of(texts).scan(texts, &Silent, found_in, |run| {
        run.iter().for_each(|(row, found)| found.iter().for_each(|&number| rows[number].push(*row, texts.scratch())));
    });
    let common = wordings.into_iter().zip(rows).filter(|(_, rows)| rows.count() >= fewest_notes(texts));
    common
        .map(|(Wording { label, words }, rows)| {
            Rule::new(label, Test::Passage { words }).candidate(SharedColumn::ones(rows))
        })
        .collect()
}

/// The key of the first form, of the first two, and so on.
fn growing(forms: impl Iterator<Item = Key>) -> impl Iterator<Item = Key> {
    forms.scan(None, |key: &mut Option<Key>, form| Some(*key.insert(key.map_or(form, |key| key.then(form)))))
}
