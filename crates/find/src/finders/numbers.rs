//! Numbers, known by the words around them.

use noteshift_core::{Candidate, Kind, Span, Texts};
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
        let is = |index: usize, class: Class| tokens.get(index).is_some_and(|token| token.class() == class);
        let is_joined = |index: usize| tokens.get(index).is_some_and(|token| token.gap() == Gap::Space);
        let mut mentions = Vec::new();
        let mut add = |context: std::ops::Range<usize>| {
            let key = tokens[context.clone()].iter().fold(Key::of("context"), |key, token| key.then(token.key()));
            mentions.push((key, document.span(context)));
        };
        for number in (0..tokens.len()).filter(|&index| is(index, Class::Number) && !is_age(document, index)) {
            let words_after = (number + 1..number + 3).take_while(|&next| is(next, Class::Word) && is_joined(next));
            words_after.for_each(|last| add(number..last + 1));
            if number == 0 {
                continue;
            }
            // "Pulse: 80" has a label before its number, while "PLAN: 1. Rest" only starts a list.
            let before = &document.text()[tokens[number - 1].span().end()..tokens[number].span().start()];
            let starts_list = document.text()[tokens[number].span().end()..].starts_with(['.', ')']);
            let is_labelled =
                before.trim_matches(' ') == ":" && !(starts_list && document.slice(number..number + 1) == "1");
            if is(number - 1, Class::Word) && (is_joined(number) || is_labelled) {
                add(number - 1..number + 1);
            } else if number >= 2 && is(number - 2, Class::Word) && is_joined(number - 1) && is_joined(number) {
                let link = document.slice(number - 1..number);
                if ["of", "is", "was"].iter().any(|word| link.eq_ignore_ascii_case(word)) {
                    add(number - 2..number + 1);
                }
            }
        }
        mentions
    }
}

/// The number in a context, and its place there.
fn number_in(context: &str) -> Option<(f64, Span)> {
    Document::new(context).tokens().iter().find_map(|token| Some((token.number(context)?, token.span())))
}

fn label(context: &str) -> String {
    let Some((_, number)) = number_in(context) else { return String::new() };
    one_line(&format!("{}#{}", &context[..number.start()], &context[number.end()..])).to_lowercase()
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
        Quantity::candidate(texts, rows, Kind::Number, Summary::TrimmedMean, measure, name)
    };
    index.entries(2 * fewest_notes(texts)).par_iter().filter_map(candidate).collect()
}
