//! Cutting a text into words, numbers and redaction marks.

use std::sync::LazyLock;

use noteshift_core::Span;
use regex::Regex;

use crate::{Key, lexicon, redaction_marks};

/// What sort of token something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Class {
    /// A word that carries meaning.
    Word,
    /// A word of grammar, such as "the" or "was".
    Function,
    /// A personal pronoun, which tells of the patient's sex or the writer's voice. Its cases share a key.
    Pronoun,
    /// A word that negates what follows, such as "no" or "denies".
    Negator,
    /// One number, such as `38.5`.
    Number,
    /// Numbers joined into a date, time, ratio or range, such as `120/80`.
    Figures,
    /// A redaction mark.
    Mark,
}

/// The strongest punctuation between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Gap {
    /// Spaces or a hyphen: the two are part of one phrase.
    Space,
    /// A comma, bracket or the like.
    Pause,
    /// The end of a sentence, heading or list item.
    Stop,
}

/// A word, number or redaction mark, with its place in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    span: Span,
    key: Key,
    class: Class,
    gap: Gap,
    /// How many tokens back its negation starts, or 0.
    pub(crate) negated_from: u8,
}

impl Token {
    /// Where it stands.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Equal for all inflections and letter cases of a word, for all numbers, and for all redaction marks.
    pub fn key(&self) -> Key {
        self.key
    }

    /// Its class.
    pub fn class(&self) -> Class {
        self.class
    }

    /// What separates it from the token before.
    pub fn gap(&self) -> Gap {
        self.gap
    }

    /// The value of a [`Class::Number`] in the text that it came from.
    pub fn number(&self, text: &str) -> Option<f64> {
        let digits = self.span.slice(text).filter(|_| self.class == Class::Number)?;
        digits.replace(',', "").parse().ok().filter(|value: &f64| value.is_finite())
    }
}

pub(crate) fn tokenize(text: &str) -> Vec<Token> {
    const NUMBER: Key = Key::of("#");
    const MARK: Key = Key::of("___");

    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 6);
    let mut marks = redaction_marks(text).map(|(_, span)| span).peekable();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let limit = marks.peek().map_or(text.len(), |mark| mark.start());
        let rest = &text[at..limit];
        let (length, (key, class)) = if let Some(mark) = marks.next_if(|mark| mark.start() == at) {
            (mark.end() - at, (MARK, Class::Mark))
        } else if first.is_ascii_digit() || starts_bare_decimal(&text[..at], rest) {
            let (length, class) = scan_number(rest.as_bytes());
            (length, (NUMBER, class))
        } else if first.is_alphabetic() {
            let word = scan_word(rest);
            (word.len(), lexicon::look_up(word))
        } else {
            at += first.len_utf8();
            continue;
        };
        let gap = tokens.last().map_or(Gap::Stop, |last| gap(text, last, at));
        tokens.push(Token { span: Span::new(at, at + length), key, class, gap, negated_from: 0 });
        at += length;
    }
    tokens
}

/// Whether `rest` opens with a number such as `.5`.
fn starts_bare_decimal(before: &str, rest: &str) -> bool {
    matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..]) && (before.is_empty() || before.ends_with([' ', '(']))
}

fn scan_number(bytes: &[u8]) -> (usize, Class) {
    let digits = |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (mut end, mut points, mut joined) = (digits(0), 0, false);
    while let Some(&separator) = bytes.get(end) {
        let more = digits(end + 1);
        match separator {
            _ if more == 0 => break,
            b'.' => points += 1,
            b',' if more == 3 && points == 0 => {}
            b'/' | b':' | b'-' => joined = true,
            _ => break,
        }
        end += 1 + more;
    }
    (end, if joined || points > 1 { Class::Figures } else { Class::Number })
}

/// The word that `rest` opens with: letters and digits ("HbA1c"), inner apostrophes, and short forms such as "y/o".
fn scan_word(rest: &str) -> &str {
    static COMBINING_MARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{M}").expect("the pattern is valid"));
    if let [first, b'/', second, after @ ..] = rest.as_bytes()
        && first.is_ascii_alphabetic()
        && second.is_ascii_alphabetic()
        && !after.first().is_some_and(u8::is_ascii_alphabetic)
    {
        return &rest[..3];
    }
    if let [b'w' | b'W', b'/', ..] = rest.as_bytes() {
        return &rest[..2];
    }
    for (index, character) in rest.char_indices() {
        let after = index + character.len_utf8();
        let continues = match character {
            // Chinese and Japanese put no spaces between words, so each character stands alone.
            '\u{3040}'..='\u{9fff}' => return &rest[..if index == 0 { after } else { index }],
            '\'' | '’' => rest[after..].starts_with(char::is_alphabetic),
            _ => character.is_alphanumeric() || (!character.is_ascii() && COMBINING_MARK.is_match(&rest[index..after])),
        };
        if !continues {
            return &rest[..index];
        }
    }
    rest
}

fn gap(text: &str, last: &Token, start: usize) -> Gap {
    let between = &text[last.span.end()..start];
    if between == " " {
        return Gap::Space;
    }
    let opens_in_lower_case = text[start..].starts_with(char::is_lowercase);
    let previous = &text[last.span.start()..last.span.end()];
    let abbreviated = matches!(between, "." | ". ")
        && ((opens_in_lower_case && previous.len() <= 2) || matches!(previous, "Dr" | "Mr" | "Mrs" | "Ms"));
    // One line break is a wrapped line, and no new item, before a lower-case word or after a word such as "of".
    let is_wrapped = opens_in_lower_case || (last.class == Class::Function && previous.starts_with(char::is_lowercase));
    let new_item = match between.matches('\n').count() {
        0 => false,
        1 => !is_wrapped || between.contains(['-', '*', '#']),
        _ => true,
    };
    if new_item || (!abbreviated && between.contains(['.', '!', '?', ';', ':', '•', '。'])) {
        Gap::Stop
    } else if between.contains([',', '(', ')', '[', ']', '"', '|', '&', '—', '–']) || between.contains(" - ") {
        Gap::Pause
    } else {
        Gap::Space
    }
}
