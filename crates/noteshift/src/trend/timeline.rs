//! How notes are put into periods.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use noteshift_core::Error;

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

    /// The most notes to read from one period, drawn with the pipeline's seed. The default is 500.
    pub fn with_per_period(mut self, most: NonZeroUsize) -> Self {
        self.per_period = most;
        self
    }
}

/// The length of a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Step {
    /// `2019-03-14`.
    Day,
    /// `2019-W11`, an ISO week, from Monday.
    Week,
    /// `2019-03`.
    Month,
    /// `2019-Q1`.
    Quarter,
    /// `2019`.
    Year,
    /// The values are not dates. Each is a period, and they sort as people would: `wave 2` before `wave 10`, and
    /// `May` before `June`.
    Label,
}

impl Step {
    /// Shortest first.
    pub(super) const OF_CALENDAR: [Self; 5] = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Quarter => "quarter",
            Self::Year => "year",
            Self::Label => "label",
        })
    }
}

impl FromStr for Step {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::OF_CALENDAR.into_iter().chain([Self::Label]).find(|step| step.to_string() == name);
        found.ok_or_else(|| Error::setting("step", "must be year, quarter, month, week, day or label"))
    }
}

/// Which comes first in a date such as `03/04/2019`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// 3 April.
    DayFirst,
    /// 4 March.
    MonthFirst,
}

impl fmt::Display for DateOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::DayFirst => "day first",
            Self::MonthFirst => "month first",
        })
    }
}
