//! The lengths of periods, and the order of day and month.

use std::fmt;
use std::str::FromStr;

use noteshift_core::Error;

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
    /// All but `Label`, the shortest first.
    pub const OF_CALENDAR: [Self; 5] = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];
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
