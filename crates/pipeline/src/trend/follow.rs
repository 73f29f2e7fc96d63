//! The steps of a trend, for all the notes or for a segment: draw → scout → test → date.

use std::collections::{BTreeMap, BTreeSet};

use noteshift_core::{Result, SegmentTrend, Size, Strata, Tally, Trend, TrendSettings, Unit, Verdict};

use super::confirm::{self, Trial};
use super::dating::{self, Record};
use super::flaws::Batches;
use super::rows::{Aspect, Rows};
use super::sample::Sample;
use super::{Calendar, Timeline, scout};
use crate::Pipeline;

/// The census's share of the significance level. Its tests lose little by a small one.
const SHARE_OF_CENSUS: f64 = 0.1;
/// A comparison gets a warning if more than one note in this many has no like.
const UNMATCHED_ONE_IN: usize = 20;
/// A segment with fewer rows is not tested, and so costs the others nothing.
const FEWEST_ROWS_OF_A_SEGMENT: usize = 30;

pub(super) struct Follower<'a> {
    pub(super) pipeline: &'a Pipeline,
    pub(super) timeline: &'a Timeline,
    pub(super) rows: Rows<'a>,
    pub(super) strata: Option<Strata>,
}

impl Follower<'_> {
    pub(super) fn whole(&self, calendar: &Calendar) -> Result<Trend> {
        let mut trend = self.blank(calendar, Tally::of(self.rows.corpus));
        trend.undated = calendar.undated;
        self.follow(trend, calendar, 1.0)
    }

    /// A trend for each segment, the largest first.
    pub(super) fn segments(&self, calendar: &Calendar) -> Result<Vec<SegmentTrend>> {
        let (corpus, mut rows) = (self.rows.corpus, BTreeMap::<&str, Vec<(usize, usize)>>::new());
        for &(row, period) in &calendar.rows {
            if let Some(name) = self.pipeline.segment_of(&corpus.notes()[row]) {
                rows.entry(name).or_default().push((row, period));
            }
        }
        let mut segments = Vec::from_iter(rows.into_iter().map(|(name, rows)| (name, part(calendar, &rows))));
        segments.sort_by_key(|(_, own)| std::cmp::Reverse(own.rows.len()));
        let is_tested = |own: &Calendar| {
            let with_text = own.rows.iter().filter(|&&(row, _)| !corpus.notes()[row].is_blank());
            own.names.len() > 1 && with_text.count() >= FEWEST_ROWS_OF_A_SEGMENT
        };
        let share = (segments.iter().filter(|(_, own)| is_tested(own)).count() as f64).recip();
        let segment = |(name, own): &(&str, Calendar)| {
            let mut tally = Tally::of_notes(own.rows.iter().map(|&(row, _)| &corpus.notes()[row]));
            tally.grouped_by = corpus.grouped_by().clone();
            let mut trend = self.blank(own, tally);
            trend.warnings.extend((own.names.len() == 1).then(|| "it has notes in one period only".to_owned()));
            Ok(SegmentTrend::new(*name, if is_tested(own) { self.follow(trend, own, share)? } else { trend }))
        };
        segments.iter().map(segment).collect()
    }

    /// Fills in a trend, at a share of the significance level.
    fn follow(&self, mut trend: Trend, calendar: &Calendar, share: f64) -> Result<Trend> {
        let (pipeline, settings) = (self.pipeline, self.pipeline.settings());
        let sample = Sample::draw(pipeline, &self.rows, calendar, self.timeline.per_period.get())?;
        let record = Record::of(&self.rows, calendar, self.strata.as_ref(), share * SHARE_OF_CENSUS, settings.seed);
        let copies = record.rows.iter().filter(|row| !row.note.is_blank() && row.unit(Aspect::Text).is_none());
        (trend.tally.duplicates, trend.tally.truncated) = (copies.count(), sample.truncated());
        trend.periods.clone_from(&sample.periods);

        let share = share * (1.0 - SHARE_OF_CENSUS);
        let scouted = scout::scout(pipeline, &sample, share)?;
        let mut trials = confirm::try_boundaries(pipeline, &sample, &scouted.boundaries, share)?;
        for Trial { change, unmatched: [unmatched, notes], .. } in &trials {
            if *unmatched > notes / UNMATCHED_ONE_IN {
                let period = &calendar.names[change.window.boundary];
                let warning = format!(
                    "{unmatched} of the {notes} notes that were compared at {period} have no like on the other side, and were left out"
                );
                pipeline.progress().warn(&warning);
                trend.warnings.push(warning);
            }
        }
        let others = [Batches::of(&sample.rows, sample.periods.len()).flaws(), scouted.movers].concat();
        let dated = dating::date(pipeline, &record, &mut trials, others)?;
        (trend.tested, trend.has_more_changes) = (trials.len(), scouted.has_more);
        (trend.findings, trend.unlisted) = (dated.series, dated.unlisted);

        trend.p_value = trials.iter().map(|trial| trial.change.p_value).fold(dated.p_value, f64::min);
        trend.verdict = match trials.iter().any(|trial| trial.verdict != Verdict::TooFewNotes) {
            _ if trend.p_value <= settings.alpha => Verdict::Shifted,
            true => Verdict::NoShiftFound,
            false => Verdict::TooFewNotes,
        };
        trend.size = size(&trend, &trials);
        let confirmed = trials.into_iter().filter(|trial| trial.verdict == Verdict::Shifted);
        trend.changes = confirmed.map(|trial| trial.change).collect();
        Ok(trend)
    }

    fn blank(&self, calendar: &Calendar, tally: Tally) -> Trend {
        let own = self.pipeline.settings();
        let mut settings = TrendSettings::new(own.seed, own.alpha, own.encoder.clone());
        settings.detector.clone_from(&own.detector);
        settings.finders.clone_from(&own.finders);
        settings.date.clone_from(&self.timeline.attribute);
        settings.date_order = calendar.order.map(|order| order.to_string());
        settings.by = calendar.step.to_string();
        settings.per_period = self.timeline.per_period.get();
        settings.adjust = self.pipeline.adjusted_for().to_vec();
        settings.segment = self.pipeline.segmented_by().map(str::to_owned);
        let mut trend = Trend::new(settings);
        trend.tally = tally;
        trend
    }
}

