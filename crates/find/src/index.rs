//! Where things stand in each note. Most finders are an index and a rule for what goes into it.

use std::marker::PhantomData;
use std::sync::Arc;

use noteshift_core::{Column, Span, Texts};
use noteshift_text::{Document, Key, Token};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::rule::Words;

/// Every note, read once for all finders.
pub(crate) struct Documents(pub(crate) Vec<Document<'static>>);

impl Documents {
    pub(crate) fn of(texts: &Texts<'_>) -> Arc<Self> {
        texts.shared(|| Self(texts.rows().par_iter().map(|text| Document::new(text).into_owned()).collect()))
    }
}

/// The fewest notes that must share something for it to be a candidate. Rarer things cannot be told from chance, and
/// would only raise the bar for the rest.
pub(crate) fn fewest_notes(texts: &Texts<'_>) -> usize {
    let notes = texts.rows().len();
    (notes / 125).clamp(4, 10).max(notes / 2000)
}

/// A rule for what an [`Index`] holds.
pub(crate) trait Source: Send + Sync + 'static {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)>;
}

/// Each note's mentions, ordered by key.
pub(crate) struct Index<S> {
    notes: Vec<Vec<(Key, Span)>>,
    source: PhantomData<S>,
}

/// Something that several notes mention.
pub(crate) struct Entry {
    pub(crate) key: Key,
    /// The notes that mention it.
    pub(crate) column: Arc<Column>,
}

impl Entry {
    /// What at least `fewest` notes have, ordered by key. Each note's keys must be in order.
    pub(crate) fn all(notes: impl Iterator<Item = impl Iterator<Item = Key>>, fewest: usize) -> Vec<Self> {
        let mut pairs: Vec<(Key, u32)> = Vec::new();
        for (row, keys) in notes.enumerate() {
            let mut last = None;
            pairs.extend(keys.filter(|&key| last.replace(key) != Some(key)).map(|key| (key, row as u32)));
        }
        pairs.par_sort_unstable();
        let entry = |uses: &[(Key, u32)]| Self {
            key: uses[0].0,
            column: Arc::new(Column::ones(uses.iter().map(|pair| pair.1).collect())),
        };
        pairs.chunk_by(|x, y| x.0 == y.0).filter(|uses| uses.len() >= fewest).map(entry).collect()
    }

    /// A few of its notes, from first to last.
    pub(crate) fn some_rows(&self) -> impl Iterator<Item = usize> + '_ {
        const SAMPLE: usize = 8;
        let rows = self.column.rows();
        rows.iter().step_by(rows.len().div_ceil(SAMPLE).max(1)).map(|&row| row as usize)
    }
}

impl<S: Source> Index<S> {
    pub(crate) fn of(texts: &Texts<'_>) -> Arc<Self> {
        texts.shared(|| {
            let sorted = |document: &Document<'_>| {
                let mut mentions = S::mentions(document);
                mentions.sort_unstable();
                mentions
            };
            Self { notes: Documents::of(texts).0.par_iter().map(sorted).collect(), source: PhantomData }
        })
    }

    pub(crate) fn spans(&self, row: usize, key: Key) -> impl Iterator<Item = Span> + '_ {
        let mentions = &self.notes[row];
        let first = mentions.partition_point(|mention| mention.0 < key);
        mentions[first..].iter().take_while(move |mention| mention.0 == key).map(|mention| mention.1)
    }

    /// What at least `fewest` notes mention, ordered by key.
    pub(crate) fn entries(&self, fewest: usize) -> Vec<Entry> {
        Entry::all(self.notes.iter().map(|mentions| mentions.iter().map(|mention| mention.0)), fewest)
    }

    /// The commonest way that some of the notes write an entry, after `tidy`.
    pub(crate) fn spelling(&self, texts: &Texts<'_>, entry: &Entry, tidy: impl Fn(&str) -> String) -> String {
        let written = |row: usize| {
            self.spans(row, entry.key).filter_map(|span| span.slice(texts.rows()[row])).min_by_key(|text| text.len())
        };
        commonest(entry.some_rows().filter_map(written).map(tidy)).unwrap_or_default()
    }

    /// The first note that has an entry, and the entry's tokens there.
    pub(crate) fn example<'a>(&self, texts: &Texts<'a>, entry: &Entry) -> (&'a str, Vec<Token>) {
        let (documents, row) = (Documents::of(texts), entry.column.rows()[0] as usize);
        let (tokens, span) = (documents.0[row].tokens(), self.spans(row, entry.key).next().unwrap_or(Span::new(0, 0)));
        let before = |offset: usize| tokens.partition_point(|token| token.span().start() < offset);
        (texts.rows()[row], tokens[before(span.start())..before(span.end())].to_vec())
    }

    /// An entry's words, and its tokens in one note.
    pub(crate) fn words(&self, texts: &Texts<'_>, entry: &Entry) -> (Words, Vec<Token>) {
        let (text, tokens) = self.example(texts, entry);
        (Words::of(text, &tokens), tokens)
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
