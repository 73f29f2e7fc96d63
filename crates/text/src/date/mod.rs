//! One date, as people write it.

mod step;

use std::ops::Range;

use jiff::civil::{Date, ISOWeekDate, Weekday};

pub use self::step::{DateOrder, Step};
use crate::codes::{MONTHS, WEEKDAYS};

const FILLERS: [&str; 6] = ["st", "nd", "rd", "th", "of", "at"];
const LONGEST: usize = 64;
/// Wide enough for MIMIC's shifted years. A day outside them is some system's first or last.
const YEARS: Range<i64> = 1800..3000;

/// A day, or the first day of a longer stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct When {
    /// The day. A week has its Thursday.
    pub day: Date,
    /// The length of the stretch.
    pub precision: Step,
}

impl When {
    /// The name of the period that holds this date. Names of one step sort by time.
    pub fn period(self, step: Step) -> String {
        let (year, month, week) = (self.day.year(), self.day.month(), self.day.iso_week_date());
        match step {
            Step::Day | Step::Label => format!("{year}-{month:02}-{:02}", self.day.day()),
            Step::Week => format!("{}-W{:02}", week.year(), week.week()),
            Step::Month => format!("{year}-{month:02}"),
            Step::Quarter => format!("{year}-Q{}", (month + 2) / 3),
            Step::Year => year.to_string(),
        }
    }
}

/// What a value may mean.
#[derive(Clone, Copy, Debug)]
pub enum Written {
    /// A date that can be read in one way only.
    Plain(When),
    /// A date that no note can have, such as 9999-12-31 or 0000-00-00.
    StandIn,
    /// Three numbers with the year last. At least one order gives a date.
    Numeric {
        /// The date, if the day comes first.
        day_first: Option<When>,
        /// The date, if the month does.
        month_first: Option<When>,
        /// Whether the last number has two digits, so that the first could be the year.
        has_short_year: bool,
    },
}

impl Written {
    /// The time of day and its zone are ignored: a note belongs to the date that is written on it.
    pub fn parse(value: &str) -> Option<Self> {
        if value.len() > LONGEST {
            return None;
        }
        let value = value.to_lowercase();
        if matches!(value.as_str(), "infinity" | "-infinity") {
            return Some(Self::StandIn);
        }
        let tokens = tokens(without_time(&value))?;
        if is_stand_in(&tokens) {
            return Some(Self::StandIn);
        }
        if let [Token::Number(first, 1..=2), Token::Number(second, 1..=2), Token::Number(year, digits @ (2 | 4))] =
            tokens[..]
        {
            let year = full_year(year, digits);
            let (day_first, month_first) = (when(year, second, first, Step::Day), when(year, first, second, Step::Day));
            return day_first.or(month_first).and(Some(Self::Numeric {
                day_first,
                month_first,
                has_short_year: digits == 2,
            }));
        }
        plain(&tokens, value.contains('-')).map(Self::Plain)
    }

