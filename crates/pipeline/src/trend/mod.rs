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
mod follow;
mod labels;
mod outliers;
mod rows;
mod sample;
mod scout;
mod timeline;

use noteshift_core::{Corpus, Error, Result, Trend};
pub use noteshift_text::date::{DateOrder, Step};

pub use self::calendar::Calendar;
use self::calendar::MOST_PERIODS;
pub use self::demo::demo;
pub use self::error::DateError;
use self::follow::Follower;
use self::rows::Rows;
pub use self::timeline::Timeline;
use crate::{Pipeline, strata_of};

impl Pipeline {
    /// Tells when the notes changed, and which findings rose or fell. The selector and the explainer take no part.
    ///
    /// Blank notes and exact copies count for the feed, and not for what the notes say. Notes with no date, or a stand-in
    /// or mistyped one, are left out and counted. Dates that cannot be used give a
    /// [`DateError`], which [`Error::downcast_ref`](noteshift_core::Error::downcast_ref) recovers.
    pub fn trend(&self, corpus: &Corpus, timeline: &Timeline) -> Result<Trend> {
        let calendar = Calendar::of(corpus, timeline).map_err(Error::stage)?;
        let (step, count) = (calendar.step, calendar.names.len());
        if !(2..=MOST_PERIODS).contains(&count) {
            let attribute = timeline.attribute.clone();
            return Err(Error::stage(DateError::Periods { attribute, step, count, most: MOST_PERIODS }));
        }
        self.check_columns(corpus.notes().iter())?;
        let corpus = &*noteshift_text::tie_copies(&[corpus]).remove(0);
        let warnings = [corpus.warnings(), &calendar.warnings].concat();
        warnings.iter().for_each(|warning| self.progress().warn(warning));

        let columns = Some(self.adjusted_for()).filter(|columns| !columns.is_empty());
        let strata = columns.map(|columns| strata_of(&Vec::from_iter(corpus.notes()), columns)).transpose()?;
        let follower = Follower { pipeline: self, timeline, rows: Rows::of(corpus), strata };
        let mut trend = follower.whole(&calendar)?;
        trend.warnings.splice(..0, warnings);
        trend.segments = follower.segments(&calendar)?;
        Ok(trend)
    }
}
