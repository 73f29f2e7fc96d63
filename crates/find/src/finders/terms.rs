//! Words, short phrases and a form's answers.

use std::ops::Range;
use std::sync::Arc;

use noteshift_core::{Candidate, SharedColumn, Span, Tape, Texts};
use noteshift_text::{Class, Document, Gap, Key, is_spaceless, normal_form};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::index::{Entry, Index, Postings, Read, Source, Uses, fewest_notes, one_line};
use crate::rule::{Rule, Test, key_of};

const LONGEST_PHRASE: usize = 3;

finder!(
    /// Proposes each word, short phrase and answer to a form that several notes use, just as it is spelled. A term that
    /// notes often negate is also proposed as negated and as not negated.
    Terms,
    "terms",
    propose
);

/// Calls `found` with each run of tokens that is a term: "pain", "chest pain", "no chest pain" or "shortness of breath".
/// Only those whose first token is `wanted` are looked for.
fn each_term(document: &Document<'_>, wanted: impl Fn(usize) -> bool, mut found: impl FnMut(Range<usize>)) {
    const LINKS: [Key; 2] = [Key::of("of"), Key::of("for")];
    let (tokens, text) = (document.tokens(), document.text());
    let between = |index: usize| &text[tokens[index - 1].span().end()..tokens[index].span().start()];
    // The "mg" of "500mg" is no word to someone who counts words.
    let is_suffix = |index: usize| {
        index > 0 && matches!(tokens[index - 1].class(), Class::Number | Class::Figures) && between(index).is_empty()
    };
    let is_word = |index: usize| {
        tokens[index].class() == Class::Word && (!is_suffix(index) || !document.slice(index..index + 1).is_ascii())
    };
    let is_joined = |index: usize| {
        tokens[index].gap() == Gap::Space
            && (between(index) == " " || matches!(between(index).trim(), "" | "-" | "\u{200b}"))
    };
    for first in (0..tokens.len()).filter(|&first| wanted(first)) {
        let (span, is_negator) = (tokens[first].span(), tokens[first].class() == Class::Negator);
        if tokens[first].class() == Class::Pronoun || (is_word(first) && span.end() - span.start() > 1) {
            found(first..first + 1);
        }
        if !is_negator && !is_word(first) {
            continue;
        }
        for last in (first + 1..tokens.len().min(first + LONGEST_PHRASE)).take_while(|&last| is_joined(last)) {
            let goes_on = if is_word(last) {
                found(first..last + 1);
                is_negator || document.slice(last..last + 1).starts_with(is_spaceless)
            } else {
                !is_negator && LINKS.contains(&tokens[last].form())
            };
            if !goes_on {
                break;
            }
        }
    }
}

fn mention(document: &Document<'_>, run: Range<usize>) -> (Key, Span) {
    (key_of(&document.tokens()[run.clone()]), document.span(run))
}

pub(crate) fn all(document: &Document<'_>) -> Vec<(Key, Span)> {
    let mut mentions = Vec::with_capacity(5 * document.tokens().len() / 4);
    each_term(document, |_| true, |run| mentions.push(mention(document, run)));
    mentions
}

pub(crate) fn negated(document: &Document<'_>) -> Vec<(Key, Span)> {
    let mut mentions = Vec::new();
    each_term(document, |first| document.negation(first).is_some(), |run| mentions.push(mention(document, run)));
    mentions
}

pub(crate) fn denied(note: &Read) -> Vec<(Key, Span)> {
    let negated = note.mentions(Source::NegatedTerms).chunk_by(|x, y| x.0 == y.0);
    negated.filter(|uses| note.spans(Source::Terms, uses[0].0).count() == uses.len()).map(|uses| uses[0]).collect()
}

pub(crate) fn answers(document: &Document<'_>) -> Vec<(Key, Span)> {
    document.fields().map(|field| mention(document, field.name.start..field.answer.end)).collect()
}

pub(crate) fn affirmed_uses(note: &Read, key: Key) -> Vec<Span> {
    let negated = Vec::from_iter(note.spans(Source::NegatedTerms, key));
    note.spans(Source::Terms, key).filter(|span| negated.binary_search(span).is_err()).collect()
}

/// A term that can be counted just as it is spelled.
pub(super) struct Term {
    pub(super) key: Key,
    /// What a single word shares with its inflections.
    pub(super) stem: Option<Key>,
    forms: Vec<Key>,
    pub(super) candidate: Candidate,
}

/// The terms that enough notes use, ordered by key.
pub(super) struct Vocabulary {
    /// Those that notes mostly affirm. "Rash" would be a false name for notes that say "no rash".
    pub(super) plain: Vec<Term>,
    by_negation: Vec<Term>,
}

