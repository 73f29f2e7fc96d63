//! Phrases about periods and changes.

use std::ops::Range;

use noteshift_core::{ChangePoint, Pattern, PeriodValue, SegmentTrend, Series, Side, Trend, Unit, Verdict, Window};

use super::{count, from_to, headline, title, whole};
use crate::{Cell, Table, plain};

/// What a trend's size compares.
pub(crate) const BEFORE_AND_AFTER: &str = "the periods before and after a change";

pub(crate) fn trend_headline(trend: &Trend) -> &'static str {
    let (verdict, mut confirmed) =
        (trend.verdict, trend.findings.iter().filter(|own| own.finding.confirmed).peekable());
    let is_seasonal = trend.unlisted == 0
        && confirmed.peek().is_some()
        && confirmed.all(|series| series.pattern == Pattern::Seasonal)
        && trend.changes.iter().all(|change| change.is_seasonal);
    match verdict {
        Verdict::Shifted if is_seasonal => "No lasting change found: a pattern repeats each year",
        Verdict::Shifted => "The notes changed over time",
        _ if trend.segments.iter().any(|own| own.trend.verdict == Verdict::Shifted) => {
            "Some segments changed, though no change was found in the whole"
        }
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
    let when = if change.pinpointed { format!("{before} → {after}") } else { format!("about {after}") };
    if change.is_seasonal { when + " (seasonal)" } else { when }
}

/// `rose 2003-02`, `rose gradually` or `seasonal`.
pub(crate) fn onset(trend: &Trend, series: &Series) -> String {
    match series.pattern {
        Pattern::Seasonal => "seasonal".to_owned(),
        Pattern::Gradual => format!("{} gradually", series.direction),
        _ => format!("{} {}", series.direction, period(trend, series.window.boundary)),
    }
}

/// Whether a finding lasted, and how sure its onset is.
pub(crate) fn course(trend: &Trend, series: &Series) -> String {
    let Series { window, onset, .. } = series;
    let exceptions = exceptions(trend, series);
    let shape = match series.pattern {
        Pattern::Seasonal => None,
        Pattern::Gradual => Some("A slope with no one onset.".to_owned()),
        Pattern::Passing => Some(format!("Passing: mostly back by {}.", period(trend, window.end))),
        _ if window.boundary + 1 == trend.periods.len() && window.boundary > 1 => {
            Some("Too recent to tell if it lasts.".to_owned())
        }
        _ if exceptions.is_some() => Some("A step.".to_owned()),
        _ => Some("A lasting step.".to_owned()),
    };
    let season = series.season.as_ref().map(|season| format!("Repeats each year: high in {season}."));
    let when = match series.pattern {
        Pattern::Seasonal | Pattern::Gradual => format!("Figures: {}.", compared(trend, *window)),
        // Periods with no notes may lie between the two.
        _ => format!(
            "It began after {}, and by {} (95% interval).",
            period(trend, onset.earliest.saturating_sub(1)),
            period(trend, onset.latest)
        ),
    };
    [shape, exceptions, season, Some(when)].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The periods that belie a step or a spike: those that are surely nearer the level that they should not have.
fn exceptions(trend: &Trend, series: &Series) -> Option<String> {
    let (Series { finding, window, .. }, is_step) = (series, series.pattern == Pattern::Step);
    let periods = match series.pattern {
        _ if series.season.is_some() || finding.unadjusted.is_some() => return None,
        Pattern::Step => Vec::from_iter(window.boundary..window.end),
        Pattern::Passing => (0..window.boundary).chain(window.end..series.values.len()).collect(),
        _ => return None,
    };
    let (own, other) = if is_step { (finding.value_b, finding.value_a) } else { (finding.value_a, finding.value_b) };
    let way = |value: f64| (value - own) / (other - own);
    let is_other =
        |own: PeriodValue| way(own.value) > 2.0 / 3.0 && way(own.interval.low).min(way(own.interval.high)) > 1.0 / 3.0;
    let belies = |&period: &usize| series.values.get(period).copied().flatten().is_some_and(is_other);
    let periods = Vec::from_iter(periods.into_iter().filter(belies));
    let more =
        if periods.len() > 1 { format!(", and in {}", count(periods.len() - 1, "more period")) } else { String::new() };
    let first = period(trend, *periods.first()?);
    Some(format!("{} in {first}{more}.", if is_step { "Back near its old level" } else { "The same" }))
}

/// What did not fit in the list of findings.
pub(crate) fn unlisted(trend: &Trend) -> Option<String> {
    (trend.unlisted > 0).then(|| {
        format!("Not listed: at least {}, confirmed; --findings N shows more.", count(trend.unlisted, "more finding"))
    })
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
        sentences.push(format!("Findings are counted in all the notes. Whole periods are compared on {read}, drawn at random, at most {} a {noun}.", whole(settings.per_period)));
    }
    sentences.extend((!settings.adjust.is_empty()).then(|| {
        let columns = plain::line(&settings.adjust.join(" and "));
        format!("Notes are compared only with those alike in {columns}. A finding's figures are adjusted, and its series is not.")
    }));
    sentences.extend(settings.date_order.as_ref().map(|order| format!("Dates were read {order}.")));
    sentences.extend((trend.undated > 0).then(|| format!("Left out {} with no date.", count(trend.undated, "note"))));
    sentences.join(" ")
}

