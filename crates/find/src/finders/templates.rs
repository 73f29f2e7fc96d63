//! Sentences and longer passages that many notes repeat.

use noteshift_core::{Candidate, Column, Kind, Property, Quote, Reading, Span, Texts};
use noteshift_text::{Class, Document, Key, Token};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::{Documents, Entry, Index, Mention, Source, fewest_notes, one_line};

/// Passages are pieced together from overlapping runs of this many tokens.
const RUN: usize = 6;
/// Anything shorter is a turn of phrase, unless it is a whole sentence.
const SHORTEST_PASSAGE: usize = 9;
const SHORTEST_SENTENCE: usize = 3;

finder!(
    /// Proposes each sentence, and each longer passage, that several notes repeat word for word, numbers and redaction
    /// marks aside.
    Templates,
    "templates",
    |texts| [sentences(texts), passages(texts)].concat()
);

fn key_of(tokens: &[Token]) -> Key {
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
fn wording(text: &str) -> String {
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

struct RunSource;

impl Source for RunSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        let mention = |run: &[Token]| (key_of(run), run[0].span().join(run[RUN - 1].span()));
        document.tokens().windows(RUN).map(mention).collect()
    }
}

fn passages(texts: &Texts<'_>) -> Vec<Candidate> {
    let runs = Index::<RunSource>::of(texts).entries(fewest_notes(texts));
    let links = links(texts, &runs);
    let linked_to: FxHashSet<usize> = links.values().map(|link| link.next).collect();
    let mut taken = FxHashSet::default();
    let mut passages = Vec::new();
    for first in (0..runs.len()).filter(|run| links.contains_key(run) && !linked_to.contains(run)) {
        let (mut chain, mut text) = (vec![first], links[&first].text.clone());
        while let Some(link) = links.get(&chain[chain.len() - 1]).filter(|link| taken.insert(link.next)) {
            chain.push(link.next);
            text.push_str(&link.added);
        }
        if is_passage(&text) {
            passages.push(Passage::candidate(chain.iter().map(|&run| &runs[run]), wording(&text)));
        }
    }
    passages
}

/// Whether repeated text is more than a turn of phrase, or the end of one sentence run into the start of the next.
fn is_passage(text: &str) -> bool {
    let document = Document::new(text);
    let lengths: Vec<usize> = document.sentences().map(|sentence| sentence.len()).collect();
    lengths.iter().any(|&length| length >= SHORTEST_PASSAGE)
        || (lengths.len() > 2 && document.tokens().len() >= SHORTEST_PASSAGE + RUN / 2)
}

/// The run that nearly always follows another, one token on.
struct Link {
    next: usize,
    /// The earlier run as one note writes it, and what the later one adds.
    text: String,
    added: String,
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
            links.entry(run).or_insert(Link { next, text, added });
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
        Candidate::with_strengths(passage, Column::ones(rows.collect()))
    }
}

impl Property for Passage {
    fn kind(&self) -> Kind {
        Kind::Template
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