impl Vocabulary {
    pub(super) fn of(texts: &Texts<'_>) -> Arc<Self> {
        texts.shared(|| {
            let index = Index::of(texts);
            let postings = index.postings(texts);
            let both =
                index.describe(texts, Source::Terms, |uses| (plain(postings, uses), senses(texts, postings, uses)));
            let (plain, by_negation): (Vec<_>, Vec<_>) = both.into_iter().unzip();
            Self {
                plain: plain.into_iter().flatten().collect(),
                by_negation: by_negation.into_iter().flatten().collect(),
            }
        })
    }
}

impl Term {
    fn new(uses: &Uses<'_>, rule: Rule, column: SharedColumn) -> Self {
        let tokens = uses.example().1;
        Self {
            key: uses.entry.key,
            stem: (tokens.len() == 1).then(|| tokens[0].key()),
            forms: tokens.iter().map(|token| token.form()).collect(),
            candidate: rule.candidate(column),
        }
    }
}

/// The notes that have a term, and negate it wherever they do.
fn deniers<'a>(postings: &'a Postings, uses: &Uses<'_>) -> Option<&'a Entry> {
    postings.entry(Source::DeniedTerms, uses.entry.key)
}

/// A term as it is spelled, unless the notes mostly negate it.
pub(super) fn plain(postings: &Postings, uses: &Uses<'_>) -> Option<Term> {
    let (column, rule) = (&uses.entry.column, || Rule::new(uses.spelling(label), Test::Term { words: uses.words() }));
    let denied = deniers(postings, uses).map_or(0, |deniers| deniers.column.count());
    (2 * denied < column.count()).then(|| Term::new(uses, rule(), column.clone()))
}

/// A term as negated and as affirmed, where that would give other figures.
fn senses(texts: &Texts<'_>, postings: &Postings, uses: &Uses<'_>) -> Vec<Term> {
    let all = uses.entry.column.count();
    let is_mixed = |deniers: &&Entry| 4 * deniers.column.count() >= all && 10 * deniers.column.count() <= 9 * all;
    let negated = || postings.entry(Source::NegatedTerms, uses.entry.key);
    let Some((deniers, negated)) =
        deniers(postings, uses).filter(is_mixed).and_then(|own| Some((own.rows(), negated()?)))
    else {
        return Vec::new();
    };
    let affirmed = uses.entry.rows().iter().copied().filter(|row| deniers.binary_search(row).is_err()).collect();
    let affirmed = SharedColumn::ones(Tape::of(affirmed, texts.scratch()));
    let senses = [
        ("negated", Test::NegatedTerm { words: uses.words() }, negated.column.clone()),
        ("not negated", Test::AffirmedTerm { words: uses.words() }, affirmed),
    ];
    let (label, common) =
        (uses.spelling(label), senses.into_iter().filter(|(.., column)| column.count() >= fewest_notes(texts)));
    common.map(|(sense, test, column)| Term::new(uses, Rule::new(format!("{label} ({sense})"), test), column)).collect()
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let field = |uses: &Uses<'_>| {
        let rule = Rule::new(uses.spelling(one_line), Test::Field { words: uses.words() });
        Term::new(uses, rule, uses.entry.column.clone())
    };
    let (vocabulary, fields) = (Vocabulary::of(texts), Index::of(texts).describe(texts, Source::Answers, field));
    let spelled = || vocabulary.plain.iter().chain(&fields);

    let mut by_word: FxHashMap<Key, Vec<&Term>> =
        vocabulary.by_negation.iter().map(|sense| (sense.forms[0], Vec::new())).collect();
    for (term, form) in spelled().flat_map(|term| term.forms.iter().map(move |form| (term, form))) {
        by_word.get_mut(form).into_iter().for_each(|terms| terms.push(term));
    }
    let is_needed = |sense: &&Term| !by_word[&sense.forms[0]].iter().any(|other| spells_out(other, sense));
    let senses: Vec<&Term> = vocabulary.by_negation.par_iter().filter(is_needed).collect();
    spelled().chain(senses).map(|term| term.candidate.clone()).collect()
}

/// Whether "no rash" is in nearly the same notes as "rash (negated)", and so the better name: a reader can count it.
fn spells_out(spelled: &Term, sense: &Term) -> bool {
    let [x, y] = [spelled, sense].map(|term| term.candidate.column());
    let is_most = |notes: usize| 10 * notes >= 9 * x.count().max(y.count());
    let shared = |x: &[u32], y: &[u32]| x.iter().filter(|row| y.binary_search(row).is_ok()).count();
    is_most(x.count().min(y.count()))
        && spelled.forms.windows(sense.forms.len()).any(|run| run == sense.forms)
        && is_most(shared(x.read().rows(), y.read().rows()))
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
