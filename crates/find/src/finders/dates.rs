//! Full calendar dates in a note.

use jiff::civil::Date;
use noteshift_core::Span;
use noteshift_text::{Class, Document, MONTHS};

/// The dates written as `2002-08-14`, `8/14/02`, `14-Aug-2002` or `August 14, 2002`, in the note's order.
///
/// `8/9/02` is read month first, unless another date of the note shows that it puts the day first.
pub(super) fn dates(document: &Document<'_>) -> Vec<(Date, Span)> {
    let tokens = document.tokens();
    let text = |index: usize| document.slice(index..index + 1);
    let figures = |index: usize| -> Option<[&str; 3]> {
        let parts = (tokens[index].class() == Class::Figures).then(|| text(index).split(['/', '-', '.']))?;
        parts.collect::<Vec<_>>().try_into().ok()
    };
    let day_first = (0..tokens.len()).filter_map(figures).any(|[first, second, year]| {
        first.len() <= 2 && date(year, first, second).is_none() && date(year, second, first).is_some()
    });
    let is_number = |index: usize| index < tokens.len() && text(index).bytes().all(|byte| byte.is_ascii_digit());

    let at = |index: usize| {
        if let Some([first, second, third]) = figures(index) {
            let date = match (first.len(), day_first) {
                (4, _) => date(first, second, third),
                (_, true) => date(third, second, first),
                (_, false) => date(third, first, second),
            };
            return Some((date?, tokens[index].span()));
        }
        if tokens[index].class() != Class::Date {
            return None;
        }
        let (day, month) = match (is_number(index), is_number(index + 1), is_number(index + 2)) {
            (true, false, true) => (index, index + 1),
            (false, true, true) => (index + 1, index),
            _ => return None,
        };
        let name = text(month).to_ascii_lowercase();
        let month = 1 + MONTHS.iter().position(|month| name.len() >= 3 && month.starts_with(&name))?;
        Some((date(text(index + 2), &month.to_string(), text(day))?, document.span(index..index + 3)))
    };
    (0..tokens.len()).filter_map(at).collect()
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year) => year,
        // The POSIX rule for two-digit years.
        (2, year) => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
}
