//! Which notes have some words in a row.

use noteshift_core::{Candidate, Column, Span, Texts};
use noteshift_text::{Document, Key, Token};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::index::{Documents, fewest_notes, one_line};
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

pub(crate) fn uses(texts: &Texts<'_>, row: usize, forms: &[Key]) -> Vec<Span> {
    let document = &Documents::of(texts).0[row];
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

    let mut by_start: FxHashMap<&[Key], Vec<usize>> = FxHashMap::default();
    for (number, wording) in wordings.iter().enumerate() {
        by_start.entry(&wording.words.forms()[..SHORTEST_WORDING]).or_default().push(number);
    }
    let found_in = |document: &Document<'_>| {
        let forms: Vec<Key> = document.tokens().iter().map(Token::form).collect();
        let mut found = Vec::new();
        for (start, run) in forms.windows(SHORTEST_WORDING).enumerate() {
            let is_there =
                |&&number: &&usize| matched(&document.tokens()[start..], wordings[number].words.forms()).is_some();
            found.extend(by_start.get(run).into_iter().flatten().filter(is_there));
        }
        found.sort_unstable();
        found.dedup();
        found
    };
    let mut rows = vec![Vec::new(); wordings.len()];
    for (row, found) in
        Documents::of(texts).0.par_iter().map(found_in).collect::<Vec<Vec<usize>>>().into_iter().enumerate()
    {
        found.into_iter().for_each(|number| rows[number].push(row as u32));
    }
    let common = wordings.into_iter().zip(rows).filter(|(_, rows)| rows.len() >= fewest_notes(texts));
    common
        .map(|(Wording { label, words }, rows)| Rule::new(label, Test::Passage { words }).candidate(Column::ones(rows)))
        .collect()
}
