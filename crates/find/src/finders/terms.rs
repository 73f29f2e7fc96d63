//! Words, short phrases and a form's answers.

use std::ops::Range;
use std::sync::Arc;

use noteshift_core::{Candidate, Column, Span, Texts};
use noteshift_text::{Class, Document, Gap, Key, is_spaceless, normal_form};
use rayon::prelude::*;

use crate::index::{Entry, Index, Source, fewest_notes, one_line};
use crate::rule::{Rule, Test, key_of};

const LONGEST_PHRASE: usize = 3;

finder!(
    /// Proposes each word, short phrase and answer to a form that several notes use, just as it is spelled. A term that
    /// notes often negate is also proposed as negated and as not negated.
    Terms,
    "terms",
    propose
);

/// Whether a run of tokens is a term: "pain", "chest pain", "no chest pain" or "shortness of breath".
fn is_term(document: &Document<'_>, run: Range<usize>) -> bool {
    let (tokens, text) = (document.tokens(), document.text());
    let between = |index: usize| &text[tokens[index - 1].span().end()..tokens[index].span().start()];
    // The "mg" of "500mg" is no word to someone who counts words.
    let is_suffix = |index: usize| {
        index > 0 && matches!(tokens[index - 1].class(), Class::Number | Class::Figures) && between(index).is_empty()
    };
    let is_word = |index: usize| {
        tokens[index].class() == Class::Word && (!is_suffix(index) || !document.slice(index..index + 1).is_ascii())
    };
    let is_joined =
        |index: usize| tokens[index].gap() == Gap::Space && matches!(between(index).trim(), "" | "-" | "\u{200b}");
    let (first, last) = (run.start, run.end - 1);
    if first == last {
        let span = tokens[first].span();
        return tokens[first].class() == Class::Pronoun || (is_word(first) && span.end() - span.start() > 1);
    }
    let is_negated = tokens[first].class() == Class::Negator;
    let fits_between = |index: usize| {
        let is_link = [Key::of("of"), Key::of("for")].contains(&tokens[index].form());
        let is_spaceless = || document.slice(index..index + 1).starts_with(is_spaceless);
        if is_word(index) { is_negated || is_spaceless() } else { is_link && !is_negated }
    };
    (is_negated || is_word(first))
        && is_word(last)
        && (first + 1..last).all(fits_between)
        && (first + 1..=last).all(is_joined)
}

fn terms<'a>(document: &'a Document<'_>) -> impl Iterator<Item = Range<usize>> + 'a {
    let runs = (1..=document.tokens().len())
        .flat_map(|end| (end.saturating_sub(LONGEST_PHRASE)..end).map(move |start| start..end));
    runs.filter(|run| is_term(document, run.clone()))
}

fn mention(document: &Document<'_>, run: Range<usize>) -> (Key, Span) {
    (key_of(&document.tokens()[run.clone()]), document.span(run))
}

struct AllUses;

impl Source for AllUses {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        terms(document).map(|run| mention(document, run)).collect()
    }
}

/// The uses that a negation outside the term reaches.
struct NegatedUses;

impl Source for NegatedUses {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        let is_negated = |run: &Range<usize>| document.negation(run.start).is_some();
        terms(document).filter(is_negated).map(|run| mention(document, run)).collect()
    }
}

struct Answers;

impl Source for Answers {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        document.fields().map(|field| mention(document, field.name.start..field.answer.end)).collect()
    }
}

pub(crate) fn uses(texts: &Texts<'_>, row: usize, key: Key) -> Vec<Span> {
    Index::<AllUses>::of(texts).spans(row, key).collect()
}

pub(crate) fn negated_uses(texts: &Texts<'_>, row: usize, key: Key) -> Vec<Span> {
    Index::<NegatedUses>::of(texts).spans(row, key).collect()
}

pub(crate) fn affirmed_uses(texts: &Texts<'_>, row: usize, key: Key) -> Vec<Span> {
    let negated = negated_uses(texts, row, key);
    Index::<AllUses>::of(texts).spans(row, key).filter(|span| negated.binary_search(span).is_err()).collect()
}

pub(crate) fn answers(texts: &Texts<'_>, row: usize, key: Key) -> Vec<Span> {
    Index::<Answers>::of(texts).spans(row, key).collect()
}

/// A term that can be counted just as it is spelled.
pub(super) struct Term {
    pub(super) key: Key,
    /// What a single word shares with its inflections.
    pub(super) stem: Option<Key>,
    pub(super) candidate: Candidate,
}

/// The terms that enough notes use, ordered by key.
pub(super) struct Vocabulary {
    /// Those that notes mostly affirm. "Rash" would be a false name for notes that say "no rash".
    pub(super) plain: Vec<Term>,
    by_negation: Vec<Candidate>,
}

impl Vocabulary {
    pub(super) fn of(texts: &Texts<'_>) -> Arc<Self> {
        texts.shared(|| {
            let negated = Index::<NegatedUses>::of(texts).entries(1);
            let propose = |entry: &Entry| {
                let negated = negated.binary_search_by_key(&entry.key, |other| other.key).ok().map(|at| &negated[at]);
                senses(texts, entry, negated)
            };
            let entries = Index::<AllUses>::of(texts).entries(fewest_notes(texts));
            let (plain, by_negation): (Vec<_>, Vec<_>) = entries.par_iter().map(propose).unzip();
            Self { plain: plain.into_iter().flatten().collect(), by_negation: by_negation.concat() }
        })
    }
}

