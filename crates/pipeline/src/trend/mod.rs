//! Follows one set of notes through time: when they changed, and which findings rose or fell.
//!
//! A third of the notes scouts for times of change. The rest, which had no part in that choice, tests each one with the
//! pipeline's own detector and finders. Each finding is then dated by itself, from all the notes. `docs/trend.md` has the details.
//!
//! ```
//! use noteshift::Pipeline;
//! use noteshift::trend::{Step, Timeline};
//!
//! // Real notes come from `noteshift::io::Reader::new().with_attribute("date").read("notes.parquet")?`.
//! let notes = noteshift::trend::demo(0)?;
//! let trend = Pipeline::builder().build()?.trend(&notes, &Timeline::new("date").with_step(Step::Year))?;
//! assert_eq!(trend.periods[trend.changes[0].window.boundary].name, "2022");
//! println!("{}", noteshift::report::trend_terminal(&trend));
//! # Ok::<(), noteshift::Error>(())
//! ```

mod calendar;
mod confirm;
mod dating;
mod demo;
mod error;
mod flaws;
mod labels;
mod outliers;
mod rows;
mod sample;
mod scout;
mod timeline;

use noteshift_core::{Corpus, Result, Size, Tally, Trend, TrendSettings, Unit, Verdict};
pub use noteshift_text::date::{DateOrder, Step};

pub use self::calendar::Calendar;
use self::calendar::MOST_PERIODS;
use self::confirm::Trial;
use self::dating::Record;
pub use self::demo::demo;
pub use self::error::DateError;
use self::flaws::Batches;
use self::rows::{Aspect, Rows};
use self::sample::Sample;
pub use self::timeline::Timeline;
use crate::Pipeline;

impl Pipeline {
    /// Tells when the notes changed, and which findings rose or fell. The selector and the explainer take no part.
    ///
    /// Blank notes and exact copies count for the feed, and not for what the notes say. Notes with no date, or a stand-in
    /// or mistyped one, are left out and counted. Dates that cannot be used give a
    /// [`DateError`], which [`Error::downcast_ref`](noteshift_core::Error::downcast_ref) recovers.
    pub fn trend(&self, corpus: &Corpus, timeline: &Timeline) -> Result<Trend> {
        let calendar = Calendar::of(corpus, timeline).map_err(noteshift_core::Error::stage)?;
        let (step, count) = (calendar.step, calendar.names.len());
        if !(2..=MOST_PERIODS).contains(&count) {
            let attribute = timeline.attribute.clone();
            return Err(noteshift_core::Error::stage(DateError::Periods {
                attribute,
                step,
                count,
                most: MOST_PERIODS,
            }));
        }
        let corpus = &*noteshift_text::tie_copies(&[corpus]).remove(0);
        let mut trend = Trend::new(self.trend_settings(timeline, &calendar));
        (trend.undated, trend.warnings) = (calendar.undated, [corpus.warnings(), &calendar.warnings].concat());
        trend.warnings.iter().for_each(|warning| self.progress().warn(warning));

        let (rows, strata) = (Rows::of(corpus), vec![0; corpus.len()]);
        let sample = Sample::draw(self, &rows, &calendar, timeline.per_period.get())?;
        let record = Record::of(&rows, &calendar, &strata, self.settings().seed);
        (trend.tally, trend.periods) = (Tally::of(corpus), sample.periods.clone());
        let copies = record.rows.iter().filter(|row| !row.note.is_blank() && row.unit(Aspect::Text).is_none());
        (trend.tally.duplicates, trend.tally.truncated) = (copies.count(), sample.truncated());

        let scouted = scout::scout(self, &sample)?;
        let mut trials = confirm::try_boundaries(self, &sample, &scouted.boundaries, 1.0 - dating::SHARE_OF_ALPHA)?;
        let others = [Batches::of(&sample.rows, sample.periods.len()).flaws(), scouted.movers].concat();
        let dated = dating::date(self, &record, &mut trials, others)?;
        (trend.tested, trend.has_more_changes) = (trials.len(), scouted.has_more);
        (trend.findings, trend.unlisted) = (dated.series, dated.unlisted);

        trend.p_value = trials.iter().map(|trial| trial.change.p_value).fold(dated.p_value, f64::min);
        trend.verdict = match trials.iter().any(|trial| trial.verdict != Verdict::TooFewNotes) {
            _ if trend.p_value <= self.settings().alpha => Verdict::Shifted,
            true => Verdict::NoShiftFound,
            false => Verdict::TooFewNotes,
        };
        trend.size = size(&trend, &trials);
        let confirmed = trials.into_iter().filter(|trial| trial.verdict == Verdict::Shifted);
        trend.changes = confirmed.map(|trial| trial.change).collect();
        Ok(trend)
    }

    fn trend_settings(&self, timeline: &Timeline, calendar: &Calendar) -> TrendSettings {
        let own = self.settings();
        let mut settings = TrendSettings::new(own.seed, own.alpha, own.encoder.clone());
        settings.detector.clone_from(&own.detector);
        settings.finders.clone_from(&own.finders);
        settings.date.clone_from(&timeline.attribute);
        settings.date_order = calendar.order.map(|order| order.to_string());
        settings.by = calendar.step.to_string();
        settings.per_period = timeline.per_period.get();
        settings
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
