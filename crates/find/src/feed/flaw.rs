//! The ways in which a note can arrive damaged.

use std::sync::LazyLock;

use noteshift_core::{Markup, Span, Texts};
use regex::Regex;
use serde::{Deserialize, Serialize};

/// A cut may take a last space with it, or stop short of a character that would not fit.
pub(super) const CUT_SLACK: usize = 2;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "flaw", rename_all = "snake_case")]
pub(crate) enum Flaw {
    Blank,
    /// One text, or one of a few `longer` ones that open with it.
    Canned {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        longer: Vec<String>,
    },
    Repeated,
    Cut {
        at: usize,
        unit: LengthUnit,
    },
    Garbled,
    /// Markup that is still in the text.
    Markup,
    /// Markup that a reader took off.
    ArrivedIn {
        markup: Markup,
    },
    CrLf,
    Cr,
    EscapedLineEnds,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LengthUnit {
    Characters,
    Bytes,
}

impl LengthUnit {
    fn length(self, text: &str) -> usize {
        if self == Self::Bytes { text.len() } else { text.chars().count() }
    }

    fn name(self) -> &'static str {
        if self == Self::Bytes { "bytes" } else { "characters" }
    }
}

macro_rules! pattern {
    ($($part:literal),+) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(concat!($($part),+)).expect("the pattern is valid"));
        &*PATTERN
    }};
}

fn span(found: regex::Match<'_>) -> Span {
    Span::new(found.start(), found.end())
}

impl Flaw {
    /// The flaws that a pattern shows.
    pub(super) const OF_TEXT: [Self; 5] = [Self::Garbled, Self::Markup, Self::CrLf, Self::Cr, Self::EscapedLineEnds];

