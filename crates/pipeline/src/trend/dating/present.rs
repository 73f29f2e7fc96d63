//! A dated finding's figures, evidence and series.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use noteshift_core::{
    Evidence, Feed, Figures, Finding, FindingKind, Interval, Note, Novelty, Onset, PeriodValue, Property, Series, Side,
    Strata, Support, Texts, Unadjusted, Unit, Window,
};
use noteshift_math::{Design, difference_interval, mean_interval};

use super::entrant::Entrant;
use super::list::Cause;
use super::record::{Readings, Record, aspect};

const FEWEST_UNITS_FOR_A_MEAN: usize = 5;
const MOST_RELATED: usize = 4;
const MOST_EVIDENCE: usize = 5;

/// The words of a theme.
pub(super) fn parts(property: &dyn Property) -> Vec<Arc<dyn Property>> {
    let rule = property.rule().filter(|_| property.kind() == FindingKind::Theme);
    let rules = rule.iter().filter_map(|rule| rule.json()["rules"].as_array()).flatten();
    rules.filter_map(|rule| noteshift_find::load_rule(rule).ok()).collect()
}

/// A cause, with its figures before and after its own onset.
pub(super) fn dated(record: &Record<'_>, cause: &Cause<'_>) -> Option<Series> {
    let Entrant { readings, course, parts, origin, p_value, .. } = cause.entrant;
    let (property, window) = (&readings.property, course.window);
    let (Figures { kind, label, unit, value_a, value_b, support, .. }, interval) =
        measure(record, readings, window, record.strata)?;
    let mut finding = Finding::new(kind, label, unit, value_a, value_b);
    (finding.about, finding.confirmed, finding.p_value) = (cause.entrant.about(), true, *p_value);
    (finding.interval, finding.support, finding.rule) = (interval, support, property.rule());
    if record.strata.is_some() {
        let (plain, _) = measure(record, readings, window, None)?;
        let is_reversed = (plain.value_a - plain.value_b) * (value_a - value_b) < 0.0;
        finding.unadjusted = Some(Unadjusted::new([plain.value_a, plain.value_b], is_reversed));
    }
    finding.novelty = Novelty::of(value_a, value_b).filter(|_| unit == Unit::Share && course.season.is_none());
    (finding.definition, finding.quotes_notes) = match origin {
        Some(origin) => (origin.finding.definition.clone(), origin.finding.quotes_notes),
        None => (property.definition(), true),
    };

    let figures = |readings: &Readings| Some(measure(record, readings, window, record.strata)?.0);
    finding.parts = parts.iter().filter_map(figures).collect();
    let mut named: HashSet<String> =
        parts.iter().chain([readings]).map(|own| own.property.label().to_string()).collect();
    let echoes = cause.echoes.iter().filter(|echo| echo.course.coincides(course)).map(|echo| &echo.readings);
    let echoes = echoes
        .filter(|echo| echo.property.kind() != FindingKind::Theme && named.insert(echo.property.label().to_string()));
    let has_doubled_or_halved =
        |own: &Figures| own.unit == Unit::Share && own.value_a.max(own.value_b) >= 2.0 * own.value_a.min(own.value_b);
    finding.related = echoes.filter_map(figures).filter(has_doubled_or_halved).take(MOST_RELATED).collect();
    finding.merged = finding.related.iter().map(|related| related.label.clone()).collect();
    finding.evidence = evidence(record, readings, &finding, window);

    let mut series = Series::new(finding, window, by_period(record, readings));
    series.onset = Onset::new(&record.names[window.boundary], course.onset.clone());
    (series.pattern, series.season) = (course.pattern, course.season.as_ref().map(|season| season.name.clone()));
    Some(series)
}

/// A lead keeps the comparison that gave it, since it may have no onset at all.
pub(super) fn lead(record: &Record<'_>, lead: &Entrant) -> Option<Series> {
    let origin = lead.origin.as_ref()?;
    let mut series = Series::new(origin.finding.clone(), origin.window, by_period(record, &lead.readings));
    series.onset = Onset::new(&record.names[origin.window.boundary], origin.window.start + 1..=origin.window.end - 1);
    Some(series)
}

/// The rows of some periods that have a value, each with it.
fn valued(record: &Record<'_>, values: &[f32], periods: Range<usize>) -> Vec<(usize, f64)> {
    record.within(periods).filter(|&row| !values[row].is_nan()).map(|row| (row, f64::from(values[row]))).collect()
}

fn measure(
    record: &Record<'_>,
    readings: &Readings,
    window: Window,
    strata: Option<&Strata>,
) -> Option<(Figures, Interval)> {
    let values = record.values(readings);
    let sides = [Side::A, Side::B].map(|side| valued(record, &values, window.periods(side)));
    let [a, b] =
        sides.each_ref().map(|side| Vec::<&Note>::from_iter(side.iter().map(|&(row, _)| record.rows[row].note)));
    let design = Design::of_feed(&Feed::new(&a, &b, Vec::new()), strata);
    let values: Vec<_> = sides.iter().flatten().map(|&(_, value)| Some(value)).collect();
    let (means, interval) = difference_interval(&design, &values, readings.unit)?;

    let mut figures = Figures::new(readings.property.kind(), readings.property.label(), readings.unit, means);
    figures.support = sides.map(|side| support(record, readings.unit, &side));
    Some((figures, interval))
}

fn support(record: &Record<'_>, unit: Unit, values: &[(usize, f64)]) -> Support {
    Support::of(unit, values.iter().map(|&(row, value)| (record.rows[row].note, value)))
}

fn by_period(record: &Record<'_>, readings: &Readings) -> Vec<Option<PeriodValue>> {
    let (values, aspect) = (record.values(readings), aspect(&readings.property));
    let estimate = |period: usize| {
        let values = valued(record, &values, period..period + 1);
        let by_unit: Vec<_> =
            values.iter().filter_map(|&(row, value)| Some((record.rows[row].unit(aspect)?, value))).collect();
        let units: HashSet<usize> = by_unit.iter().map(|&(unit, _)| unit).collect();
        if readings.unit != Unit::Share && units.len() < FEWEST_UNITS_FOR_A_MEAN {
            return None;
        }
        let (mean, interval) = mean_interval(&by_unit, readings.unit)?;
        let mut estimate = PeriodValue::new(mean, interval, values.len());
        estimate.support = support(record, readings.unit, &values);
        Some(estimate)
    };
    (0..record.names.len()).map(estimate).collect()
}

/// Spans of different units on the side that has more, from nearest the onset.
fn evidence(record: &Record<'_>, readings: &Readings, finding: &Finding, window: Window) -> Vec<Evidence> {
    let (side, aspect) = (finding.more_in, aspect(&readings.property));
    let typical = if finding.unit == Unit::Share { 1.0 } else { finding.value_a.max(finding.value_b) };
    let mut rows = valued(record, &record.values(readings), window.periods(side));
    if side == Side::A {
        rows.reverse();
    }
    let mut used = HashSet::new();
    let rows = rows.into_iter().filter(|&(_, value)| value >= typical).map(|(row, _)| &record.rows[row]);
    let quote = |note: &Note| {
        let spans = readings.property.read(&Texts::of_notes([note]), 0).spans;
        Evidence::new(side, note, *spans.first()?)
    };
    rows.filter(|row| used.insert(row.unit(aspect))).take(MOST_EVIDENCE).filter_map(|row| quote(row.note)).collect()
}
