//! How notes write what they mention.

use std::borrow::Cow;

use noteshift_core::{Span, Texts};
use noteshift_text::Token;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Entry, Index, Read, Source};
use crate::rule::Words;

const MOST_EXAMPLES: usize = 8;

impl Index {
    /// What `make` gives for each item, from a few of its `rows`: kept ones from first to last, or else the first.
    pub(crate) fn with_examples<'i, I: Sync, T: Send>(
        &self,
        texts: &Texts<'_>,
        items: &'i [I],
        rows: impl Fn(&'i I) -> Cow<'i, [u32]> + Sync,
        make: impl Fn(&'i I, &[&Read]) -> T + Sync,
    ) -> Vec<T> {
        let examples = |(place, item): (usize, &'i I)| {
            let rows = rows(item);
            let kept = Vec::from_iter(rows.iter().copied().filter(|&row| self.places[row as usize].is_some()));
            let spaced = Vec::from_iter(kept.iter().copied().step_by(kept.len().div_ceil(MOST_EXAMPLES).max(1)));
            (spaced.first().copied().unwrap_or(rows[0]), place, spaced)
        };
        // In order of their first example, so that a note that is not kept is read once.
        let mut examples: Vec<_> = items.par_iter().enumerate().map(examples).collect();
        examples.par_sort_unstable_by_key(|&(first, place, _)| (first, place));
        let of_note = |examples: &[(u32, usize, Vec<u32>)]| {
            let first = self.read(texts, examples[0].0 as usize);
            let of_item = |(_, place, rows): &(u32, usize, Vec<u32>)| {
                let others: Vec<Cow<'_, Read>> =
                    rows.iter().skip(1).map(|&row| self.read(texts, row as usize)).collect();
                (*place, make(&items[*place], &Vec::from_iter([&first].into_iter().chain(&others).map(|read| &**read))))
            };
            Vec::from_iter(examples.iter().map(of_item))
        };
        let mut made: Vec<_> = examples.par_chunk_by(|x, y| x.0 == y.0).flat_map_iter(of_note).collect();
        made.par_sort_unstable_by_key(|&(place, _)| place);
        made.into_iter().map(|(_, made)| made).collect()
    }

    /// What `make` gives for each entry of a source, in order.
    pub(crate) fn describe<T: Send>(
        &self,
        texts: &Texts<'_>,
        source: Source,
        make: impl Fn(&Uses<'_>) -> T + Sync,
    ) -> Vec<T> {
        let entries = self.postings(texts).entries(source);
        self.with_examples(texts, entries, Entry::rows, |entry, notes| make(&Uses { entry, source, notes }))
    }
}

/// An entry, with some of the notes that have it.
pub(crate) struct Uses<'a> {
    pub(crate) entry: &'a Entry,
    pub(crate) source: Source,
    pub(crate) notes: &'a [&'a Read],
}

impl<'a> Uses<'a> {
    /// The commonest way that those notes write it, after `tidy`.
    pub(crate) fn spelling(&self, tidy: impl Fn(&str) -> String) -> String {
        let written = |note: &&'a Read| {
            let spans = note.spans(self.source, self.entry.key);
            spans.filter_map(|span| span.slice(note.document.text())).min_by_key(|text| text.len())
        };
        commonest(self.notes.iter().filter_map(written).map(tidy)).unwrap_or_default()
    }

    /// The first note, and the entry's tokens there.
    pub(crate) fn example(&self) -> (&'a str, &'a [Token]) {
        let document = &self.notes[0].document;
        let span = self.notes[0].spans(self.source, self.entry.key).next().unwrap_or(Span::new(0, 0));
        let before = |offset: usize| document.tokens().partition_point(|token| token.span().start() < offset);
        (document.text(), &document.tokens()[before(span.start())..before(span.end())])
    }

    pub(crate) fn words(&self) -> Words {
        let (text, tokens) = self.example();
        Words::of(text, tokens)
    }
}

/// The commonest of some spellings, and of equally common ones the shortest.
pub(crate) fn commonest(spellings: impl Iterator<Item = String>) -> Option<String> {
    let mut votes: FxHashMap<String, usize> = FxHashMap::default();
    spellings.for_each(|spelling| *votes.entry(spelling).or_default() += 1);
    let best = votes.into_iter().min_by(|x, y| (y.1, x.0.len(), &y.0).cmp(&(x.1, y.0.len(), &x.0)));
    best.map(|(spelling, _)| spelling)
}

/// The text on one line, with single spaces.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
