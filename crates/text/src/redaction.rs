//! The marks that stand in for removed identifiers.

use std::sync::LazyLock;

use noteshift_core::Span;
use regex::Regex;

/// A convention for marking removed identifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Redaction {
    /// `[**Name 1**]`, as in MIMIC-III.
    Starred,
    /// `___`, as in MIMIC-IV.
    Underscores,
    /// `[NAME]`, `[redacted]` or `<DATE>`.
    Tag,
    /// `XXX`.
    Crosses,
    /// `***`, `**NAME[AAA]` or `███`.
    Blot,
}

impl Redaction {
    /// A typical mark of this style.
    pub fn example(self) -> &'static str {
        match self {
            Self::Starred => "[**…**]",
            Self::Underscores => "___",
            Self::Tag => "[NAME]",
            Self::Crosses => "XXX",
            Self::Blot => "***",
        }
    }
}

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let styles = [
        r"\[\*\*[^\[\]]{0,200}\*\*\]",
        r"_{3,}",
        r"\[[A-Z][A-Z_-]{1,30}[0-9]{0,4}\]|<[A-Z][A-Z_-]{2,30}[0-9]{0,4}>|\[(?:[Rr]edacted|[Rr]emoved|[Nn]ame|[Dd]ate)\]",
        r"(?-u:\b)(?:X{3,}|x{4,})(?-u:\b)",
        r"\*\*[A-Z][A-Z-]{1,30}\[[^\[\]\n]{0,60}\]|\*{3,}|█+",
    ];
    Regex::new(&styles.join("|")).expect("the pattern is valid")
});

/// The redaction marks of a text, in order.
pub fn redaction_marks(text: &str) -> impl Iterator<Item = (Redaction, Span)> + '_ {
    // A longer run of underscores or stars is a ruled line.
    const LONGEST_BLANK: usize = 12;
    MARK.find_iter(text).filter_map(|found| {
        let style = match found.as_str().as_bytes() {
            [b'[', b'*', ..] => Redaction::Starred,
            [b'[' | b'<', ..] => Redaction::Tag,
            [b'_' | b'*', .., b'_' | b'*'] if found.len() > LONGEST_BLANK => return None,
            [b'_', ..] => Redaction::Underscores,
            [b'X' | b'x', ..] => Redaction::Crosses,
            _ => Redaction::Blot,
        };
        Some((style, Span::new(found.start(), found.end())))
    })
}

/// The text with every redaction mark written as `___`, so that a change of convention no longer shows.
pub fn normalise_redactions(text: &str) -> String {
    let mut normalised = String::with_capacity(text.len());
    let mut copied = 0;
    for (_, span) in redaction_marks(text) {
        normalised.push_str(&text[copied..span.start()]);
        normalised.push_str("___");
        copied = span.end();
    }
    normalised + &text[copied..]
}
