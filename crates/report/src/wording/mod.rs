//! Numbers and phrases that the terminal and the page share.

mod columns;
mod size;
mod trend;

use noteshift_core::{Comparison, Figures, Interval, Tally, Unit, Verdict};

pub(crate) use self::columns::{
    about_adjustment, about_segments, cell_values, comparison_headline, explained, place, segment_name, segments,
    unadjusted,
};
pub(crate) use self::size::{about_size, size, size_in_headline};
pub(crate) use self::trend::{
    BEFORE_AND_AFTER, about_changes, compared, course, coverage, largest, onset, period, run, trend_headline,
    trend_segments, trend_size, unlisted, when,
};
use crate::{plain, share};

pub(crate) const LEADS: &str = "Not findings: chance alone could have produced these.";
pub(crate) const PARTS: &str = "Each word alone";
pub(crate) const RELATED: &str = "Related, and counted apart";

pub(crate) fn headline(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Shifted => "The notes shifted",
        Verdict::TooFewNotes => "Too few notes to tell",
        _ => "No shift found",
    }
}

pub(crate) fn p_value(p: f64) -> String {
    match p {
        0.1.. => format!("{p:.2}"),
        0.001.. => format!("{p:.3}"),
        _ => format!("{p:.1e}"),
    }
}

/// `12,345`.
pub(crate) fn whole(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", whole(number / 1000), number % 1000),
    }
}

/// `1 note`, `2 notes`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", whole(number), if number == 1 { "" } else { "s" })
}

/// The number of notes, then whichever other counts are not zero.
pub(crate) fn tally(tally: &Tally) -> String {
    let copies = match tally.duplicates {
        0 => String::new(),
        1 => ", including 1 copy".to_owned(),
        copies => format!(", including {} copies", whole(copies)),
    };
    let others = [
        (tally.skipped, count(tally.skipped, "blank row")),
        (tally.groups.unwrap_or(0), format!("{}{}", count(tally.groups.unwrap_or(0), "group"), tally.grouped_by)),
        (tally.truncated, format!("{} truncated by the encoder", whole(tally.truncated))),
    ];
    let others = others.into_iter().filter(|(number, _)| *number > 0).map(|(_, phrase)| phrase);
    [count(tally.notes, "note") + &copies].into_iter().chain(others).collect::<Vec<_>>().join("; ")
}

/// Which rows a share is of, if there are blank ones or copies.
pub(crate) fn about_rows(tallies: &[&Tally]) -> Option<&'static str> {
    let sentence = "Shares of the feed are of all rows. The others leave out blank rows and copies.";
    tallies.iter().any(|tally| tally.skipped + tally.duplicates > 0).then_some(sentence)
}

/// What some figures count, whole and safe to show.
pub(crate) fn title(figures: &Figures) -> String {
    plain::line(&figures.title())
}

/// A share or a mean, or what stands for one that is masked.
pub(crate) fn value(unit: Unit, value: f64) -> String {
    match value {
        share::FEW => "few".to_owned(),
        share::ALL_BUT_FEW => "all but few".to_owned(),
        _ if value.is_nan() => "masked".to_owned(),
        _ => unit.format(value),
    }
}

/// `2% → 31%`.
pub(crate) fn from_to(figures: &Figures) -> String {
    format!("{} → {}", value(figures.unit, figures.value_a), value(figures.unit, figures.value_b))
}

/// A difference with its sign. One between shares is in percentage points.
pub(crate) fn signed(unit: Unit, difference: f64) -> String {
    let size = unit.format(difference.abs());
    let sign = match difference {
        0.0 => "",
        ..0.0 => "−",
        _ => "+",
    };
    format!("{sign}{}", size.trim_end_matches(".0%").trim_end_matches('%'))
}

/// B − A, from the values on each side and the result's interval for A − B.
pub(crate) fn b_less_a([a, b]: [f64; 2], interval: Interval) -> [f64; 3] {
    [b - a, -interval.high, -interval.low]
}

/// `+29 pts (+25 to +33)`, which is [`b_less_a`].
pub(crate) fn change(unit: Unit, values: [f64; 2], interval: Interval) -> String {
    let [change, low, high] = b_less_a(values, interval).map(|value| signed(unit, value));
    format!("{change}{} ({low} to {high})", if unit == Unit::Share { " pts" } else { "" })
}

/// Who wrote the explanation. The name is not yet safe to show.
pub(crate) fn author(comparison: &Comparison) -> String {
    comparison
        .explained_by
        .as_ref()
        .map_or_else(|| "written from the findings".to_owned(), |name| format!("written by {name}"))
}

pub(crate) fn about_representatives(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Shifted => "The notes that the selector finds most like each side.",
        _ => "With no shift found, these show only noise.",
    }
}
