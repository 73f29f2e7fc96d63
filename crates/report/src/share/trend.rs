//! The part of a trend that may be shared.

use noteshift_core::{ChangePoint, Period, PeriodValue, SegmentTrend, Series, Side, Size, Trend, Window};

use super::{Screen, Withheld};

/// It has no totals, from which the counts of the periods that are shown could be taken away.
pub(crate) fn trend(trend: &Trend) -> (Trend, Withheld) {
    let screen = Screen { knows_patients: trend.tally.knows_patients() };
    let mut shown = Trend::new(trend.settings.clone());
    shown.settings.encoder = super::encoder();
    (shown.verdict, shown.p_value, shown.tested) = (trend.verdict, trend.p_value, trend.tested);
    (shown.has_more_changes, shown.unlisted) = (trend.has_more_changes, trend.unlisted);
    shown.periods = (0..trend.periods.len()).map(|place| screen.period(trend, place)).collect();
    shown.changes = trend.changes.iter().map(|change| screen.change(trend, change)).collect();
    shown.findings = trend.findings.iter().filter_map(|series| screen.series(series)).collect();
    shown.size = match trend.changes.iter().position(|change| change.size == trend.size) {
        Some(largest) => shown.changes[largest].size,
        None => super::size(trend.size, screen.patients(&trend.periods)),
    };
    // A segment's name is a value from the records, so it needs known patients.
    let large = trend.segments.iter().filter(|own| screen.is_enough(own.trend.tally.headcount));
    let segment = |(own, number): (&SegmentTrend, usize)| {
        let name = if screen.knows_patients { own.name.clone() } else { format!("segment {number}") };
        SegmentTrend::new(name, self::trend(&own.trend).0)
    };
    shown.segments = large.zip(1..).map(segment).collect();
    let all = [trend].into_iter().chain(trend.segments.iter().map(|own| &own.trend));
    let findings = all.flat_map(|own| &own.findings).map(|series| &series.finding);
    let mut withheld = screen.withheld(&trend.tally, findings, &trend.warnings);
    withheld.segments = trend.segments.len() - shown.segments.len();
    (shown, withheld)
}

impl Screen {
    /// A period's name is a date of care, or any value at all if it is a label.
    fn period(self, trend: &Trend, place: usize) -> Period {
        let Period { name, notes, sampled, support, .. } = &trend.periods[place];
        let is_common = self.is_enough(support.with) || self.is_enough(support.without);
        let is_named = is_common && (self.knows_patients || trend.settings.by != "label");
        let name = if is_named { name.clone() } else { format!("period {}", place + 1) };
        if self.is_enough(support.with) { Period::new(name, *notes, *sampled) } else { Period::new(name, 0, 0) }
    }

    /// The fewest patients that some periods can have, since they may be the same ones in each.
    fn patients(self, periods: &[Period]) -> usize {
        let of = |period: &Period| self.count(period.support.with).max(self.count(period.support.without));
        periods.iter().map(of).max().unwrap_or(0)
    }

    fn size(self, trend: &Trend, window: Window, size: Size) -> Size {
        let [a, b] = [Side::A, Side::B].map(|side| trend.periods.get(window.periods(side)).unwrap_or_default());
        super::size(size, self.patients(a).min(self.patients(b)))
    }

    fn change(self, trend: &Trend, change: &ChangePoint) -> ChangePoint {
        let mut shown = ChangePoint::new(change.window, change.p_value);
        (shown.pinpointed, shown.size) = (change.pinpointed, self.size(trend, change.window, change.size));
        shown.is_seasonal = change.is_seasonal;
        shown.findings = change.findings.iter().filter_map(|finding| self.finding(finding)).collect();
        shown
    }

    fn series(self, series: &Series) -> Option<Series> {
        let is_shown = |own: &PeriodValue| self.value(series.finding.unit, own.value, own.support).is_finite();
        let values = series.values.iter().map(|value| value.filter(is_shown)).collect();
        let mut shown = Series::new(self.finding(&series.finding)?, series.window, values);
        (shown.onset.earliest, shown.onset.latest) = (series.onset.earliest, series.onset.latest);
        (shown.pattern, shown.season) = (series.pattern, series.season.clone());
        Some(shown)
    }
}
