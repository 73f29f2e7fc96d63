//! Words and two-word phrases.

use std::sync::Arc;

use noteshift_core::{Candidate, FindingKind, Span, Texts};
use noteshift_text::{Document, Key};
use rayon::prelude::*;

use crate::index::{Entry, Index, Mention, Source, fewest_notes, one_line};

finder!(
    /// Proposes each word and two-word phrase that several notes use. Inflections count as one term, and a negated
    /// term as another: "no fever" and "denies fevers" are not "fever".
    Terms,
    "terms",
    |texts| Vocabulary::of(texts).terms.iter().map(|(_, term)| term.clone()).collect()
);

pub(super) struct TermSource;

impl Source for TermSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        document.terms().map(|term| (term.key, document.span(term.extent()))).collect()
    }
}

/// The terms that enough notes use, ordered by key.
pub(super) struct Vocabulary {
    pub(super) terms: Vec<(Key, Candidate)>,
}

impl Vocabulary {
    pub(super) fn of(texts: &Texts<'_>) -> Arc<Self> {
        texts.shared(|| {
            let index = Index::<TermSource>::of(texts);
            let term = |entry: &Entry| {
                let label = index.spelling(texts, entry, label);
                (entry.key, Mention::<TermSource>::candidate(entry, FindingKind::Term, label, define))
            };
            Self { terms: index.entries(fewest_notes(texts)).par_iter().map(term).collect() }
        })
    }
}

/// A term in lower case, unless it is an abbreviation. The middle of a negated list is left out: "no … rash".
fn label(written: &str) -> String {
    let words: Vec<&str> = written.split_whitespace().collect();
    // In "PHYSICAL EXAM" or "NO RASH", a short word in capitals is no abbreviation.
    let is_shouted = words.iter().any(|&word| word == "NO" || (word.len() > 4 && !word.contains(char::is_lowercase)));
    let cased = |word: &&str| {
        let is_abbreviation = word.len() <= 4 && !word.contains(char::is_lowercase) && !is_shouted;
        if is_abbreviation { (*word).to_owned() } else { word.to_lowercase() }
    };
    if words.len() > 3 || written.contains(',') {
        let document = Document::new(written);
        let last = document.tokens().len() - 1;
        if let Some(negation) = document.negation(last).filter(|negation| last - negation.end > 1) {
            let last_item = document.terms().last().map_or(last..last + 1, |term| term.tokens);
            return format!("{} … {}", label(document.slice(negation)), label(document.slice(last_item)));
        }
    }
    one_line(&words.iter().map(cased).collect::<Vec<_>>().join(" "))
}

fn define(label: &str) -> String {
    if Document::new(label).terms().any(|term| term.negation.is_some()) {
        format!("The note says “{label}”, with this or another negation, in any inflection or letter case.")
    } else {
        format!("The note says “{label}”, in any inflection or letter case, and does not negate it there.")
    }
}
