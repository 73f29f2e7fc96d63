//! How notes are put into periods.

use std::num::NonZeroUsize;

use noteshift_text::date::{DateOrder, Step};

const DEFAULT_PER_PERIOD: NonZeroUsize = NonZeroUsize::new(500).unwrap();

/// Where the notes' dates are, and how they are cut into periods.
#[derive(Clone, Debug)]
#[must_use]
pub struct Timeline {
    pub(super) attribute: String,
    pub(super) step: Option<Step>,
    pub(super) order: Option<DateOrder>,
    pub(super) per_period: NonZeroUsize,
    pub(super) keeps_outliers: bool,
}

impl Timeline {
    /// The usual name of the column of dates.
    pub const COLUMN: &str = "date";

    /// Takes each note's date from this attribute.
    pub fn new(attribute: impl Into<String>) -> Self {
        Self {
            attribute: attribute.into(),
            step: None,
            order: None,
            per_period: DEFAULT_PER_PERIOD,
            keeps_outliers: false,
        }
    }

    /// The length of a period. The default is the shortest that gives at most 36, with 100 notes each on average.
    pub fn with_step(mut self, step: Step) -> Self {
        self.step = Some(step);
        self
    }

    /// How to read `03/04/2019`. By default the other dates must settle it, as `03/14/2019` does.
    pub fn with_date_order(mut self, order: DateOrder) -> Self {
        self.order = Some(order);
        self
    }

    /// Whether to keep dates that lie far from the rest. By default they are taken for stand-ins or slips.
    pub fn with_outliers(mut self, keeps_outliers: bool) -> Self {
        self.keeps_outliers = keeps_outliers;
        self
    }

    /// The most notes to draw from one period, to compare periods as wholes. The default is 500.
    pub fn with_per_period(mut self, most: NonZeroUsize) -> Self {
        self.per_period = most;
        self
    }
}
