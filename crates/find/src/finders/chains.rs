//! Repeated text that is not just one whole sentence, pieced together from overlapping runs.

use std::ops::Range;

use noteshift_core::Texts;
use noteshift_text::{Document, Gap, Key};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::passages::Wording;
use crate::index::{Index, fewest_notes};
use crate::rule::key_of;

/// The tokens in a run.
const RUN: usize = 6;
/// Anything shorter is a turn of phrase, unless it is a whole sentence.
const SHORTEST_PASSAGE: usize = 9;

/// They are pieced together in the index's sample.
pub(super) fn passages(texts: &Texts<'_>) -> Vec<Wording> {
    let index = Index::of(texts);
    let notes: Vec<_> = index.sample().par_iter().map(|&row| index.read(texts, row)).collect();
    let documents = Vec::from_iter(notes.iter().map(|note| &note.document));
    let keys: Vec<Vec<Key>> = documents.par_iter().map(|own| own.tokens().windows(RUN).map(key_of).collect()).collect();
    let runs = common_runs(&keys, fewest_notes(texts));
    let links = links(&documents, &keys, &runs);
    let linked_to: FxHashSet<usize> = links.values().map(|link| link.next).collect();
    let mut taken = FxHashSet::default();
    let mut passages = Vec::new();
    for first in (0..runs.len()).filter(|run| links.contains_key(run) && !linked_to.contains(run)) {
        let (mut run, mut text, mut last) = (first, links[&first].text.clone(), &links[&first]);
        while let Some(link) = links.get(&run).filter(|link| taken.insert(link.next)) {
            run = link.next;
            text.push_str(&link.added);
            last = link;
        }
        let document = Document::new(&text);
        let tokens = passage_in(&document, links[&first].opens_sentence, last.closes_sentence);
        passages.extend(tokens.map(|tokens| Wording::of(&text, &document.tokens()[tokens])));
    }
    passages
}

/// The runs that at least `fewest` notes have, in order, each with its number of notes.
fn common_runs(keys: &[Vec<Key>], fewest: usize) -> Vec<(Key, usize)> {
    let distinct = |keys: &Vec<Key>| FxHashSet::from_iter(keys.iter().copied());
    let mut all: Vec<Key> = keys.par_iter().flat_map_iter(distinct).collect();
    all.par_sort_unstable();
    all.chunk_by(|x, y| x == y).filter(|notes| notes.len() >= fewest).map(|notes| (notes[0], notes.len())).collect()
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

fn links(documents: &[&Document<'_>], keys: &[Vec<Key>], runs: &[(Key, usize)]) -> FxHashMap<usize, Link> {
    let numbers: FxHashMap<Key, usize> = runs.iter().enumerate().map(|(number, run)| (run.0, number)).collect();
    let steps = |(row, keys): (usize, &Vec<Key>)| {
        let found: Vec<_> = keys.iter().map(|key| numbers.get(key).copied()).collect();
        let pairs = found.windows(2).enumerate();
        pairs.filter_map(|(token, pair)| Some(((pair[0]?, pair[1]?), row, token))).collect::<Vec<_>>()
    };
    let mut steps: Vec<_> = keys.par_iter().enumerate().flat_map_iter(steps).collect();
    steps.par_sort_unstable();
    steps.dedup_by_key(|step| (step.0, step.1));

    let mut links = FxHashMap::default();
    for notes in steps.chunk_by(|x, y| x.0 == y.0) {
        let ((run, next), row, token) = notes[0];
        let most_notes = runs[run].1.max(runs[next].1);
        if 5 * notes.len() >= 4 * most_notes {
            let document = documents[row];
            let text = document.slice(token..token + RUN).to_owned();
            let added = document.slice(token..token + RUN + 1)[text.len()..].to_owned();
            let is_start = |token: usize| document.tokens().get(token).is_none_or(|token| token.gap() == Gap::Stop);
            let (opens_sentence, closes_sentence) = (is_start(token), is_start(token + RUN + 1));
            links.entry(run).or_insert(Link { next, text, added, opens_sentence, closes_sentence });
        }
    }
    links
}
