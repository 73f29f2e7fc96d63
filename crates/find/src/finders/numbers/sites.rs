//! The words around a number that say what it measures.

use std::ops::Range;

use noteshift_text::{Class, Document, Gap};
use serde::{Deserialize, Serialize};

use super::units;
use crate::finders::times::is_age;

/// The tops of the usual scales, as in power 4/5 and pain 7/10. Other such pairs are taken for dates.
const SCALES: [u16; 7] = [4, 5, 6, 10, 15, 30, 100];

/// Which number of a token is meant.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Part {
    Whole,
    First,
    Second,
    OutOf(u16),
}

/// A number with the name before it, or with a word or two after it.
pub(super) struct Site {
    pub(super) number: usize,
    pub(super) part: Part,
    pub(super) value: f64,
    /// The tokens of the words.
    pub(super) words: Range<usize>,
    /// Only a named number has one.
    pub(super) unit: Option<String>,
}

impl Site {
    pub(super) fn is_named(&self) -> bool {
        self.words.start < self.number
    }

    pub(super) fn tokens(&self) -> Range<usize> {
        self.words.start.min(self.number)..self.words.end.max(self.number + 1)
    }
}

pub(super) fn sites(document: &Document<'_>) -> Vec<Site> {
    let tokens = document.tokens();
    let mut sites = Vec::new();
    for (number, token) in tokens.iter().enumerate() {
        let values = values(document, number);
        if values.is_empty() || is_age(document, number) {
            continue;
        }
        let name = name_before(document, number);
        for (part, value) in values {
            if let Some(name) = name {
                let after = &document.text()[token.span().end()..];
                let unit = units::written(document.slice(name..name + 1), value, after).filter(|_| part == Part::Whole);
                sites.push(Site { number, part, value, words: name..name + 1, unit });
            }
            let after = (1..=words_after(document, number, name.is_some())).map(|count| number + 1..number + 1 + count);
            sites.extend(after.map(|words| Site { number, part, value, words, unit: None }));
        }
    }
    sites
}

/// A number; a score such as 7/10; or both halves of a pair such as 140/90, which cannot be a date.
fn values(document: &Document<'_>, index: usize) -> Vec<(Part, f64)> {
    let token = document.tokens()[index];
    if token.class() != Class::Figures {
        let sign = if has_minus(document, index) { -1.0 } else { 1.0 };
        return Vec::from_iter(token.number(document.text()).map(|value| (Part::Whole, sign * value)));
    }
    let Some((first, second)) = document.slice(index..index + 1).split_once('/') else { return Vec::new() };
    let is_padded = first.len() > 1 && first.starts_with('0') && !first.starts_with("0.");
    // A range such as "7-8/10" counts as its upper end.
    match (first.rsplit('-').next().unwrap_or(first).parse::<f64>(), second.parse::<u16>()) {
        (Ok(score), Ok(top)) if SCALES.contains(&top) && score <= top.into() && !is_padded => {
            vec![(Part::OutOf(top), score)]
        }
        (Ok(first @ 32.0..1000.0), Ok(second @ ..1000)) => vec![(Part::First, first), (Part::Second, second.into())],
        _ => Vec::new(),
    }
}

/// A dash is a sign in "base excess -4", and not in "COVID-19", "pulse - 80" or a list.
fn has_minus(document: &Document<'_>, number: usize) -> bool {
    let tokens = document.tokens();
    let Some(word) = number.checked_sub(1).map(|last| tokens[last]).filter(|last| last.class() != Class::Number) else {
        return false;
    };
    let before = document.text()[word.span().end()..tokens[number].span().start()].strip_suffix(['-', '−']);
    matches!(before, Some(" " | ": " | " = "))
}

/// How many words after a number may tell what it measures.
fn words_after(document: &Document<'_>, number: usize, is_named: bool) -> usize {
    let tokens = document.tokens();
    let words =
        tokens[number + 1..].iter().take(2).take_while(|next| next.class() == Class::Word && next.gap() == Gap::Space);
    let next = number + 1 + words.count();
    // In "HR 80 BP 120/80", what follows a named number is the next one's name.
    let is_figure = tokens.get(next).is_some_and(|next| matches!(next.class(), Class::Number | Class::Figures));
    if is_named && is_figure && name_before(document, next).is_some() { 0 } else { next - number - 1 }
}

/// The name of a number, as in "day 3", "Pulse: 80" or "fever of 39".
fn name_before(document: &Document<'_>, number: usize) -> Option<usize> {
    let (tokens, last) = (document.tokens(), number.checked_sub(1)?);
    let is_joined = |index: usize| tokens[index].gap() == Gap::Space;
    if tokens[last].class() == Class::Word {
        // "PLAN: 1. Rest" only starts a list.
        let between = &document.text()[tokens[last].span().end()..tokens[number].span().start()];
        let starts_list = document.slice(number..number + 1) == "1"
            && document.text()[tokens[number].span().end()..].starts_with(['.', ')']);
        let is_signed = has_minus(document, number);
        return (is_joined(number) || is_signed || (between.trim_matches(' ') == ":" && !starts_list)).then_some(last);
    }
    let is_link = ["of", "is", "was"].iter().any(|word| document.slice(last..number).eq_ignore_ascii_case(word));
    let name = last.checked_sub(1)?;
    (is_link && tokens[name].class() == Class::Word && is_joined(last) && is_joined(number)).then_some(name)
}