/// The calendar of some of its rows, with only the periods that they are in.
fn part(calendar: &Calendar, rows: &[(usize, usize)]) -> Calendar {
    let periods = Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|&(_, period)| period)));
    Calendar {
        names: periods.iter().map(|&period| calendar.names[period].clone()).collect(),
        rows: rows.iter().map(|&(row, period)| (row, periods.partition_point(|&other| other < period))).collect(),
        undated: 0,
        warnings: Vec::new(),
        ..*calendar
    }
}

/// The size of the largest change or closest call, or else of the largest finding that no change showed.
fn size(trend: &Trend, trials: &[Trial]) -> Size {
    let largest = |sizes: &mut dyn Iterator<Item = Size>| sizes.max_by(|x, y| x.value.total_cmp(&y.value));
    let of_trials = trials.iter().filter(|trial| trial.verdict == trend.verdict).map(|trial| trial.change.size);
    let shares =
        trend.findings.iter().map(|series| &series.finding).filter(|own| own.confirmed && own.unit == Unit::Share);
    let mut of_findings = shares.map(|own| {
        let (low, high) = (own.interval.low.abs(), own.interval.high.abs());
        Size::new((own.value_b - own.value_a).abs(), low.min(high), low.max(high))
    });
    let measured = largest(&mut of_trials.filter(|&size| size != Size::UNKNOWN));
    measured.or_else(|| largest(&mut of_findings)).unwrap_or(Size::UNKNOWN)
}
