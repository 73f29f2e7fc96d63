//! Habits of layout, case, punctuation and redaction.

use std::sync::LazyLock;

use noteshift_core::{Candidate, FindingKind, Span, Texts};
use noteshift_text::{Class, Document, Key, redaction_marks};
use regex::Regex;

use super::length::opening;
use crate::index::{Documents, Entry, Index, Mention, Source, fewest_notes};
use crate::quantity::{Quantity, Summary};

finder!(
    /// Proposes each punctuation mark and symbol, some habits of layout, case and date style, how terse the writing is,
    /// and each style of redaction mark.
    Formats,
    "formats",
    |texts| [habits(texts), symbols(texts), redactions(texts), terseness(texts)].concat()
);

/// A habit's name and its pattern. The first group, if there is one, is the evidence.
const PATTERNS: [(&str, &str); 16] = [
    ("“w/” in place of “with”", r"(?-u:\b)([wW]/)(?:[^oO]|[oO][a-z])"),
    ("line breaks", r"\S+[ \t\r]*\n\s*\S+"),
    ("blank lines", r"\S+[ \t\r]*\n[ \t\r]*\n\s*\S+"),
    ("Windows line ends (CRLF)", r"\S*\r\n"),
    ("tabs", r"\S*\t\S*"),
    ("two or more spaces in a row", r"\S+  +\S+"),
    ("bulleted lists", r"(?m)^[ \t]*([-*•·–#] +\S+)"),
    ("numbered lists", r"(?m)(?:^|[\s,:])(2[.)] +[A-Za-z]+)"),
    ("ruled lines", r"-{5,}|={5,}|_{13,}|\*{13,}"),
    ("HTML tags or entities", r"</?(?:[a-z][a-z0-9]*|BR|P)(?: [^<>]{0,100})?/?>|&(?:[a-z]{2,6}|#[0-9]{2,5});"),
    ("Markdown bold", r"(?:^|[^\[*])(\*\*[A-Za-z][^*\n]{0,60}\*\*)"),
    ("no space after a comma or semicolon", r"[A-Za-z]+[,;][A-Za-z]+"),
    ("dates such as 8/14/02", r"(?-u:\b)[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}(?-u:\b)"),
    ("dates such as 8/14/2002", r"(?-u:\b)[0-9]{1,2}/[0-9]{1,2}/[0-9]{4}(?-u:\b)"),
    ("dates such as 2002-08-14", r"(?-u:\b)[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?-u:\b)"),
    (
        "dates such as 14-Aug-2002",
        r"(?-u:\b)[0-9]{1,2}[- ]?(?i-u:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]?[0-9]{2,4}(?-u:\b)",
    ),
];
const ALL_CAPITALS: &str = "text in capitals";
const NO_CAPITALS: &str = "no capitals";
const NO_FULL_STOP: &str = "no full stop at the end";
const OUTER_SPACE: &str = "white space at the start or end";

struct HabitSource;

impl Source for HabitSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        static REGEXES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
            PATTERNS.iter().map(|(_, pattern)| Regex::new(pattern).expect("the pattern is valid")).collect()
        });
        const MOST_USES: usize = 3;
        let text = document.text();
        let mut mentions = Vec::new();
        for ((name, _), regex) in PATTERNS.iter().zip(&*REGEXES) {
            let uses = regex.captures_iter(text).take(MOST_USES).filter_map(|found| found.get(1).or(found.get(0)));
            mentions.extend(uses.map(|found| (Key::of(name), Span::new(found.start(), found.end()))));
        }

        let is_in_mark = |span: Span| {
            let token =
                document.tokens().get(document.tokens().partition_point(|token| token.span().end() < span.end()));
            token.is_some_and(|token| token.class() == Class::Mark && token.span().start() < span.start())
        };
        mentions.retain(|&(_, span)| !is_in_mark(span));

        let tokens = document.tokens().len();
        if tokens == 0 {
            return mentions;
        }
        let (start, end) = (document.span(0..tokens.min(8)), document.span(tokens.saturating_sub(4)..tokens));
        let end = Span::new(end.start(), text.len());
        let (capitals, small) = (text.matches(char::is_uppercase).count(), text.matches(char::is_lowercase).count());
        let whole_note = [
            (ALL_CAPITALS, capitals > 4 * small, start),
            (NO_CAPITALS, capitals == 0 && small > 0, start),
            (
                NO_FULL_STOP,
                !text
                    .trim_end_matches(|c: char| c.is_whitespace() || "\")”".contains(c))
                    .ends_with(['.', '!', '?', '。']),
                end,
            ),
            (OUTER_SPACE, text.trim() != text, if text.trim_end() == text { Span::new(0, start.end()) } else { end }),
        ];
        mentions.extend(whole_note.iter().filter(|habit| habit.1).map(|&(name, _, span)| (Key::of(name), span)));
        mentions
    }
}

