//! Passages that were added to notes, such as footers.

use std::ops::Range;

use noteshift_core::{Figures, FindingKind, Quote, Unit};
use noteshift_text::{Class, Document, Key, Token};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Damage, Remedy, is_common, searched, views};

/// Passages are made of runs of this many words.
const RUN: usize = 4;
/// A shorter one is a new turn of phrase, unless it opens or closes its notes.
const SHORTEST_INSIDE: usize = 10;
/// A run is new if it is this many times as common as in the reference.
const RISE: f64 = 10.0;
/// Runs are of one passage if they share this much of their notes.
const TOGETHER: f64 = 0.85;
const MOST_PASSAGES: usize = 8;
const MOST_TRIES: usize = 200;
const LONGEST_LABEL: usize = 24;

/// Finds them and takes them out of `texts`, the rarest first, so that a change to every note hides none.
pub(super) fn find(reference: &[&str], texts: &mut [Quote], units: &[usize]) -> Vec<Damage> {
    let current = views(texts);
    let (rows_before, rows) = (searched(reference), searched(&current));
    let (before, after) = (notes_by_run(reference, &rows_before), notes_by_run(&current, &rows));
    let share_before = |run: &Key| before.get(run).map_or(0, Vec::len) as f64 / rows_before.len() as f64;
    let is_new = |(run, notes): &(Key, Vec<usize>)| {
        is_common(notes.len(), rows.len())
            && notes.len() as f64 / rows.len() as f64 >= RISE * share_before(run)
            // What one patient's notes repeat is theirs.
            && is_common(FxHashSet::from_iter(notes.iter().map(|&row| units[row])).len(), 0)
    };
    let mut new: Vec<(Key, Vec<usize>)> = after.into_iter().filter(is_new).collect();
    new.sort_unstable_by_key(|(run, notes)| (std::cmp::Reverse(notes.len()), *run));

    let mut passages = Vec::new();
    for _ in 0..MOST_TRIES {
        let Some((_, notes)) = new.first().cloned().filter(|_| passages.len() < MOST_PASSAGES) else { break };
        let is_with_first = |(_, own): &mut (Key, Vec<usize>)| {
            own.iter().filter(|row| notes.binary_search(row).is_ok()).count() as f64 >= TOGETHER * notes.len() as f64
        };
        let passage = Passage(new.extract_if(.., is_with_first).map(|(run, _)| run).collect());
        if let Some(label) = passage.label(notes.iter().map(|&row| current[row])) {
            let had = rows_before.par_iter().filter(|&&row| passage.take_from(reference[row]).is_some()).count();
            passages.push((label, had as f64 / rows_before.len() as f64, passage));
        }
    }

    let take_out = |(label, share_before, passage): (String, f64, Passage)| {
        let mended = texts.par_iter().enumerate().filter_map(|(row, text)| Some((row, passage.take_from(text)?)));
        let (rows, mended): (Vec<usize>, Vec<Quote>) = mended.unzip();
        rows.iter().zip(&mended).for_each(|(&row, text)| texts[row] = text.clone());
        let shares = [share_before, rows.len() as f64 / texts.len() as f64];
        let figures = Figures::new(FindingKind::Template, label, Unit::Share, shares);
        is_common(rows.len(), texts.len()).then_some(Damage { figures, rows, remedy: Remedy::Mend(mended) })
    };
    passages.into_iter().rev().filter_map(take_out).collect()
}

fn runs(tokens: &[Token]) -> impl Iterator<Item = Key> {
    tokens.windows(RUN).map(|run| run.iter().fold(Key::of(""), |key, token| key.then(token.form())))
}

/// The rows that have each run, ascending.
fn notes_by_run(texts: &[&str], rows: &[usize]) -> FxHashMap<Key, Vec<usize>> {
    let of_rows: Vec<Vec<Key>> =
        rows.par_iter().map(|&row| runs(Document::new(texts[row]).tokens()).collect()).collect();
    let mut notes: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    for (&row, runs) in rows.iter().zip(of_rows) {
        for run in runs {
            let notes = notes.entry(run).or_default();
            notes.extend((notes.last() != Some(&row)).then_some(row));
        }
    }
    notes
}

/// The runs that make it up.
struct Passage(FxHashSet<Key>);

impl Passage {
    /// The stretches of tokens that it covers, if the note has at least half of it.
    fn places(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let (runs, mut places): (Vec<Key>, Vec<Range<usize>>) = (runs(tokens).collect(), Vec::new());
        for start in (0..runs.len()).filter(|&start| self.0.contains(&runs[start])) {
            match places.last_mut().filter(|last| last.end >= start) {
                Some(last) => last.end = start + RUN,
                None => places.push(start..start + RUN),
            }
        }
        // A note may also use a few of its words of its own accord.
        places.sort_by_key(|place| std::cmp::Reverse(place.len()));
        let (longest, mut found) = (places.first().map_or(0, Range::len), FxHashSet::<&Key>::default());
        places.retain(|place| {
            let so_far = found.len();
            found.extend(runs[place.start..=place.end - RUN].iter().filter(|run| self.0.contains(run)));
            found.len() > so_far || place.len() == longest
        });
        places.sort_by_key(|place| place.start);
        if 2 * found.len() >= self.0.len() { places } else { Vec::new() }
    }

    /// Its opening words, with no numbers. `None` if it is only a phrase.
    fn label<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Option<String> {
        let documents: Vec<Document<'_>> = texts.take(20).map(Document::new).collect();
        let stands_apart = |document: &&Document<'_>| {
            let is_apart = |place: &Range<usize>| {
                place.len() >= SHORTEST_INSIDE || place.start == 0 || place.end == document.tokens().len()
            };
            self.places(document.tokens()).iter().any(is_apart)
        };
        let apart: Vec<&Document<'_>> = documents.iter().filter(stands_apart).collect();
        let document = apart.first().filter(|_| apart.len() as f64 >= TOGETHER * documents.len() as f64)?;
        let place = self.places(document.tokens()).into_iter().min_by_key(|place| std::cmp::Reverse(place.len()))?;
        let (mut label, mut copied) = (String::new(), document.tokens()[place.start].span().start());
        for token in document.tokens()[place.clone()].iter().take(LONGEST_LABEL) {
            let varies = token.form() == Key::of("#") || token.class() == Class::Mark;
            let (start, end) = (token.span().start(), token.span().end());
            label.extend([&document.text()[copied..start], if varies { "#" } else { &document.text()[start..end] }]);
            copied = end;
        }
        let rest = if place.len() > LONGEST_LABEL { " …" } else { "" };
        Some(Vec::from_iter(label.split_whitespace()).join(" ") + rest)
    }

    /// The text without it, and without the space before it and the punctuation after it.
    fn take_from(&self, text: &str) -> Option<Quote> {
        let document = Document::new(text);
        let (places, mut kept, mut rest) = (self.places(document.tokens()), String::new(), 0);
        for place in &places {
            let span = document.span(place.clone());
            kept += text[rest.min(span.start())..span.start()].trim_end();
            rest = text.len() - text[span.end()..].trim_start_matches(|x: char| x.is_ascii_punctuation()).len();
        }
        (!places.is_empty()).then(|| (kept + &text[rest..]).trim_start().into())
    }
}
