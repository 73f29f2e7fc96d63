//! Where things stand in each note. Most finders are an index and a rule for what goes into it.

use std::marker::PhantomData;
use std::sync::Arc;

use noteshift_core::{Candidate, Column, FindingKind, Property, Quote, Reading, Span, Texts};
use noteshift_text::{Document, Key};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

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
    (notes / 125).clamp(4, 10).max(notes / 1000)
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
        let mut pairs: Vec<(Key, u32)> = Vec::with_capacity(self.notes.iter().map(Vec::len).sum());
        for (row, mentions) in self.notes.iter().enumerate() {
            pairs.extend(mentions.chunk_by(|x, y| x.0 == y.0).map(|uses| (uses[0].0, row as u32)));
        }
        pairs.par_sort_unstable();
        let entry = |uses: &[(Key, u32)]| Entry {
            key: uses[0].0,
            column: Arc::new(Column::ones(uses.iter().map(|pair| pair.1).collect())),
        };
        pairs.chunk_by(|x, y| x.0 == y.0).filter(|uses| uses.len() >= fewest).map(entry).collect()
    }

    /// The commonest way that some of the notes write an entry, after `tidy`.
    pub(crate) fn spelling(&self, texts: &Texts<'_>, entry: &Entry, tidy: impl Fn(&str) -> String) -> String {
        const SAMPLE: usize = 12;
        let rows = entry.column.rows();
        let mut votes: FxHashMap<String, usize> = FxHashMap::default();
        for &row in rows.iter().step_by(rows.len().div_ceil(SAMPLE).max(1)) {
            let shortest = self.spans(row as usize, entry.key).min_by_key(|span| span.end() - span.start());
            let written = shortest.and_then(|span| span.slice(texts.rows()[row as usize])).unwrap_or_default();
            *votes.entry(tidy(written)).or_default() += 1;
        }
        let best = votes.into_iter().min_by(|x, y| (y.1, x.0.len(), &x.0).cmp(&(x.1, y.0.len(), &y.0)));
        best.map(|(spelling, _)| spelling).unwrap_or_default()
    }
}

/// The text on one line, with single spaces.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The property of having a key in an index.
pub(crate) struct Mention<S> {
    key: Key,
    kind: FindingKind,
    label: Quote,
    define: fn(&str) -> String,
    source: PhantomData<S>,
}

impl<S: Source> Mention<S> {
    /// `define` turns the label into the definition.
    pub(crate) fn candidate(entry: &Entry, kind: FindingKind, label: String, define: fn(&str) -> String) -> Candidate {
        let mention = Self { key: entry.key, kind, label: label.into(), define, source: PhantomData };
        Candidate::from_strengths(mention, entry.column.clone())
    }
}

impl<S: Source> Property for Mention<S> {
    fn kind(&self) -> FindingKind {
        self.kind
    }

    fn label(&self) -> Quote {
        self.label.clone()
    }

    fn definition(&self) -> Quote {
        (self.define)(&self.label).into()
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        Reading::present_at(Index::<S>::of(texts).spans(row, self.key).collect())
    }
}