fn habits(texts: &Texts<'_>) -> Vec<Candidate> {
    let whole_note = [ALL_CAPITALS, NO_CAPITALS, NO_FULL_STOP, OUTER_SPACE];
    let habit = |entry: &Entry| {
        let name = PATTERNS.iter().map(|(name, _)| *name).chain(whole_note).find(|name| Key::of(name) == entry.key)?;
        let define = |name: &str| format!("The note has {name}.");
        Some(Mention::<HabitSource>::candidate(entry, FindingKind::Format, name.to_owned(), define))
    };
    Index::<HabitSource>::of(texts).entries(fewest_notes(texts)).iter().filter_map(habit).collect()
}

struct SymbolSource;

impl Source for SymbolSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        // Only what lies between tokens: a symbol inside a date or a redaction mark belongs to that.
        let text = document.text();
        let ends = document.tokens().iter().map(|token| token.span().end());
        let starts = document.tokens().iter().map(|token| token.span().start()).chain([text.len()]);
        let mut mentions = Vec::new();
        for (from, to) in [0].into_iter().chain(ends).zip(starts) {
            // A closing bracket would only repeat its opening one.
            let is_symbol = |c: char| !c.is_ascii_whitespace() && !")]}".contains(c);
            for (offset, symbol) in text[from..to].match_indices(is_symbol) {
                mentions.push((Key::of(symbol), Span::new(from + offset, from + offset + symbol.len())));
            }
        }
        mentions
    }
}

fn symbols(texts: &Texts<'_>) -> Vec<Candidate> {
    let index = Index::<SymbolSource>::of(texts);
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
    let define = |label: &str| format!("The note uses {label}, other than within a word, number or redaction mark.");
    let symbol = |entry: &Entry| {
        Mention::<SymbolSource>::candidate(entry, FindingKind::Format, index.spelling(texts, entry, label), define)
    };
    index.entries(fewest_notes(texts)).iter().map(symbol).collect()
}

struct MarkSource;

impl Source for MarkSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        redaction_marks(document.text()).map(|(style, span)| (Key::of(style.example()), span)).collect()
    }
}

fn redactions(texts: &Texts<'_>) -> Vec<Candidate> {
    let index = Index::<MarkSource>::of(texts);
    let label = |mark: &str| {
        let example = redaction_marks(mark).next().map_or("", |(style, _)| style.example());
        format!("redaction marks such as {example}")
    };
    let define = |label: &str| format!("The note has {label}.");
    let style = |entry: &Entry| {
        Mention::<MarkSource>::candidate(entry, FindingKind::Redaction, index.spelling(texts, entry, label), define)
    };
    index.entries(fewest_notes(texts)).iter().map(style).collect()
}

fn terseness(texts: &Texts<'_>) -> Vec<Candidate> {
    let measure = |texts: &Texts<'_>, row: usize| {
        let documents = Documents::of(texts);
        let tokens = documents.0[row].tokens();
        let grammar = tokens.iter().filter(|token| token.class() == Class::Function).count();
        (!tokens.is_empty()).then(|| (100.0 * grammar as f64 / tokens.len() as f64, opening(texts, row)))
    };
    let name = |_| {
        let definition =
            "Words of grammar, such as “the”, “was” and “of”, in every 100. Shorthand has few, and prose many.";
        ("prose, not shorthand (“the”, “was”, “of” per 100 words)".to_owned(), definition.to_owned())
    };
    Quantity::candidate(texts, 0..texts.rows().len(), FindingKind::Format, Summary::Mean, measure, name)
        .into_iter()
        .collect()
}
