//! Flags that say how to read dates.

use noteshift::trend::DateOrder;

/// Which of a date's first two numbers is the day.
#[derive(clap::Args)]
#[group(multiple = false)]
pub(crate) struct DateOrderFlags {
    /// Read 03/04/2019 as 3 April
    #[arg(long)]
    day_first: bool,
    /// Read 03/04/2019 as 4 March
    #[arg(long)]
    month_first: bool,
}

impl DateOrderFlags {
    /// The order, if one was given.
    pub(crate) fn order(&self) -> Option<DateOrder> {
        self.day_first.then_some(DateOrder::DayFirst).or(self.month_first.then_some(DateOrder::MonthFirst))
    }
}