/// What the words in a list of changes mean.
pub(crate) fn about_changes(trend: &Trend) -> String {
    let about = "“About” marks a gradual or slight change, which lies somewhere in the periods compared.";
    let more = format!(
        "More times stand out than the {} largest, which were tested. Findings are dated at any time.",
        trend.tested
    );
    let about = trend.changes.iter().any(|change| !change.pinpointed).then_some(about);
    about.into_iter().chain(trend.has_more_changes.then_some(&*more)).collect::<Vec<_>>().join(" ")
}

/// Each segment's verdict, and its confirmed findings.
pub(crate) fn trend_segments(trend: &Trend) -> Table {
    const MOST_FINDINGS: usize = 5;
    let column = plain::line(trend.settings.segment.as_deref().unwrap_or_default());
    let mut table = Table::new(format!("Within each {column}"), [&*column, "finding", "change", "from → to", "p"]).with_note(format!(
        "The p-values allow for the number of segments. A finding of the whole that no segment has may follow their mix: --adjust {column} tells."
    ));
    for SegmentTrend { name, trend: own, .. } in &trend.segments {
        let name = plain::head(&plain::line(name), 40);
        let p_value = if own.verdict == Verdict::TooFewNotes { Cell::from("") } else { Cell::p_value(own.p_value) };
        let verdict = match (own.verdict, own.warnings.first()) {
            (Verdict::TooFewNotes, Some(reason)) => format!("Cannot tell: {}", plain::line(reason)),
            (Verdict::Shifted, _) => "Changed".to_owned(),
            _ => trend_headline(own).to_owned(),
        };
        table.push([name.into(), verdict.into(), "".into(), "".into(), p_value]);
        let mut confirmed = Vec::from_iter(own.findings.iter().filter(|series| series.finding.confirmed));
        let rise = |series: &Series| {
            (series.finding.value_b - series.finding.value_a).abs() * f64::from(series.finding.unit == Unit::Share)
        };
        confirmed.sort_by(|x, y| rise(y).total_cmp(&rise(x)));
        for series in confirmed.iter().take(MOST_FINDINGS) {
            let figures = series.finding.figures();
            let words = [String::new(), title(&figures), onset(own, series), from_to(&figures)].map(Cell::from);
            table.push(words.into_iter().chain([Cell::p_value(series.finding.p_value)]));
        }
        if confirmed.len() > MOST_FINDINGS {
            table.push(
                ["", &format!("and {} more, in the JSON", confirmed.len() - MOST_FINDINGS), "", "", ""].map(Cell::from),
            );
        }
    }
    table
}
