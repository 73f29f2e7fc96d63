//! Follows one set of notes through time: when they changed, and which findings rose or fell.
//!
//! A third of the notes scouts for times of change. The rest, which had no part in that choice, tests each one with the
//! pipeline's own detector and finders. `docs/trend.md` has the details.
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
mod demo;
mod error;
mod flaws;
mod labels;
mod outliers;
mod sample;
mod scout;
mod series;
mod timeline;

use noteshift_core::{Corpus, Result, Size, Trend, TrendSettings, Verdict};
pub use noteshift_text::date::{DateOrder, Step};

pub use self::calendar::Calendar;
use self::calendar::MOST_PERIODS;
pub use self::demo::demo;
pub use self::error::DateError;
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

        let sample = Sample::draw(self, corpus, &calendar, timeline.per_period.get())?;
        (trend.tally, trend.periods) = (sample.tally.clone(), sample.periods.clone());

        let boundaries = scout::boundaries(self, &sample)?;
        let trials = confirm::try_boundaries(self, &sample, &boundaries)?;
        trend.tested = trials.len();
        trend.p_value = trials.iter().map(|trial| trial.change.p_value).fold(1.0, f64::min);
        let any = |verdict: &Verdict| trials.iter().any(|trial| trial.verdict == *verdict);
        trend.verdict = [Verdict::Shifted, Verdict::NoShiftFound].into_iter().find(any).unwrap_or(Verdict::TooFewNotes);
        let sizes = trials.iter().filter(|trial| trial.verdict == trend.verdict).map(|trial| trial.change.size);
        let measured = sizes.filter(|&size| size != Size::UNKNOWN);
        trend.size = measured.max_by(|x, y| x.value.total_cmp(&y.value)).unwrap_or(Size::UNKNOWN);
        trend.findings = series::follow(&sample, &trials, self.progress());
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
