//! Phrases about periods and changes.

use std::ops::Range;

use noteshift_core::{ChangePoint, Side, Trend, Verdict, Window};

use super::{count, headline, whole};
use crate::plain;

/// What a trend's size compares.
pub(crate) const BEFORE_AND_AFTER: &str = "the periods before and after a change";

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

/// The change whose size is the trend's, if there are several.
pub(crate) fn largest(trend: &Trend) -> Option<&ChangePoint> {
    let mut largest = trend.changes.iter().filter(|change| change.size == trend.size);
    largest.next().filter(|_| trend.changes.len() > 1 && largest.next().is_none())
}

/// The size in a trend's headline.
pub(crate) fn trend_size(trend: &Trend) -> Option<String> {
    let size = super::size_in_headline(trend.verdict, trend.size)?;
    Some(match trend.changes.len() {
        ..=1 => size,
        changes => format!("{size} at the largest of {changes} changes"),
    })
}

/// Which notes a trend rests on.
pub(crate) fn coverage(trend: &Trend) -> String {
    let Trend { periods, settings, .. } = trend;
    let noun = if settings.by == "label" { "period" } else { &settings.by };
    let mut sentences = vec![format!("{}, {}.", count(periods.len(), noun), run(trend, 0..periods.len()))];
    if periods.iter().any(|period| period.notes + period.skipped > settings.per_period) {
        let read = count(periods.iter().map(|period| period.sampled).sum(), "note");
        sentences.push(format!("Read {read}, drawn at random, at most {} a {noun}.", whole(settings.per_period)));
    }
    sentences.extend(settings.date_order.as_ref().map(|order| format!("Dates were read {order}.")));
    sentences.extend((trend.undated > 0).then(|| format!("Left out {} with no date.", count(trend.undated, "note"))));
    sentences.join(" ")
}

/// What the words in a list of changes mean.
pub(crate) fn about_changes(trend: &Trend) -> &'static str {
    match trend.changes.iter().all(|change| change.pinpointed) {
        true => "",
        false => "“About” marks a gradual or slight change, which lies somewhere in the periods compared.",
    }
}