    /// The date, if it is a real one in this order.
    pub fn read(self, order: DateOrder) -> Option<When> {
        match (self, order) {
            (Self::Plain(when), _) => Some(when),
            (Self::StandIn, _) => None,
            (Self::Numeric { day_first, .. }, DateOrder::DayFirst) => day_first,
            (Self::Numeric { month_first, .. }, DateOrder::MonthFirst) => month_first,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// A value and its number of digits.
    Number(i64, usize),
    Month(i64),
    Quarter,
    Week,
}

fn without_time(value: &str) -> &str {
    let Some((before, _)) = value.split_once(':') else { return value };
    let without_hour = before.trim_end_matches(|character: char| character.is_ascii_digit());
    // SAS puts a colon straight after the year.
    if before.len() - without_hour.len() > 2 { before } else { without_hour }
}

fn tokens(value: &str) -> Option<Vec<Token>> {
    let characters: Vec<char> = value.chars().collect();
    let class = |character: &char| (character.is_numeric(), character.is_alphabetic());
    let mut tokens = Vec::new();
    for run in characters.chunk_by(|x, y| class(x) == class(y)).filter(|run| run[0].is_alphanumeric()) {
        let word: String = run.iter().collect();
        match word.as_str() {
            "t" => break,
            "q" => tokens.push(Token::Quarter),
            "w" => tokens.push(Token::Week),
            _ if FILLERS.contains(&word.as_str()) || place_in(&WEEKDAYS, &word).is_some() => {}
            _ if run[0].is_numeric() => tokens.push(Token::Number(word.parse().ok()?, word.len())),
            _ => tokens.push(Token::Month(month_number(&word)? as i64)),
        }
    }
    Some(tokens)
}

/// The month, from 1, that a word in lower case names or abbreviates.
pub fn month_number(word: &str) -> Option<usize> {
    Some(place_in(&MONTHS, word)? + 1)
}

fn place_in(names: &[&str], word: &str) -> Option<usize> {
    names.iter().position(|name| word.len() >= 3 && name.starts_with(word))
}

fn is_stand_in(tokens: &[Token]) -> bool {
    use Token::{Month, Number};
    let is_day = |year: i64, x: i64, y: i64| {
        let (low, high) = (x.min(y), x.max(y));
        // Excel shows the number 0 as the day before its first, 1900-01-00.
        (!YEARS.contains(&year) && low <= 12 && high <= 31) || (year, low, high) == (1900, 0, 1)
    };
    match *tokens {
        [Number(0, _), ..] if tokens.iter().all(|token| matches!(token, Number(0, _))) => true,
        [Number(9999, 4) | Number(999_912 | 999_999, 6) | Number(99_999_999, 8)] => true,
        [Number(9999, 4), Number(12, 2)] | [Number(9999, 4), Number(99, 2), Number(99, 2)] => true,
        [Number(99, 2), Number(99, 2), Number(9999, 4)] => true,
        [Number(packed, digits @ (8 | 12 | 14))] => {
            let packed = packed / 10i64.pow(digits as u32 - 8);
            matches!(packed % 10_000, 101 | 1231) && !YEARS.contains(&(packed / 10_000))
        }
        [Number(year, 4), Number(x, 1..=2) | Month(x), Number(y, 1..=2)]
        | [Number(x, 1..=2) | Month(x), Number(y, 1..=2) | Month(y), Number(year, 4)] => is_day(year, x, y),
        _ => false,
    }
}

fn plain(tokens: &[Token], has_hyphen: bool) -> Option<When> {
    use Token::{Month, Number, Quarter, Week};
    match *tokens {
        // A column of years with a gap in it is often saved as 2019.0.
        [Number(year, 4)] | [Number(year, 4), Number(0, 1)] => when(year, 1, 1, Step::Year),
        [Number(packed, 6)] => when(packed / 100, packed % 100, 1, Step::Month),
        [Number(packed, digits @ (8 | 12 | 14))] => {
            let packed = packed / 10i64.pow(digits as u32 - 8);
            when(packed / 10_000, packed / 100 % 100, packed % 100, Step::Day)
        }
        [Number(year, 4), Number(month, 1..=2) | Month(month)]
        | [Number(month, 1..=2) | Month(month), Number(year, 4)] => when(year, month, 1, Step::Month),
        // Excel's way with a month. With a space, `Mar 19` is a day of no year.
        [Month(month), Number(year, 2)] if has_hyphen => when(full_year(year, 2), month, 1, Step::Month),
        [Number(year, 4), Quarter, Number(quarter, 1)] | [Quarter, Number(quarter, 1), Number(year, 4)] => {
            when(year, 3 * quarter - 2, 1, Step::Quarter)
        }
        [Number(year, 4), Week, Number(week, 1..=2)] => {
            // ISO gives a week to the year, and so to the month, of its Thursday.
            let day = ISOWeekDate::new(year as i16, week as i8, Weekday::Thursday).ok()?.date();
            when(year, day.month().into(), day.day().into(), Step::Week)
        }
        [Number(year, 4), Number(month, 1..=2) | Month(month), Number(day, 1..=2)] => when(year, month, day, Step::Day),
        [Number(day, 1..=2), Month(month), Number(year, digits @ (2 | 4))]
        | [Month(month), Number(day, 1..=2), Number(year, digits @ (2 | 4))] => {
            when(full_year(year, digits), month, day, Step::Day)
        }
        _ => None,
    }
}

/// Two digits mean 1969 to 2068, as in POSIX.
fn full_year(year: i64, digits: usize) -> i64 {
    match (digits, year) {
        (2, 69..) => 1900 + year,
        (2, _) => 2000 + year,
        _ => year,
    }
}

fn when(year: i64, month: i64, day: i64, precision: Step) -> Option<When> {
    let year = YEARS.contains(&year).then_some(year as i16)?;
    Some(When { day: Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?, precision })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn any_day_reads_back_from_each_spelling() {
        let mut rng = noteshift_math::rng(0, "days");
        let spellings = [
            "%F",
            "%FT13:05:59+02:00",
            "%F 7:30 PM",
            "%Y%m%d",
            "%Y/%-m/%-d",
            "%d/%m/%Y",
            "%-d.%-m.%y",
            "%d%b%Y:00:00:00",
            "%A, %B %-d, %Y",
            "%-d-%b-%y",
        ];
        for _ in 0..2000 {
            let day = Date::constant(1969, 1, 1) + jiff::Span::new().days(rng.random_range(0..36_500));
            for written in spellings.map(|spelling| day.strftime(spelling).to_string()) {
                let read = Written::parse(&written).and_then(|date| date.read(DateOrder::DayFirst));
                assert_eq!(read, Some(When { day, precision: Step::Day }), "{written}");
            }
        }
    }

    #[test]
    fn a_jumble_is_refused_or_has_a_period_that_reads_back() {
        let pieces =
            ["2019", "0", "7", "12", "53", "99999999999999999999", "-", "/", " ", ":", "Q", "W", "T", "mar", "٣", "İ"];
        let (mut rng, mut read) = (noteshift_math::rng(0, "jumbles"), 0);
        for _ in 0..30_000 {
            let written: String = (0..rng.random_range(1..6)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
            let parse = |written: &str| Written::parse(written)?.read(DateOrder::MonthFirst);
            if let Some(when) = parse(&written) {
                assert_eq!(parse(&when.period(when.precision)), Some(when), "{written}");
                read += 1;
            }
        }
        assert!(read > 300, "{read}");
    }
}