    fn pattern(&self) -> Option<&'static Regex> {
        Some(match self {
            // UTF-8 that was read as Windows-1252, and characters that were lost.
            Self::Garbled => pattern!(
                r"[Â-ÅÎ-ÑØÙ][\x80-\xBF€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘•˜™š›œžŸ]|Ã[’“”–—]|",
                r"[à-ï][\x80-\x9F\xA1-\xBF€‚ƒ„†‡ˆ‰Š‹ŒŽ•˜™›Ÿ][\x80-\xBF€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]|\x{FFFD}"
            ),
            Self::Markup => pattern!(
                r#"</?(?:[a-z][a-z0-9]*|BR|P)(?: +[a-zA-Z-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))* ?/?>|&(?:[a-z]{2,6}|#[0-9]{2,5}|#x[0-9a-fA-F]{2,4});|"#,
                r"\{\\[a-z*][^{}]*[{}]|\\(?:par|pard|line|tab)(?-u:\b)"
            ),
            Self::CrLf => pattern!(r"\r\n"),
            Self::Cr => pattern!(r"\r(?:[^\r\n]|$)"),
            Self::EscapedLineEnds => pattern!(r"(?:\\r)?\\n\w*|\\\.br\\|_x000D_"),
            _ => return None,
        })
    }

    pub(super) fn label(&self) -> String {
        const MOST_CHARACTERS: usize = 100;
        match self {
            Self::Blank => "blank notes".to_owned(),
            Self::Canned { text, longer } => {
                let text = crate::index::one_line(text);
                let shown: String = text.chars().take(MOST_CHARACTERS).collect();
                format!(
                    "the whole note is one canned text: “{shown}{}”",
                    if shown.len() < text.len() || !longer.is_empty() { " …" } else { "" }
                )
            }
            Self::Repeated => "repeated rows (exact duplicates)".to_owned(),
            Self::Cut { at, unit } => format!("notes cut off at {at} {}", unit.name()),
            Self::Garbled => "garbled encoding, such as “Ã©” or “�”".to_owned(),
            Self::Markup => "HTML or RTF markup".to_owned(),
            Self::ArrivedIn { markup } => format!("notes that arrive with {markup}"),
            Self::CrLf => "Windows line ends (CRLF)".to_owned(),
            Self::Cr => "line ends of CR alone".to_owned(),
            Self::EscapedLineEnds => "line ends written as codes, such as “\\n”".to_owned(),
        }
    }

    pub(crate) fn definition(&self) -> String {
        let rule = match self {
            Self::Blank => "is empty, or only white space".to_owned(),
            Self::Canned { longer, .. } if longer.is_empty() => "is this text and nothing else".to_owned(),
            Self::Canned { .. } => "is this text, or another canned text that opens with it".to_owned(),
            Self::Repeated => "has the same text as an earlier row of its side".to_owned(),
            Self::ArrivedIn { markup } => format!("arrived with {markup}, and is compared as a person would see it"),
            Self::Cut { at, unit } => {
                format!(
                    "is {} to {at} {} long. Many are, and they stop anywhere",
                    at.saturating_sub(CUT_SLACK),
                    unit.name()
                )
            }
            _ => format!("has {}", self.label()),
        };
        format!("The note {rule}. The share is of all rows, blanks and copies included.")
    }

    /// Whether a row with this text has the flaw. `None` if it would not show it, though its feed had it.
    pub(super) fn shows_in(&self, text: &str, texts: &Texts<'_>, row: usize) -> Option<bool> {
        let could_show = match self {
            Self::Cut { at, unit } => unit.length(text) + CUT_SLACK >= *at,
            Self::CrLf | Self::Cr => text.contains(['\r', '\n']),
            _ => true,
        };
        could_show.then(|| self.find_in(text, texts, row).is_some())
    }

    /// Where a note shows the flaw, if it has it.
    pub(crate) fn find(&self, texts: &Texts<'_>, row: usize) -> Option<Span> {
        self.find_in(&texts.read(row), texts, row)
    }

    fn find_in(&self, text: &str, texts: &Texts<'_>, row: usize) -> Option<Span> {
        const SHOWN_BYTES: usize = 30;
        let opening = Span::new(0, text.ceil_char_boundary(SHOWN_BYTES));
        match self {
            Self::Blank => text.trim().is_empty().then_some(opening),
            Self::Canned { text: canned, longer } => {
                longer.iter().chain([canned]).any(|canned| canned == text.trim()).then_some(opening)
            }
            Self::ArrivedIn { markup } => (texts.markup(row) == Some(*markup)).then_some(opening),
            Self::Repeated => texts.shared(|| Repeats(texts.repeats())).0[row].then_some(opening),
            Self::Cut { at, unit } => (at.saturating_sub(CUT_SLACK)..=*at)
                .contains(&unit.length(text))
                .then(|| Span::new(text.floor_char_boundary(text.len().saturating_sub(SHOWN_BYTES)), text.len())),
            _ => self.pattern()?.find(text).map(span),
        }
    }

    /// The parts of any note, flawed or not, in which the sides cannot be compared once one of them has the flaw.
    pub(crate) fn spoils(&self, text: &str) -> Vec<Span> {
        match self {
            Self::Cut { at, unit } => {
                let kept = at.saturating_sub(CUT_SLACK + 1);
                let end = match unit {
                    LengthUnit::Bytes => (kept < text.len()).then(|| text.floor_char_boundary(kept)),
                    LengthUnit::Characters => text.char_indices().nth(kept).map(|(end, _)| end),
                };
                let word = end.map(|end| text[..end].trim_end_matches(char::is_alphanumeric).len());
                Vec::from_iter(word.map(|word| Span::new(word, text.len())))
            }
            // The word after a bullet no longer opens its line.
            Self::Garbled => {
                pattern!(r"(?m)^[^\x00-\x7F]+ \S+|[!-~]*[^\x00-\x7F][^ \t\r\n]*").find_iter(text).map(span).collect()
            }
            Self::Markup => pattern!(r"<[/!a-zA-Z][^<>]*>|&#?\w{2,6};|\{\\[a-z*][^{}]*[{}]|\\[a-z]+-?[0-9]*|[{}]")
                .find_iter(text)
                .map(span)
                .collect(),
            // The first word of a line runs on from the code.
            Self::EscapedLineEnds => {
                pattern!(r"\S*(?:\r?\n|\\[rn]|\\\.br\\|_x000D_)+\s*\S*").find_iter(text).map(span).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Whether each note with text repeats an earlier one.
struct Repeats(Vec<bool>);
