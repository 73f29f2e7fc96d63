//! What comes back at the same time each year.

use std::ops::{Add, Range};

use noteshift_text::date::{DateOrder, Step, Written};

use super::levels::{Levels, Total};
use crate::trend::Calendar;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// The month, from 0, in which each period starts.
pub(super) struct Seasons {
    months: Vec<usize>,
    /// The months in a period, or 1 if it is shorter.
    length: usize,
}

/// The months in which a property is high.
#[derive(Clone)]
pub(super) struct Season {
    pub(super) name: String,
    /// Whether each period is in it.
    pub(super) has: Vec<bool>,
    /// The fit of one level in it, and another out of it.
    pub(super) fit: f64,
}

impl Seasons {
    /// `None` unless the periods are parts of years.
    pub(super) fn of(calendar: &Calendar) -> Option<Self> {
        let month = |name: &String| Some(Written::parse(name)?.read(DateOrder::MonthFirst)?.day.month() as usize - 1);
        let months = calendar.names.iter().map(month).collect::<Option<_>>()?;
        (calendar.step <= Step::Quarter)
            .then_some(Self { months, length: if calendar.step == Step::Quarter { 3 } else { 1 } })
    }

    /// The run of months that fits best, if it is high at least twice, and in most years.
    pub(super) fn best(&self, levels: &Levels) -> Option<Season> {
        let (mut months, all) = ([Total::default(); 12], levels.total(0..levels.periods()));
        for (period, &month) in self.months.iter().enumerate() {
            months[month] = months[month] + levels.total(period..period + 1);
        }
        let total = |run: Range<usize>| run.map(|month| months[month % 12]).fold(Total::default(), Add::add);
        let fit = |run: &Range<usize>| levels.fit(total(run.clone())) + levels.fit(all - total(run.clone()));
        let lengths = || (self.length..12).step_by(self.length);
        let runs = (0..12).step_by(self.length).flat_map(|first| lengths().map(move |length| first..first + length));
        let high = runs.filter(|run| total(run.clone()).mean() > all.mean()).map(|run| (fit(&run), run));
        let (fit, run) = high.max_by(|x, y| x.0.total_cmp(&y.0))?;

        let has = self.months.iter().map(|month| run.contains(month) || run.contains(&(month + 12))).collect();
        let (first, last) = (MONTHS[run.start], MONTHS[(run.end - 1) % 12]);
        let season =
            Season { name: if run.len() == 1 { first.into() } else { format!("{first} to {last}") }, has, fit };

        let (inside, outside) = (total(run.clone()).mean(), (all - total(run)).mean());
        let is_high = |time: &Range<usize>| levels.total(time.clone()).mean() > outside + (inside - outside) / 4.0;
        let times = season.times();
        let high = times.iter().filter(|time| is_high(time)).count();
        (high >= 2 && 3 * high >= 2 * times.len()).then_some(season)
    }
}

impl Season {
    /// The periods of each time that it came round.
    pub(super) fn times(&self) -> Vec<Range<usize>> {
        let periods = Vec::from_iter((0..self.has.len()).filter(|&period| self.has[period]));
        periods.chunk_by(|x, y| x + 1 == *y).map(|run| run[0]..run[0] + run.len()).collect()
    }
}
