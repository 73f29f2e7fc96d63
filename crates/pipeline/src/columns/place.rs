//! Where each finding changed: in some segments, in all, or only in their mix.

use std::sync::Arc;

use noteshift_core::ndarray::Array1;
use noteshift_core::{
    Figures, Finding, Interval, Placement, Pool, Property, Quote, Scope, Segment, SegmentValues, Side, Verdict,
};
use noteshift_find::{Findings, Gauge};

use super::adjust::is_explained;
use crate::Pipeline;

/// The most rows for findings that the whole does not have.
const MOST_ADDED_ROWS: usize = 12;
/// Two findings that correlate this much are one cause under two labels.
const SAME_CAUSE: f32 = 0.7;
/// A change runs through the segments if those that do not show it alone together have this share of it.
const SHARED: f64 = 0.25;
/// It is confined to some if the others surely have less than this share.
const CONFINED: f64 = 0.5;

type Found<'a> = (&'a Finding, &'a Arc<dyn Property>);

pub(super) struct Grid<'a> {
    pub(super) pipeline: &'a Pipeline,
    /// All the notes, with strata that cross no segment.
    pub(super) pool: &'a Pool<'a>,
    pub(super) segments: &'a [Segment],
    /// The findings of that pool, if it shifted.
    pub(super) within: Option<&'a Findings>,
}

impl Grid<'_> {
    /// A row for each confirmed finding of the whole. Then the segments take turns to add theirs, and the search within
    /// all of them adds its own.
    pub(super) fn place(&self, whole: &Findings, of_segments: &[Findings]) -> Vec<Placement> {
        let own = of_segments.iter().chain(self.within);
        let mut added: Vec<(usize, Found<'_>)> = own.flat_map(|findings| confirmed(findings).enumerate()).collect();
        added.sort_by_key(|&(turn, _)| turn);
        let of_whole = confirmed(whole).count();

        let cause = |(finding, property): Found<'_>| Cause::of(finding, &Gauge::new(self.pool, property));
        let within = Vec::from_iter(self.within.into_iter().flat_map(confirmed).map(cause));

        let mut rows: Vec<(Placement, Cause)> = Vec::new();
        for (finding, property) in confirmed(whole).chain(added.into_iter().map(|(_, found)| found)) {
            if rows.len() == of_whole + MOST_ADDED_ROWS {
                break;
            }
            let gauge = Gauge::new(self.pool, property);
            let (cause, is_of_whole) = (Cause::of(finding, &gauge), rows.len() < of_whole);
            if is_of_whole || !rows.iter().any(|(_, other)| other.is(&cause)) {
                let is_found_within = within.iter().any(|other| other.is(&cause));
                rows.push((self.row(finding, &gauge, is_of_whole, is_found_within), cause));
            }
        }
        rows.into_iter().map(|(row, _)| row).collect()
    }

    fn row(&self, finding: &Finding, gauge: &Gauge<'_>, is_of_whole: bool, is_found_within: bool) -> Placement {
        let place = |name: &str| self.segments.iter().position(|segment| *segment.name == *name);
        let places = Vec::from_iter(gauge.notes().iter().map(|note| place(self.pipeline.segment_of(note)?)));
        let is_tested = |segment: &&Segment| segment.verdict != Verdict::TooFewNotes;
        let critical = critical_z(self.pipeline.settings.alpha / self.segments.iter().filter(is_tested).count() as f64);
        let cell = |(place, segment): (usize, &Segment)| {
            let (figures, interval) = is_tested(&segment).then(|| gauge.among(|row| places[row] == Some(place)))??;
            let is_confirmed = segment.findings.iter().any(|own| own.confirmed && own.label == finding.label);
            let is_sure =
                (segment.verdict == Verdict::Shifted || self.within.is_some()) && z(&figures, interval) >= critical;
            Some(SegmentValues::new(&figures, interval, is_confirmed || is_sure))
        };
        let cells = Vec::from_iter(self.segments.iter().enumerate().map(cell));

        // Changes are counted in the finding's own direction.
        let sign = if finding.more_in == Side::A { 1.0 } else { -1.0 };
        let change = |(figures, interval): (Figures, Interval)| {
            let (low, high) = (sign * interval.low, sign * interval.high);
            (sign * (figures.value_a - figures.value_b), low.min(high), low.max(high))
        };
        let has_changed = |row: usize| places[row].and_then(|place| cells[place]).is_some_and(|cell| cell.changed);
        let changed = || cells.iter().flatten().filter(|cell| cell.changed);
        let others = gauge.among(|row| !has_changed(row));
        let follows_mix =
            is_of_whole && others.as_ref().is_some_and(|(left, range)| is_explained(finding, left, *range));
        // A finding was picked for its change, so one interval that leaves out 0 does not vouch for it.
        let is_vouched = is_found_within || changed().count() > 1;
        let scope = match (gauge.among(has_changed).map(change), others.map(change)) {
            _ if changed().any(|cell| sign * (cell.value_a - cell.value_b) < 0.0) => Scope::SomeSegments,
            (None, _) if follows_mix => Scope::Mix,
            (None, Some((_, low, _))) if is_vouched && low > 0.0 => Scope::AllSegments,
            (Some((there, ..)), Some((rest, low, _))) if is_vouched && low > 0.0 && rest >= SHARED * there => {
                Scope::AllSegments
            }
            (Some((there, ..)), Some((.., high))) if high < CONFINED * there => Scope::SomeSegments,
            (Some(_), _) if changed().count() == cells.iter().flatten().count().max(2) => Scope::AllSegments,
            _ => Scope::Unclear,
        };
        Placement::new(finding.clone(), scope, cells)
    }
}

fn confirmed(findings: &Findings) -> impl Iterator<Item = Found<'_>> {
    findings.list().iter().zip(findings.properties()).filter(|(finding, _)| finding.confirmed)
}

/// What tells whether two findings are one: the label, and the strengths centred and scaled to length 1.
struct Cause(Quote, Array1<f32>);

impl Cause {
    fn of(finding: &Finding, gauge: &Gauge<'_>) -> Self {
        let mut strengths: Array1<f32> = gauge.strengths().collect();
        strengths -= strengths.mean().unwrap_or(0.0);
        let length = strengths.dot(&strengths).sqrt();
        Self(finding.label.clone(), strengths / length.max(f32::MIN_POSITIVE))
    }

    fn is(&self, other: &Self) -> bool {
        self.0 == other.0 || (self.1.len() == other.1.len() && self.1.dot(&other.1) >= SAME_CAUSE)
    }
}

/// How many standard errors a difference lies from 0, going by that end of its 95% interval.
fn z(figures: &Figures, interval: Interval) -> f64 {
    let difference = figures.value_a - figures.value_b;
    1.96 * difference / (difference - if difference > 0.0 { interval.low } else { interval.high })
}

/// The |z| that a normal passes with this chance, by the series for its tail. It is within 2% from 0.05 down.
fn critical_z(level: f64) -> f64 {
    let twice_log = -2.0 * level.ln();
    (twice_log - (twice_log * std::f64::consts::FRAC_PI_2).ln()).sqrt()
}
