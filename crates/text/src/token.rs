//! Cutting a text into words, numbers and redaction marks.

use std::sync::LazyLock;

use noteshift_core::Span;
use regex::Regex;

use crate::lexicon::{self, Entry};
use crate::unicode::{is_invisible, segment};
use crate::{Key, is_spaceless, normal_form, redaction_marks};

pub(crate) const NUMBER: Key = Key::of("#");
const MARK: Key = Key::of("___");

/// The rules by which text is read. Stored models hold weights for the lexical vectors of their own revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Revision {
    /// Knows no Unicode forms, spaceless words, decimal commas, dates, identifiers or fields.
    First = 1,
    #[default]
    Second,
}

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
    /// The name of a month or weekday, or a number beside a month's.
    Date,
    /// An identifier, such as a lot or record number.
    Code,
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
    pub(crate) key: Key,
    pub(crate) form: Key,
    pub(crate) class: Class,
    pub(crate) gap: Gap,
    pub(crate) is_plain: bool,
    /// Whether one space, and nothing else, stands before it.
    pub(crate) is_spaced: bool,
    /// How many tokens on its negation starts, or 0.
    pub(crate) negation_offset: i8,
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

    /// Like its key, but each inflection has its own: "fever" is "Fever", and is not "fevers".
    pub fn form(&self) -> Key {
        self.form
    }

    /// The [`form`](Self::form) of one word. `#` stands for any number, and `___` for any redaction mark.
    pub fn form_of(word: &str) -> Key {
        lexicon::look_up(&normal_form(word)).form
    }

    /// Its class.
    pub fn class(&self) -> Class {
        self.class
    }

    /// What separates it from the token before.
    pub fn gap(&self) -> Gap {
        self.gap
    }

    /// The value of a [`Class::Number`] in the text that it came from. `12,500` groups thousands, and `4,6` has a decimal
    /// comma.
    pub fn number(&self, text: &str) -> Option<f64> {
        let written = self.span.slice(text).filter(|_| self.class == Class::Number)?;
        let plain = match written.rsplit_once(',') {
            Some((whole, part)) if is_decimal_comma(whole, part) => format!("{}.{part}", whole.replace('.', "")),
            _ => written.replace(',', ""),
        };
        plain.parse().ok().filter(|value: &f64| value.is_finite())
    }

    pub(crate) fn text<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.start()..self.span.end()]
    }
}

/// Whether a comma between these digits is a decimal mark, as in `4,6`, `0,125` and `1.250,5`.
fn is_decimal_comma(whole: &str, part: &str) -> bool {
    let is_whole = !whole.is_empty() && !whole.contains(',') && whole.split('.').skip(1).all(|group| group.len() == 3);
    is_whole && !part.contains('.') && (matches!(part.len(), 1 | 2) || whole == "0")
}

pub(crate) fn tokenize(text: &str, revision: Revision) -> Vec<Token> {
    let is_current = revision != Revision::First;
    let word = |word: &str| if is_current { lexicon::look_up(&normal_form(word)) } else { lexicon::look_up(word) };
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 5);
    let mut push = |start: usize, length: usize, Entry { key, form, class, is_plain }: Entry| {
        let is_spaced = tokens.last().is_some_and(|last| text.as_bytes()[last.span.end()..start] == *b" ");
        let gap = if is_spaced {
            Gap::Space
        } else {
            tokens.last().map_or(Gap::Stop, |last| gap(text, last, start, revision))
        };
        let span = Span::new(start, start + length);
        tokens.push(Token { span, key, form, class, gap, is_plain, is_spaced, negation_offset: 0 });
        length
    };
    let mut marks = redaction_marks(text).map(|(_, span)| span).peekable();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        if first == ' ' {
            at += 1;
            continue;
        }
        let limit = marks.peek().map_or(text.len(), |mark| mark.start());
        let rest = &text[at..limit];
        at += if let Some(mark) = marks.next_if(|mark| mark.start() == at) {
            push(at, mark.end() - at, Entry { key: MARK, form: MARK, class: Class::Mark, is_plain: false })
        } else if first.is_ascii_digit() || starts_bare_decimal(&text[..at], rest) {
            let (mut length, class) = scan_number(rest.as_bytes());
            if is_current && class == Class::Number && !matches!(text.as_bytes()[..at], [.., b'0'..=b'9', b',']) {
                length += decimals_after_comma(&rest[..length], &rest[length..]);
            }
            push(at, length, Entry { key: NUMBER, form: NUMBER, class, is_plain: false })
        } else if is_current && is_spaceless(first) {
            let run = &rest[..rest.find(|next| !is_spaceless(next)).unwrap_or(rest.len())];
            for (offset, piece) in segment(run) {
                push(at + offset, piece.len(), word(piece));
            }
            run.len()
        } else if first.is_alphabetic() {
            let written = scan_word(rest, revision);
            push(at, written.len(), word(written))
        } else {
            first.len_utf8()
        };
    }
    tokens
}

/// The length of the decimal comma and its digits that open `after`, or 0. `1,2,3` is a list.
fn decimals_after_comma(whole: &str, after: &str) -> usize {
    let Some(part) = after.strip_prefix(',') else { return 0 };
    let (part, beyond) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
    let goes_on = matches!(beyond.as_bytes(), [b',' | b'.' | b'/' | b':', b'0'..=b'9', ..]);
    if !part.is_empty() && !goes_on && is_decimal_comma(whole, part) { 1 + part.len() } else { 0 }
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
fn scan_word(rest: &str, revision: Revision) -> &str {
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
    let plain = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    for (index, character) in rest[plain..].char_indices().map(|(index, character)| (plain + index, character)) {
        let after = index + character.len_utf8();
        let continues = match character {
            _ if revision != Revision::First && is_spaceless(character) => false,
            _ if revision != Revision::First && is_invisible(character) => {
                rest[after..].starts_with(char::is_alphabetic)
            }
            // The first revision takes each Chinese or Japanese character for a word.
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

fn gap(text: &str, last: &Token, start: usize, revision: Revision) -> Gap {
    let between = &text[last.span.end()..start];
    let plain;
    let between = if revision != Revision::First && (!between.is_ascii() || between.contains('\r')) {
        plain = normal_form(between).replace("\r\n", "\n").replace('\r', "\n").replace('、', ",");
        &plain
    } else {
        between
    };
    let opens_in_lower_case = text[start..].starts_with(char::is_lowercase);
    let previous = last.text(text);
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
