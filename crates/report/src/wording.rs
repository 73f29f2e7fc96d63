//! Numbers and phrases that the terminal and the page share.

use noteshift_core::{Comparison, Interval, Tally, Unit, Verdict};

pub(crate) const LEADS: &str = "Not confirmed: chance alone could have produced these.";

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
    let others = [
        (tally.groups.unwrap_or(0), count(tally.groups.unwrap_or(0), "group")),
        (tally.skipped, format!("{} skipped as blank", whole(tally.skipped))),
        (tally.duplicates, format!("{} counted once", count(tally.duplicates, "duplicate"))),
        (tally.truncated, format!("{} truncated by the encoder", whole(tally.truncated))),
    ];
    let others = others.into_iter().filter(|(number, _)| *number > 0).map(|(_, phrase)| phrase);
    [count(tally.notes, "note")].into_iter().chain(others).collect::<Vec<_>>().join(", ")
}

/// A difference with its sign. One between shares is in percentage points.
pub(crate) fn signed(unit: Unit, difference: f64) -> String {
    let size = unit.format(difference.abs());
    let sign = match difference {
        0.0 => "",
        ..0.0 => "−",
        _ => "+",
    };
    format!("{sign}{}", size.trim_end_matches('%'))
}

/// `+29 pts (+25 to +33)`.
pub(crate) fn difference(unit: Unit, difference: f64, interval: Interval) -> String {
    let [difference, low, high] = [difference, interval.low, interval.high].map(|value| signed(unit, value));
    format!("{difference}{} ({low} to {high})", if unit == Unit::Share { " pts" } else { "" })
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
