//! One period of the history, and its place in time.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use noteshift_text::date::{DateOrder, Step, When, Written};
use serde::{Deserialize, Serialize};

use crate::observe::Observed;
use crate::series::Series;
use crate::split::Batch;
use crate::summary::Summary;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Period {
    pub(crate) name: String,
    /// It rises by 1 from one period of the calendar to the next.
    pub(crate) number: i32,
    pub(crate) rows: usize,
    /// Whether it came broken among the past notes, where nothing raises an alert.
    pub(crate) came_broken: bool,
    /// The size of its largest unusual move of a word, template or number.
    pub(crate) largest: f32,
    /// What moved by too little for an alert, and raises one if it lasts.
    pub(crate) noticed: Vec<Series>,
    /// Old periods lose theirs.
    pub(crate) summary: Option<Summary>,
}

impl Period {
    pub(crate) fn of(batch: &Batch<'_>, observed: &Observed<'_>) -> Self {
        Self {
            name: batch.name.clone(),
            number: batch.number,
            rows: batch.notes.len(),
            came_broken: false,
            largest: 0.0,
            noticed: Vec::new(),
            summary: Some(observed.summary.clone()),
        }
    }
}

/// The number of the period that has this name.
pub(crate) fn number(name: &str, step: Step) -> Option<i32> {
    Some(number_of_day(Written::parse(name)?.read(DateOrder::MonthFirst)?.day, step))
}

fn number_of_day(day: Date, step: Step) -> i32 {
    const A_MONDAY: Date = Date::constant(1970, 1, 5);
    let days = (day.duration_since(A_MONDAY).as_hours() / 24) as i32;
    let months = 12 * i32::from(day.year()) + i32::from(day.month()) - 1;
    match step {
        Step::Week => days.div_euclid(7),
        Step::Month => months,
        Step::Quarter => months / 3,
        Step::Year => months / 12,
        _ => days,
    }
}

/// Whether the period is still running everywhere on earth, so that more of its notes are to come.
pub(crate) fn is_running(name: &str, step: Step) -> bool {
    let today =
        |hours| When { day: Offset::constant(hours).to_datetime(Timestamp::now()).date(), precision: Step::Day };
    [-12, 14].into_iter().all(|hours| today(hours).period(step) == name)
}

/// How many periods make a cycle: a week of days, or a year of anything longer.
pub(crate) fn season(step: Step) -> Option<i32> {
    match step {
        Step::Day => Some(7),
        Step::Week => Some(52),
        Step::Month => Some(12),
        Step::Quarter => Some(4),
        _ => None,
    }
}
