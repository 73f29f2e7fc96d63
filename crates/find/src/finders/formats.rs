//! Habits of layout, case, punctuation and redaction.

use std::sync::LazyLock;

use noteshift_core::{Candidate, Span, Texts};
use noteshift_text::{Class, Document, Key, normal_form, redaction_marks};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::index::{Entry, Index, Source, Uses, spans};
use crate::rule::{Measure, Rule, Test};

finder!(
    /// Proposes each punctuation mark and symbol, some habits of layout, case and date style, how terse the writing is,
    /// and each style of redaction mark.
    Formats,
    "formats",
    |texts| [common_habits(texts), common_symbols(texts), redactions(texts), terseness(texts)].concat()
);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Habit {
    WSlash,
    LineBreaks,
    BlankLines,
    Tabs,
    WideSpaces,
    Bullets,
    NumberedLists,
    RuledLines,
    MarkdownBold,
    TightCommas,
    ShortSlashDates,
    LongSlashDates,
    IsoDates,
    NamedMonthDates,
    AllCapitals,
    NoCapitals,
    NoFullStop,
    OuterSpace,
}

impl Habit {
    fn key(self) -> Key {
        Key::of(char::from(self as u8).encode_utf8(&mut [0; 4]))
    }
}

/// A habit's name and its pattern. The first group, if there is one, is the evidence.
const PATTERNS: [(Habit, &str, &str); 14] = [
    (Habit::WSlash, "“w/” in place of “with”", r"(?-u:\b)([wW]/)(?:[^oO]|[oO][a-z])"),
    (Habit::LineBreaks, "line breaks", r"\S+[ \t]*[\r\n]\s*\S+"),
    (Habit::BlankLines, "blank lines", r"\S+[ \t]*(?:\r?\n[ \t\r]*\n|\r[ \t]*\r[^\n])\s*\S*"),
    (Habit::Tabs, "tabs", r"\S*\t\S*"),
    (Habit::WideSpaces, "two or more spaces in a row", r"\S+  +\S+"),
    (Habit::Bullets, "bulleted lists", r"(?mR)^[ \t]*([-*•·–#] +\S+)"),
    (Habit::NumberedLists, "numbered lists", r"(?:^|[\s,:])(2[.)] +[A-Za-z]+)"),
    (Habit::RuledLines, "ruled lines", r"-{5,}|={5,}|_{13,}|\*{13,}"),
    (Habit::MarkdownBold, "Markdown bold", r"(?:^|[^\[*])(\*\*[A-Za-z][^*\n]{0,60}\*\*)"),
    (Habit::TightCommas, "no space after a comma or semicolon", r"[\p{L}\p{M}]+[,;]\p{L}+"),
    (Habit::ShortSlashDates, "dates such as 8/14/02", r"(?-u:\b)[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}(?-u:\b)"),
    (Habit::LongSlashDates, "dates such as 8/14/2002", r"(?-u:\b)[0-9]{1,2}/[0-9]{1,2}/[0-9]{4}(?-u:\b)"),
    (Habit::IsoDates, "dates such as 2002-08-14", r"(?-u:\b)[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?-u:\b)"),
    (
        Habit::NamedMonthDates,
        "dates such as 14-Aug-2002",
        r"(?-u:\b)[0-9]{1,2}[- ]?(?i-u:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]?[0-9]{2,4}(?-u:\b)",
    ),
];
const OF_WHOLE_NOTE: [(Habit, &str); 4] = [
    (Habit::AllCapitals, "text in capitals"),
    (Habit::NoCapitals, "no capitals"),
    (Habit::NoFullStop, "no full stop at the end"),
    (Habit::OuterSpace, "white space at the start or end"),
];

pub(crate) fn habits(document: &Document<'_>) -> Vec<(Key, Span)> {
    static REGEXES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        PATTERNS.iter().map(|(.., pattern)| Regex::new(pattern).expect("the pattern is valid")).collect()
    });
    const MOST_USES: usize = 3;
    let text = document.text();
    let mut mentions = Vec::new();
    // Most habits are absent, and asking that takes no room for groups.
    for ((habit, ..), regex) in PATTERNS.iter().zip(&*REGEXES).filter(|(_, regex)| regex.is_match(text)) {
        let uses = regex.captures_iter(text).take(MOST_USES).filter_map(|found| found.get(1).or(found.get(0)));
        mentions.extend(uses.map(|found| (habit.key(), Span::new(found.start(), found.end()))));
    }

    let is_in_mark = |span: Span| {
        let token = document.tokens().get(document.tokens().partition_point(|token| token.span().end() < span.end()));
        token.is_some_and(|token| token.class() == Class::Mark && token.span().start() < span.start())
    };
    mentions.retain(|&(_, span)| !is_in_mark(span));

    let tokens = document.tokens().len();
    if tokens == 0 {
        return mentions;
    }
    let (start, end) = (document.span(0..tokens.min(8)), document.span(tokens - 1..tokens));
    let end = Span::new(end.start(), text.len());
    let (capitals, small) = (text.matches(char::is_uppercase).count(), text.matches(char::is_lowercase).count());
    let whole_note = [
        (Habit::AllCapitals, capitals > 4 * small, start),
        (Habit::NoCapitals, capitals == 0 && small > 0, start),
        (
            Habit::NoFullStop,
            !text.trim_end_matches(|c: char| c.is_whitespace() || "\")”".contains(c)).ends_with(['.', '!', '?', '。']),
            end,
        ),
        (Habit::OuterSpace, text.trim() != text, if text.trim_end() == text { Span::new(0, start.end()) } else { end }),
    ];
    mentions.extend(whole_note.iter().filter(|habit| habit.1).map(|&(habit, _, span)| (habit.key(), span)));
    mentions
}

