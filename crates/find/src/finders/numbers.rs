//! Numbers, known by the words around them.

use std::ops::Range;

use noteshift_core::{Candidate, FindingKind, Span, Texts};
use noteshift_text::{Class, Document, Gap, Key};
use rayon::prelude::*;

use super::times::is_age;
use crate::index::{Entry, Index, Source, fewest_notes, one_line};
use crate::quantity::{Quantity, Summary, median};

finder!(
    /// Proposes the size of the number in each context that several notes have, such as "# mg" or "day #". Ages are
    /// left to [`Times`](crate::Times).
    Numbers,
    "numbers",
    propose
);

struct ContextSource;

impl Source for ContextSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        let tokens = document.tokens();
        let mention = |context: Range<usize>| {
            let key = tokens[context.clone()].iter().fold(Key::of("context"), |key, token| key.then(token.key()));
            (key, document.span(context))
        };
        let is_measured = |&index: &usize| value(document, index).is_some() && !is_age(document, index);
        (0..tokens.len()).filter(is_measured).flat_map(|number| contexts(document, number)).map(mention).collect()
    }
}

/// The value of a number, or the first of a pair such as 120/80 that cannot be a date.
fn value(document: &Document<'_>, index: usize) -> Option<f64> {
    let token = document.tokens()[index];
    if token.class() != Class::Figures {
        return token.number(document.text());
    }
    let (first, second) = document.slice(index..index + 1).split_once('/')?;
    second.parse::<u16>().and(first.parse::<u16>()).ok().filter(|first| (32..1000).contains(first)).map(f64::from)
}

/// A number with the name before it, and with each of the two words after it.
fn contexts(document: &Document<'_>, number: usize) -> Vec<Range<usize>> {
    let tokens = document.tokens();
    let is_word = |index: usize| tokens.get(index).is_some_and(|token| token.class() == Class::Word);
    let is_joined = |index: usize| tokens.get(index).is_some_and(|token| token.gap() == Gap::Space);
    let words_after = (number + 1..number + 3).take_while(|&next| is_word(next) && is_joined(next)).count();
    let name = name_before(document, number);

    // In "HR 80 BP 120/80", what follows a named number is the next one's name.
    let is_figure =
        |index: usize| tokens.get(index).is_some_and(|next| matches!(next.class(), Class::Number | Class::Figures));
    let next = number + 1 + words_after;
    let names_the_next = name.is_some() && is_figure(next) && name_before(document, next).is_some();
    let after = (1..=words_after).filter(|_| !names_the_next).map(|words| number..number + 1 + words);
    name.map(|start| start..number + 1).into_iter().chain(after).collect()
}

/// Where the name of a number starts, as in "day 3", "Pulse: 80" or "fever of 39".
fn name_before(document: &Document<'_>, number: usize) -> Option<usize> {
    let (tokens, last) = (document.tokens(), number.checked_sub(1)?);
    let is_joined = |index: usize| tokens[index].gap() == Gap::Space;
    if tokens[last].class() == Class::Word {
        // "PLAN: 1. Rest" only starts a list.
        let between = &document.text()[tokens[last].span().end()..tokens[number].span().start()];
        let starts_list = document.slice(number..number + 1) == "1"
            && document.text()[tokens[number].span().end()..].starts_with(['.', ')']);
        return (is_joined(number) || (between.trim_matches(' ') == ":" && !starts_list)).then_some(last);
    }
    let is_link = ["of", "is", "was"].iter().any(|word| document.slice(last..number).eq_ignore_ascii_case(word));
    let name = last.checked_sub(1)?;
    (is_link && tokens[name].class() == Class::Word && is_joined(last) && is_joined(number)).then_some(name)
}

/// The number in a context, and its place there.
fn number_in(context: &str) -> Option<(f64, Span)> {
    let document = Document::new(context);
    (0..document.tokens().len()).find_map(|index| Some((value(&document, index)?, document.span(index..index + 1))))
}

fn label(context: &str) -> String {
    let Some((_, number)) = number_in(context) else { return String::new() };
    let blank = if context[number.start()..number.end()].contains('/') { "#/…" } else { "#" };
    one_line(&format!("{}{blank}{}", &context[..number.start()], &context[number.end()..])).to_lowercase()
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let index = Index::<ContextSource>::of(texts);
    let candidate = |entry: &Entry| {
        let key = entry.key;
        let measure = move |texts: &Texts<'_>, row: usize| {
            let number = |span: Span| Some((number_in(span.slice(texts.rows()[row])?)?.0, span));
            median(Index::<ContextSource>::of(texts).spans(row, key).filter_map(number).collect())
        };
        let name = |_| {
            let label = index.spelling(texts, entry, label);
            let definition =
                format!("The number in “{label}”, over the notes that have one; of several, the middle one.");
            (label, definition)
        };
        let rows = entry.column.iter().map(|(row, _)| row);
        Quantity::candidate(texts, rows, FindingKind::Number, Summary::TrimmedMean, measure, name)
    };
    index.entries(2 * fewest_notes(texts)).par_iter().filter_map(candidate).collect()
}
