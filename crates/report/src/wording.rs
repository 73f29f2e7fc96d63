//! Numbers and phrases that the terminal and the page share.

use std::ops::Range;

use noteshift_core::{ChangePoint, Comparison, Finding, Interval, Side, Tally, Trend, Unit, Verdict, Window};

use crate::plain;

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
        (tally.groups.unwrap_or(0), format!("{}{}", count(tally.groups.unwrap_or(0), "group"), tally.grouped_by)),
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

pub(crate) fn trend_headline(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Shifted => "The notes changed over time",
        Verdict::TooFewNotes => headline(verdict),
        _ => "No change found",
    }
}

/// A period's name, safe to show.
pub(crate) fn period(trend: &Trend, place: usize) -> String {
    trend.periods.get(place).map_or_else(String::new, |period| plain::head(&plain::line(&period.name), 24))
}

/// `1997–1999`, `2019-01 to 2019-06`, or the one period.
pub(crate) fn run(trend: &Trend, places: Range<usize>) -> String {
    let (first, last) = (period(trend, places.start), period(trend, places.end.saturating_sub(1)));
    match places.len() {
        ..=1 => first,
        _ if first.contains(['-', ' ']) => format!("{first} to {last}"),
        _ => format!("{first}–{last}"),
    }
}

pub(crate) fn compared(trend: &Trend, window: Window) -> String {
    format!("{} against {}", run(trend, window.periods(Side::A)), run(trend, window.periods(Side::B)))
}

/// `1999 → 2000`, or `about 2000`.
pub(crate) fn when(trend: &Trend, change: &ChangePoint) -> String {
    let [before, after] = [1, 0].map(|back| period(trend, change.window.boundary.saturating_sub(back)));
    if change.pinpointed { format!("{before} → {after}") } else { format!("about {after}") }
}

/// The change with the largest separation, if there are several.
pub(crate) fn largest(trend: &Trend) -> Option<&ChangePoint> {
    let sized = trend.changes.iter().filter_map(|change| Some((change.separation?, change)));
    sized.max_by(|x, y| x.0.total_cmp(&y.0)).map(|(_, change)| change).filter(|_| trend.changes.len() > 1)
}

pub(crate) fn from_to(finding: &Finding) -> String {
    format!("{} → {}", finding.unit.format(finding.value_a), finding.unit.format(finding.value_b))
}

/// Which notes a trend rests on.
pub(crate) fn coverage(trend: &Trend) -> String {
    let Trend { periods, settings, .. } = trend;
    let noun = if settings.by == "label" { "period" } else { &settings.by };
    let mut sentences = vec![format!("{}, {}.", count(periods.len(), noun), run(trend, 0..periods.len()))];
    if periods.iter().any(|period| period.notes > settings.per_period) {
        let read = count(periods.iter().map(|period| period.sampled).sum(), "note");
        sentences.push(format!("Read {read}, drawn at random, at most {} a {noun}.", whole(settings.per_period)));
    }
    sentences.extend(settings.date_order.as_ref().map(|order| format!("Dates were read {order}.")));
    sentences.extend((trend.undated > 0).then(|| format!("Left out {} with no date.", count(trend.undated, "note"))));
    sentences.join(" ")
}

/// What the words in a list of changes mean.
pub(crate) fn about_changes(trend: &Trend) -> String {
    let terms = [
        (
            trend.changes.iter().any(|change| change.separation.is_some()),
            "Separation is how well the findings tell later notes from earlier ones: 0.5 is chance, and 1 is perfect.",
        ),
        (
            trend.changes.iter().any(|change| !change.pinpointed),
            "“About” marks a gradual or slight change, which lies somewhere in the periods compared.",
        ),
    ];
    terms.into_iter().filter_map(|(is_used, sentence)| is_used.then_some(sentence)).collect::<Vec<_>>().join(" ")
}
