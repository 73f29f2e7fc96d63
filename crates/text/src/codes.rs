//! Dates and identifiers. They differ between any two periods, and say nothing about the patients.

use crate::token::NUMBER;
use crate::{Class, Gap, Token};

/// The months' names in English, in lower case.
pub(crate) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
pub(crate) const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Words after which a number names a thing, and measures nothing.
const NAMING: [&str; 20] = [
    "lot",
    "lots",
    "batch",
    "id",
    "mrn",
    "ref",
    "reference",
    "serial",
    "accession",
    "number",
    "code",
    "record",
    "account",
    "phone",
    "fax",
    "ext",
    "zip",
    "ndc",
    "room",
    "bed",
];

/// "Visit 3" counts, and "visit 11553" names.
const NAMING_IF_LONG: [&str; 5] = ["visit", "encounter", "case", "order", "claim"];

/// Whether a word in lower case has no digit, and does not open as a month or weekday does.
pub(crate) fn is_plain(word: &str) -> bool {
    !word.bytes().any(|byte| byte.is_ascii_digit())
        && !MONTHS.iter().chain(&WEEKDAYS).any(|name| word.starts_with(&name[..3]))
}

/// Gives the tokens of dates and identifiers their class, and the key of a number.
pub(crate) fn mark(text: &str, tokens: &mut [Token]) {
    let mut start = 0;
    while start < tokens.len() {
        let touching = tokens[start..].windows(2).take_while(|pair| pair[0].span().end() == pair[1].span().start());
        let end = start + 1 + touching.count();
        let class = if tokens[start..end].iter().all(|token| token.is_plain) {
            None
        } else if is_code(text, tokens, start, end) {
            Some(Class::Code)
        } else {
            (start..end).any(|index| is_date_word(text, tokens, index)).then_some(Class::Date)
        };
        if let Some(class) = class {
            let is_part = |token: &&mut Token| token.class != Class::Mark && token.text(text).is_ascii();
            for token in tokens[start..end].iter_mut().filter(is_part) {
                (token.class, token.key, token.form) = (class, NUMBER, NUMBER);
            }
        }
        start = end;
    }
    mark_days_and_years(text, tokens);
}

/// Whether the tokens `start..end`, which touch each other, are an identifier.
fn is_code(text: &str, tokens: &[Token], start: usize, end: usize) -> bool {
    let written = &text[tokens[start].span().start()..tokens[end - 1].span().end()];
    let digits = written.bytes().filter(u8::is_ascii_digit).count();
    if digits == 0 || !written.is_ascii() {
        return false;
    }
    if let Some(before) = start.checked_sub(1).map(|before| &tokens[before]) {
        let between = &text[before.span().end()..tokens[start].span().start()];
        let is_among =
            |token: &Token, words: &[&str]| words.iter().any(|word| token.text(text).eq_ignore_ascii_case(word));
        let name = if start > 1 && is_among(before, &["is", "was", "no"]) { &tokens[start - 2] } else { before };
        let is_named = is_among(name, &NAMING) || (digits >= 4 && is_among(name, &NAMING_IF_LONG));
        let continues_one = before.class == Class::Code && between == "-";
        let follows_closely = between.chars().all(|character| " :#=".contains(character)) || is_among(before, &["no"]);
        if (is_named && follows_closely) || continues_one || (digits >= 3 && between.trim_end().ends_with('#')) {
            return true;
        }
    }
    let number = written.bytes().take_while(u8::is_ascii_digit).count();
    let (leading, rest) = written.split_at(number);
    match number {
        0 => digits >= 4,
        _ if tokens[start].class == Class::Figures || leading.len() < tokens[start].text(text).len() => false,
        // A dose or count this large is nearly always round.
        _ if leading.starts_with('0') => digits >= 3,
        _ if leading.ends_with("00") || has_ratio_unit(&text[tokens[start].span().start() + number..]) => false,
        _ => digits >= 6 || (number >= 4 && rest.starts_with(|letter: char| letter.is_ascii_uppercase())),
    }
}

/// Whether some text opens with a unit such as "copies/mL".
fn has_ratio_unit(after: &str) -> bool {
    let unit = after.trim_start_matches(' ').trim_start_matches(char::is_alphabetic);
    unit.strip_prefix('/').is_some_and(|below| below.starts_with(char::is_alphabetic))
}

fn is_date_word(text: &str, tokens: &[Token], index: usize) -> bool {
    let written = tokens[index].text(text);
    let name = written.trim_end_matches(|character: char| character.is_ascii_digit());
    let starts = |full: &str| full.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    let Some(full) = MONTHS.iter().chain(&WEEKDAYS).find(|full| name.len() >= 3 && starts(full)) else { return false };
    // "Dec" and "may" are words too, so they need a number beside them.
    let is_figure = |token: &Token| matches!(token.class, Class::Number | Class::Figures | Class::Code);
    let has_number = name.len() < written.len()
        || tokens.get(index + 1).is_some_and(is_figure)
        || (tokens[index].gap == Gap::Space && name != "may" && is_figure(&tokens[index - 1]));
    (name.len() == full.len() && *full != "may") || (has_number && name.len() <= 4 && MONTHS.contains(full))
}

/// The numbers beside a month's name: one before it, and two after.
fn mark_days_and_years(text: &str, tokens: &mut [Token]) {
    let is_month = |token: &Token| token.class == Class::Date && !token.text(text).to_lowercase().ends_with("day");
    let months: Vec<usize> = (0..tokens.len()).filter(|&index| is_month(&tokens[index])).collect();
    let is_whole = |token: &Token| token.class == Class::Number && !token.text(text).contains(['.', ',']);
    for month in months {
        let before =
            month.checked_sub(1).filter(|&before| tokens[month].gap == Gap::Space && is_whole(&tokens[before]));
        let after = tokens[month + 1..].iter().take(2).take_while(|token| is_whole(token)).count();
        for index in before.into_iter().chain(month + 1..=month + after) {
            tokens[index].class = Class::Date;
        }
    }
}