pub(crate) fn habit_uses(texts: &Texts<'_>, row: usize, habit: Habit) -> Vec<Span> {
    spans(texts, row, Source::Habits, habit.key())
}

fn common_habits(texts: &Texts<'_>) -> Vec<Candidate> {
    let habit = |entry: &Entry| {
        let mut named = PATTERNS.iter().map(|&(habit, name, _)| (habit, name)).chain(OF_WHOLE_NOTE);
        let (habit, name) = named.find(|(habit, _)| habit.key() == entry.key)?;
        Some(Rule::new(name, Test::Habit { habit }).candidate(entry.column.clone()))
    };
    Index::of(texts).postings(texts).entries(Source::Habits).iter().filter_map(habit).collect()
}

pub(crate) fn symbols(document: &Document<'_>) -> Vec<(Key, Span)> {
    // Only what lies between tokens: a symbol inside a date or a redaction mark belongs to that.
    let text = document.text();
    let ends = document.tokens().iter().map(|token| token.span().end());
    let starts = document.tokens().iter().map(|token| token.span().start()).chain([text.len()]);
    let mut mentions = Vec::new();
    for (from, to) in [0].into_iter().chain(ends).zip(starts) {
        // A closing bracket would only repeat its opening one.
        let is_symbol = |c: char| !c.is_whitespace() && !")]}".contains(c);
        for (offset, symbol) in text[from..to].match_indices(is_symbol) {
            mentions.push((Key::of(&normal_form(symbol)), Span::new(from + offset, from + offset + symbol.len())));
        }
    }
    mentions
}

pub(crate) fn symbol_uses(texts: &Texts<'_>, row: usize, symbol: &str) -> Vec<Span> {
    spans(texts, row, Source::Symbols, Key::of(&normal_form(symbol)))
}

fn common_symbols(texts: &Texts<'_>) -> Vec<Candidate> {
    let label = |symbol: &str| match symbol {
        ";" => "semicolons “;”".to_owned(),
        "," => "commas “,”".to_owned(),
        "." => "full stops “.”".to_owned(),
        ":" => "colons “:”".to_owned(),
        "(" => "parentheses “(”".to_owned(),
        _ if symbol.escape_debug().to_string().starts_with("\\u") => {
            format!("the invisible character U+{:04X}", symbol.chars().next().map_or(0, u32::from))
        }
        _ => format!("the symbol “{symbol}”"),
    };
    let symbol = |uses: &Uses<'_>| {
        let symbol = uses.spelling(str::to_owned);
        Rule::new(label(&symbol), Test::Symbol { symbol }).candidate(uses.entry.column.clone())
    };
    Index::of(texts).describe(texts, Source::Symbols, symbol)
}

pub(crate) fn marks(document: &Document<'_>) -> Vec<(Key, Span)> {
    redaction_marks(document.text()).map(|(style, span)| (Key::of(style.example()), span)).collect()
}

pub(crate) fn redaction_uses(texts: &Texts<'_>, row: usize, example: &str) -> Vec<Span> {
    spans(texts, row, Source::Marks, Key::of(example))
}

fn redactions(texts: &Texts<'_>) -> Vec<Candidate> {
    let example = |mark: &str| redaction_marks(mark).next().map_or("", |(style, _)| style.example()).to_owned();
    let style = |uses: &Uses<'_>| {
        let example = uses.spelling(example);
        Rule::new(format!("redaction marks such as {example}"), Test::Redaction { example })
            .candidate(uses.entry.column.clone())
    };
    Index::of(texts).describe(texts, Source::Marks, style)
}

fn terseness(texts: &Texts<'_>) -> Vec<Candidate> {
    let label = |_| "prose, not shorthand (“the”, “was”, “of” per 100 words)".to_owned();
    Vec::from_iter(Measure::Prose.candidate(texts, label))
}
