//! Repeated text that is not just one whole sentence.

use std::ops::Range;

use noteshift_core::{Candidate, Column, FindingKind, Property, Quote, Reading, Span, Texts};
use noteshift_text::{Document, Gap, Key, Token};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::templates::{key_of, wording};
use crate::index::{Documents, Entry, Index, Source, fewest_notes};

/// Passages are pieced together from overlapping runs of this many tokens.
const RUN: usize = 6;
/// Anything shorter is a turn of phrase, unless it is a whole sentence.
const SHORTEST_PASSAGE: usize = 9;

struct RunSource;

impl Source for RunSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        let mention = |run: &[Token]| (key_of(run), run[0].span().join(run[RUN - 1].span()));
        document.tokens().windows(RUN).map(mention).collect()
    }
}

pub(super) fn passages(texts: &Texts<'_>) -> Vec<Candidate> {
    let runs = Index::<RunSource>::of(texts).entries(fewest_notes(texts));
    let links = links(texts, &runs);
    let linked_to: FxHashSet<usize> = links.values().map(|link| link.next).collect();
    let mut taken = FxHashSet::default();
    let mut passages = Vec::new();
    for first in (0..runs.len()).filter(|run| links.contains_key(run) && !linked_to.contains(run)) {
        let (mut chain, mut text, mut last) = (vec![first], links[&first].text.clone(), &links[&first]);
        while let Some(link) = links.get(&chain[chain.len() - 1]).filter(|link| taken.insert(link.next)) {
            chain.push(link.next);
            text.push_str(&link.added);
            last = link;
        }
        let document = Document::new(&text);
        if let Some(tokens) = passage_in(&document, links[&first].opens_sentence, last.closes_sentence)
            && let Some(chain) = chain.get(tokens.start..=tokens.end - RUN)
        {
            passages.push(Passage::candidate(chain.iter().map(|&run| &runs[run]), wording(document.slice(tokens))));
        }
    }
    passages
}

/// The tokens of repeated text, less the scraps of the sentences that tend to stand next to it, if what is left is more
/// than a turn of phrase.
fn passage_in(document: &Document<'_>, opens_sentence: bool, closes_sentence: bool) -> Option<Range<usize>> {
    let sentences: Vec<Range<usize>> = document.sentences().collect();
    let (first, last) = (sentences.first()?, sentences.last()?);
    let start = if opens_sentence || first.len() >= RUN { first.start } else { first.end };
    let end = if closes_sentence || last.len() >= RUN { last.end } else { last.start };
    Some(start..end).filter(|tokens| tokens.len() >= SHORTEST_PASSAGE)
}

/// The run that nearly always follows another, one token on.
struct Link {
    next: usize,
    /// The earlier run as one note writes it, and what the later one adds.
    text: String,
    added: String,
    /// Whether, in that note, the earlier run starts a sentence and the later one ends one.
    opens_sentence: bool,
    closes_sentence: bool,
}

fn links(texts: &Texts<'_>, runs: &[Entry]) -> FxHashMap<usize, Link> {
    let numbers: FxHashMap<Key, usize> = runs.iter().enumerate().map(|(number, run)| (run.key, number)).collect();
    let documents = Documents::of(texts);
    let steps = |(row, document): (usize, &Document<'_>)| {
        let found: Vec<_> = document.tokens().windows(RUN).map(|run| numbers.get(&key_of(run)).copied()).collect();
        let pairs = found.windows(2).enumerate();
        pairs.filter_map(|(token, pair)| Some(((pair[0]?, pair[1]?), row, token))).collect::<Vec<_>>()
    };
    let mut steps: Vec<_> = documents.0.par_iter().enumerate().flat_map_iter(steps).collect();
    steps.par_sort_unstable();
    steps.dedup_by_key(|step| (step.0, step.1));

    let mut links = FxHashMap::default();
    for notes in steps.chunk_by(|x, y| x.0 == y.0) {
        let ((run, next), row, token) = notes[0];
        let most_notes = runs[run].column.rows().len().max(runs[next].column.rows().len());
        if 5 * notes.len() >= 4 * most_notes {
            let document = &documents.0[row];
            let text = document.slice(token..token + RUN).to_owned();
            let added = document.slice(token..token + RUN + 1)[text.len()..].to_owned();
            let is_start = |token: usize| document.tokens().get(token).is_none_or(|token| token.gap() == Gap::Stop);
            let (opens_sentence, closes_sentence) = (is_start(token), is_start(token + RUN + 1));
            links.entry(run).or_insert(Link { next, text, added, opens_sentence, closes_sentence });
        }
    }
    links
}

struct Passage {
    runs: Vec<Key>,
    wording: String,
}

impl Passage {
    fn candidate<'a>(runs: impl Iterator<Item = &'a Entry>, wording: String) -> Candidate {
        let runs: Vec<&Entry> = runs.collect();
        let mut rows: Vec<u32> = runs.iter().flat_map(|run| run.column.rows()).copied().collect();
        rows.sort_unstable();
        let rows = rows.chunk_by(|x, y| x == y).filter(|hits| 2 * hits.len() >= runs.len()).map(|hits| hits[0]);
        let passage = Self { runs: runs.iter().map(|run| run.key).collect(), wording };
        Candidate::from_strengths(passage, Column::ones(rows.collect()))
    }
}

impl Property for Passage {
    fn kind(&self) -> FindingKind {
        FindingKind::Template
    }

    fn label(&self) -> Quote {
        const MOST_WORDS: usize = 24;
        let cut = self.wording.match_indices(' ').nth(MOST_WORDS - 1);
        cut.map_or_else(|| self.wording.clone(), |(end, _)| format!("{} …", &self.wording[..end])).into()
    }

    fn definition(&self) -> Quote {
        format!("The note repeats at least half of this passage, whatever its numbers: “{}”.", self.wording).into()
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let index = Index::<RunSource>::of(texts);
        if 2 * self.runs.iter().filter(|&&run| index.spans(row, run).next().is_some()).count() < self.runs.len() {
            return Reading::present_at(Vec::new());
        }
        let mut spans: Vec<Span> = self.runs.iter().flat_map(|&run| index.spans(row, run)).collect();
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let joins = kept.overlaps(*next);
            if joins {
                *kept = kept.join(*next);
            }
            joins
        });
        Reading::present_at(spans)
    }
}
