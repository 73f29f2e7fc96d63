//! Full calendar dates in a note.

use jiff::civil::Date;
use noteshift_core::Span;
use noteshift_text::date::{DateOrder, Step, Written};
use noteshift_text::{Class, Document};

/// The dates written as `2002-08-14`, `8/14/02`, `14-Aug-2002` or `August 14, 2002`, in the note's order.
///
/// `8/9/02` is read month first, unless another date of the note shows that it puts the day first.
pub(super) fn dates(document: &Document<'_>) -> Vec<(Date, Span)> {
    let tokens = document.tokens();
    let text = |index: usize| document.slice(index..index + 1);
    let is_number = |index: usize| index < tokens.len() && text(index).bytes().all(|byte| byte.is_ascii_digit());
    let at = |index: usize| {
        let words = match tokens[index].class() {
            Class::Figures if text(index).matches(['/', '-', '.']).count() == 2 => index..index + 1,
            Class::Date if is_number(index) != is_number(index + 1) && is_number(index + 2) => index..index + 3,
            _ => return None,
        };
        Some((Written::parse(document.slice(words.clone()))?, document.span(words)))
    };
    let written: Vec<(Written, Span)> = (0..tokens.len()).filter_map(at).collect();
    let is_day_first = written.iter().any(|(date, _)| matches!(date, Written::Numeric { month_first: None, .. }));
    let order = if is_day_first { DateOrder::DayFirst } else { DateOrder::MonthFirst };
    let day =
        |(date, span): (Written, Span)| Some((date.read(order).filter(|at| at.precision == Step::Day)?.day, span));
    written.into_iter().filter_map(day).collect()
}
