//! The words, symbols, headings and sentences of a period's notes.

use std::ops::Range;

use noteshift_core::Span;
use noteshift_io::digest;
use noteshift_text::{Class, Document, normal_form};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Observed;
use crate::FEWEST_PATIENTS;
use crate::series::{Kind, Series};
use crate::summary::Tally;

const CEILINGS: usize = 2048;
/// What is rarer than one note in this many cannot move by enough to matter, and would only swell the state.
const ONE_NOTE_IN: usize = 100;
const SHORTEST_SENTENCE: usize = 6;
/// A sentence is kept as this many of its words, and a hash.
const OPENING: usize = 3;

impl Observed<'_> {
    /// `documents` are those of the sample.
    pub(super) fn add_wording(&mut self, documents: &[Document<'_>]) {
        let cut = self.places(&Series::new(Kind::Flaw, Series::CUT));
        let whole_mentions = |(row, document): (&usize, &Document<'_>)| {
            let mut mentions = mentions(document);
            // The last word and sentence of a note that was cut off are fragments.
            if let (Ok(_), Some(last)) = (cut.binary_search_by_key(row, |place| place.0), document.tokens().last()) {
                mentions.retain(|(_, span)| !span.overlaps(last.span()));
            }
            mentions
        };
        let mentions: Vec<_> = self.sample.par_iter().zip(documents).map(whole_mentions).collect();
        for (&row, mentions) in self.sample.iter().zip(mentions) {
            mentions.into_iter().for_each(|(series, span)| self.places.entry(series).or_default().push((row, span)));
        }
        let notes = documents.len();
        self.summary.wording = Tally::new(notes, notes, CEILINGS);
        let fewest = FEWEST_PATIENTS.max(notes / ONE_NOTE_IN);
        for (series, places) in self.places.iter().filter(|(series, _)| series.kind.is_wording()) {
            self.summary.wording.add(series, places.len(), places.len() >= fewest);
        }
    }
}

/// Each thing that a note has, with its first use.
fn mentions(document: &Document<'_>) -> Vec<(Series, Span)> {
    let (text, tokens) = (document.text(), document.tokens());
    let mut mentions = Vec::new();
    let mut seen = FxHashSet::default();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| !varies(token.class())) {
        let is_negated = token.class() == Class::Word && document.negation(index).is_some();
        for kind in [Kind::Word].into_iter().chain(is_negated.then_some(Kind::Negated)) {
            if seen.insert((kind, token.form())) {
                mentions.push((Series::new(kind, word(document, index)), token.span()));
            }
        }
    }
    for (at, symbol) in text.char_indices().filter(|&(_, own)| !(own.is_alphanumeric() || own.is_whitespace())) {
        mentions.push((Series::new(Kind::Word, symbol), Span::new(at, at + symbol.len_utf8())));
    }
    let words = |tokens: Range<usize>| tokens.map(|index| word(document, index)).collect::<Vec<_>>();
    for heading in document.headings().filter(|heading| heading.tokens.len() < SHORTEST_SENTENCE) {
        let name = words(heading.tokens.clone()).join(" ");
        mentions.push((Series::new(Kind::Heading, name), document.span(heading.tokens)));
    }
    for sentence in document.sentences().filter(|sentence| sentence.len() >= SHORTEST_SENTENCE) {
        let words = words(sentence.clone());
        let name = format!("{}…{}", words[..OPENING].join(" "), &digest(&words).to_hex()[..8]);
        mentions.push((Series::new(Kind::Template, name), document.span(sentence)));
    }
    mentions.sort_by(|x, y| x.0.cmp(&y.0));
    mentions.dedup_by(|x, y| x.0 == y.0);
    mentions
}

/// Whether such a token differs from note to note, or with the calendar, and so is no word.
fn varies(class: Class) -> bool {
    matches!(class, Class::Number | Class::Figures | Class::Date | Class::Code)
}

fn word(document: &Document<'_>, index: usize) -> String {
    match document.tokens()[index].class() {
        Class::Mark => "___".to_owned(),
        class if varies(class) => "#".to_owned(),
        _ => {
            let word = normal_form(document.slice(index..index + 1)).to_lowercase().replace('’', "'");
            word.strip_suffix("'s").map(str::to_owned).unwrap_or(word)
        }
    }
}
