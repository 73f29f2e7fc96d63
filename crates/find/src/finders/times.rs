//! Ages and lengths of time, brought to one unit.

use noteshift_core::{Candidate, Span, Texts};
use noteshift_text::{Class, Document, Gap, Key};

use super::dates::dates;
use crate::rule::{Measure, Measurement, median};

finder!(
    /// Proposes the age that a note states, the lengths of time that it mentions, and the gaps between its dates.
    /// "18 months" and "2 years" are compared as times, which their numbers alone would get wrong.
    Times,
    "times",
    propose
);

const YEAR: f64 = 365.25;
const UNITS: [(&str, f64, &[&str]); 6] = [
    ("minute", 1.0 / 1440.0, &["min", "mins"]),
    ("hour", 1.0 / 24.0, &["h", "hr", "hrs"]),
    ("day", 1.0, &["d"]),
    ("week", 7.0, &["wk", "wks"]),
    ("month", YEAR / 12.0, &["mo", "mos", "mon", "m/o"]),
    ("year", YEAR, &["y", "yr", "yrs", "yo", "y/o"]),
];
const NUMBER_WORDS: [Key; 12] = [
    Key::of("one"),
    Key::of("two"),
    Key::of("three"),
    Key::of("four"),
    Key::of("five"),
    Key::of("six"),
    Key::of("seven"),
    Key::of("eight"),
    Key::of("nine"),
    Key::of("ten"),
    Key::of("eleven"),
    Key::of("twelv"),
];

/// What one note says about time.
pub(crate) struct NoteTimes {
    pub(crate) age: Measurement,
    pub(crate) duration: Measurement,
    pub(crate) date_gap: Measurement,
}

impl NoteTimes {
    pub(crate) fn read(document: &Document<'_>) -> Self {
        let (mut age, mut durations) = (None, Vec::new());
        for index in 0..document.tokens().len() {
            match time_at(document, index) {
                Some(Time::Age(days, span)) => age = age.or(Some((days / YEAR, vec![span]))),
                Some(Time::Duration(days, span)) => durations.push((days, span)),
                None => {}
            }
        }
        let dates = dates(document);
        let gaps = dates.windows(2).filter(|pair| pair[0].0 != pair[1].0);
        let gaps = gaps.map(|pair| (f64::from((pair[1].0 - pair[0].0).get_days().abs()), pair[1].1));
        Self { age, duration: median(durations), date_gap: median(gaps.collect()) }
    }
}

/// A time in days, and where it stands.
enum Time {
    Age(f64, Span),
    Duration(f64, Span),
}

pub(super) fn is_age(document: &Document<'_>, index: usize) -> bool {
    matches!(time_at(document, index), Some(Time::Age(..)))
}

fn time_at(document: &Document<'_>, index: usize) -> Option<Time> {
    let tokens = document.tokens();
    let amount = match tokens[index].class() {
        Class::Number => tokens[index].number(document.text())?,
        // A range such as "2-3 days" counts as its upper end.
        Class::Figures => document.slice(index..index + 1).split_once('-')?.1.parse().ok()?,
        _ => (1 + NUMBER_WORDS.iter().position(|&word| word == tokens[index].key())?) as f64,
    };
    let word = |index: usize| document.slice(index..index + 1).to_ascii_lowercase();
    let after = |ahead: usize| {
        let joined = tokens.get(index + 1..=index + ahead)?.iter().all(|token| token.gap() == Gap::Space);
        joined.then(|| word(index + ahead))
    };
    let before = |back: usize| index.checked_sub(back).map(word).unwrap_or_default();
    let follows_age = matches!(&*before(1), "age" | "aged") || (before(1) == "of" && before(2) == "age");

    let written = after(1).unwrap_or_default();
    let Some(days) = days_in(&written) else {
        return (follows_age && amount < 120.0).then(|| Time::Age(amount * YEAR, document.span(index - 1..index + 1)));
    };
    let age_words = match (after(2).as_deref(), after(3).as_deref()) {
        (Some("old" | "o"), _) => Some(3),
        (Some("of"), Some("age")) => Some(4),
        _ => (follows_age || written.ends_with("/o") || written == "yo").then_some(2),
    };
    Some(match age_words {
        Some(length) => Time::Age(amount * days, document.span(index..index + length)),
        None => Time::Duration(amount * days, document.span(index..index + 2)),
    })
}

/// The length of a unit of time, named in lower case.
pub(super) fn days_in(unit: &str) -> Option<f64> {
    UNITS
        .iter()
        .find(|(name, _, short)| unit.trim_end_matches('s') == *name || short.contains(&unit))
        .map(|unit| unit.1)
}

/// A number of days in the largest unit that fits: "6 hours", "2 weeks".
pub(crate) fn in_words(days: f64) -> String {
    let (name, length, _) = UNITS.iter().rev().find(|unit| unit.1 <= days).unwrap_or(&UNITS[0]);
    let amount = (10.0 * days / length).round() / 10.0;
    format!("{amount} {name}{}", if amount == 1.0 { "" } else { "s" })
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let candidates = [
        Measure::Age.candidate(texts, |_| "age in years (“# year old”)".to_owned()),
        Measure::Duration.candidate(texts, |median| format!("lengths of time over {}", in_words(median))),
        Measure::DateGap.candidate(texts, |median| format!("dates over {} apart", in_words(median))),
    ];
    candidates.into_iter().flatten().collect()
}