/// Every term that any note uses, after whether it has several words.
pub(super) fn entries(texts: &Texts<'_>) -> Vec<(bool, Entry)> {
    let index = Index::<AllUses>::of(texts);
    let is_phrase = |entry: &Entry| {
        let row = entry.column.rows()[0] as usize;
        let mut written = index.spans(row, entry.key).filter_map(|span| span.slice(texts.rows()[row]));
        written.next().is_some_and(|written| written.contains(char::is_whitespace))
    };
    index.entries(1).into_par_iter().map(|entry| (is_phrase(&entry), entry)).collect()
}

/// The term with this key, unless the notes mostly negate it.
pub(super) fn plain(texts: &Texts<'_>, key: Key) -> Option<Term> {
    let find = |entries: Vec<Entry>| entries.into_iter().find(|entry| entry.key == key);
    senses(
        texts,
        &find(Index::<AllUses>::of(texts).entries(1))?,
        find(Index::<NegatedUses>::of(texts).entries(1)).as_ref(),
    )
    .0
}

/// A term as it is spelled; and as negated and affirmed, where that would give other figures.
fn senses(texts: &Texts<'_>, entry: &Entry, negated: Option<&Entry>) -> (Option<Term>, Vec<Candidate>) {
    let (index, negations) = (Index::<AllUses>::of(texts), Index::<NegatedUses>::of(texts));
    let (label, (words, tokens)) = (index.spelling(texts, entry, label), index.words(texts, entry));
    let is_affirmed =
        |&row: &u32| index.spans(row as usize, entry.key).count() > negations.spans(row as usize, entry.key).count();
    let all = entry.column.rows();
    let affirmed: Vec<u32> = all.iter().copied().filter(|row| negated.is_none() || is_affirmed(row)).collect();

    let is_mostly_affirmed = 2 * affirmed.len() > all.len();
    let mut by_negation = Vec::new();
    if let Some(negated) = negated.filter(|_| 4 * affirmed.len() <= 3 * all.len() && 10 * affirmed.len() >= all.len()) {
        let senses = [
            ("negated", Test::NegatedTerm { words: words.clone() }, negated.column.clone()),
            ("not negated", Test::AffirmedTerm { words: words.clone() }, Arc::new(Column::ones(affirmed))),
        ];
        let common = senses.into_iter().filter(|(.., column)| column.rows().len() >= fewest_notes(texts));
        by_negation.extend(
            common.map(|(sense, test, column)| Rule::new(format!("{label} ({sense})"), test).candidate(column)),
        );
    }
    let plain = is_mostly_affirmed.then(|| Term {
        key: entry.key,
        stem: (tokens.len() == 1).then(|| tokens[0].key()),
        candidate: Rule::new(label, Test::Term { words }).candidate(entry.column.clone()),
    });
    (plain, by_negation)
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let (vocabulary, index) = (Vocabulary::of(texts), Index::<Answers>::of(texts));
    let field = |entry: &Entry| {
        let test = Test::Field { words: index.words(texts, entry).0 };
        Rule::new(index.spelling(texts, entry, one_line), test).candidate(entry.column.clone())
    };
    let plain = vocabulary.plain.iter().map(|term| term.candidate.clone());
    let mut spelled: Vec<Candidate> = plain.chain(index.entries(fewest_notes(texts)).iter().map(field)).collect();
    let is_needed = |sense: &&Candidate| !spelled.iter().any(|other| spells_out(other, sense));
    let senses: Vec<Candidate> = vocabulary.by_negation.par_iter().filter(is_needed).cloned().collect();
    spelled.extend(senses);
    spelled
}

/// Whether "no rash" is in nearly the same notes as "rash (negated)", and so the better name: a reader can count it.
fn spells_out(spelled: &Candidate, sense: &Candidate) -> bool {
    let (x, y) = (spelled.strengths().rows(), sense.strengths().rows());
    let is_most = |notes: usize| 10 * notes >= 9 * x.len().max(y.len());
    let has_term = || {
        let [spelled, sense] = [spelled, sense].map(|candidate| candidate.property().label().to_lowercase());
        sense.rsplit_once(" (").is_some_and(|(term, _)| spelled.contains(term))
    };
    is_most(x.len().min(y.len())) && is_most(x.iter().filter(|row| y.binary_search(row).is_ok()).count()) && has_term()
}

/// A term in lower case, unless it is an abbreviation.
fn label(written: &str) -> String {
    let written = if written.contains(is_spaceless) { written.into() } else { normal_form(written) };
    let words: Vec<&str> = written.split_whitespace().collect();
    // In "PHYSICAL EXAM" or "NO RASH", a short word in capitals is no abbreviation.
    let is_shouted = words.iter().any(|&word| word == "NO" || (word.len() > 4 && !word.contains(char::is_lowercase)));
    let cased = |word: &&str| {
        let is_abbreviation = word.len() <= 4 && !word.contains(char::is_lowercase) && !is_shouted;
        if is_abbreviation { (*word).to_owned() } else { word.to_lowercase() }
    };
    words.iter().map(cased).collect::<Vec<_>>().join(" ")
}
