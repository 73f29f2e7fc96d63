//! From a column of dates to periods.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use noteshift_core::{Corpus, cell_value};

use super::outliers::{self, Days};
use super::{DateError, DateOrder, Step, Timeline, labels};
use noteshift_text::date::{When, Written};

pub(super) const MOST_PERIODS: usize = 400;
const MOST_PERIODS_UNASKED: usize = 36;
const FEWEST_NOTES_A_PERIOD_UNASKED: usize = 100;
const MOST_UNREADABLE_PERCENT: usize = 5;

/// The period of each row that has a date, blank or not. A stretch of time with no notes is not a period.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Calendar {
    /// The length of a period.
    pub step: Step,
    /// The order in which dates were read, if it mattered.
    pub order: Option<DateOrder>,
    /// The periods' names, earliest first.
    pub names: Vec<String>,
    /// Rows of the corpus, each with its place in `names`.
    pub rows: Vec<(usize, usize)>,
    /// Notes with text that have no date, or a stand-in or mistyped one.
    pub undated: usize,
    /// What was left out, and why.
    pub warnings: Vec<String>,
}

/// Something about some rows of the corpus.
type ByRow<T> = Vec<(usize, T)>;

impl Calendar {
    /// Reads the dates. At least one note with text must have one.
    pub fn of(corpus: &Corpus, timeline: &Timeline) -> Result<Self, DateError> {
        let attribute = timeline.attribute.clone();
        let notes = corpus.notes();
        let mut calendar = if timeline.step == Some(Step::Label) {
            Self::of_names(
                Step::Label,
                timeline.values(corpus).iter().map(|&(row, value)| (row, value.to_owned())).collect(),
            )
        } else {
            Self::of_dates(corpus, timeline)?
        };
        let dated = calendar.rows.iter().filter(|&&(row, _)| !notes[row].is_blank()).count();
        if dated == 0 {
            return Err(DateError::NoDates { attribute });
        }
        calendar.undated = notes.iter().filter(|note| !note.is_blank()).count() - dated;
        Ok(calendar)
    }

    fn of_dates(corpus: &Corpus, timeline: &Timeline) -> Result<Self, DateError> {
        let (attribute, (dates, order, warnings)) = (timeline.attribute.clone(), timeline.dates(corpus)?);
        let step = timeline.step.unwrap_or_else(|| choose_step(&dates));
        if let Some(&(row, When { precision, .. })) = dates.iter().find(|(_, when)| when.precision > step) {
            return Err(DateError::TooCoarse { attribute, record: row + 1, precision, step });
        }
        let named = dates.into_iter().map(|(row, when)| (row, when.period(step))).collect();
        Ok(Self { order, warnings, ..Self::of_names(step, named) })
    }

    fn of_names(step: Step, named: ByRow<String>) -> Self {
        let names: BTreeSet<&str> = named.iter().map(|(_, name)| name.as_str()).collect();
        let mut names: Vec<&str> = names.into_iter().collect();
        labels::sort(&mut names);
        let places: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let rows = named.iter().map(|(row, name)| (*row, places[name.as_str()])).collect();
        let names = names.into_iter().map(str::to_owned).collect();
        Self { step, order: None, names, rows, undated: 0, warnings: Vec::new() }
    }
}

/// The rows that have a date, the order in which those were read if it mattered, and doubts about them.
type Dates = (ByRow<When>, Option<DateOrder>, Vec<String>);

impl Timeline {
    fn values<'a>(&self, corpus: &'a Corpus) -> ByRow<&'a str> {
        let value = |row: usize| Some((row, cell_value(corpus.notes()[row].attribute(&self.attribute)?)?));
        (0..corpus.len()).filter_map(value).collect()
    }

    pub(crate) fn dates(&self, corpus: &Corpus) -> Result<Dates, DateError> {
        let (attribute, values) = (self.attribute.clone(), self.values(corpus));
        let written: ByRow<Option<Written>> = values.iter().map(|&(row, value)| (row, Written::parse(value))).collect();
        let order = settle_order(&written, self)?;
        let read = |written: Option<Written>| written?.read(order.unwrap_or(DateOrder::MonthFirst));
        let mut dates: ByRow<When> = written.iter().filter_map(|&(row, written)| Some((row, read(written)?))).collect();

        let mut warnings = Vec::new();
        let is_stand_in = |written: Option<Written>| matches!(written, Some(Written::StandIn));
        let mut stand_ins: Vec<usize> =
            written.iter().filter(|entry| is_stand_in(entry.1)).map(|entry| entry.0).collect();
        if let Some(first) = written.iter().position(|&(_, written)| read(written).is_none() && !is_stand_in(written)) {
            let (count, total, record) =
                (values.len() - dates.len() - stand_ins.len(), values.len(), values[first].0 + 1);
            if 100 * count > MOST_UNREADABLE_PERCENT * total {
                return Err(DateError::Unreadable { attribute, count, total, record, shape: shape(values[first].1) });
            }
            warnings.push(format!(
                "`{attribute}` is not a date in {count} of {total} notes, which were left out; \
                 the first is record {record}"
            ));
        }
        let mut strays = Vec::new();
        if !self.keeps_outliers {
            stand_ins.extend(set_aside(&mut dates, outliers::stand_ins));
            strays = set_aside(&mut dates, outliers::strays);
        }
        if dates.is_empty() {
            return Err(DateError::NoDates { attribute });
        }
        let left_out = |rows: &[usize], what: &str| {
            let (count, total, record) = (rows.len(), values.len(), rows.iter().min()? + 1);
            Some(format!(
                "`{attribute}` is {what} in {count} of {total} notes, which were left out; the first is record {record}"
            ))
        };
        warnings.extend(left_out(&stand_ins, "a stand-in for an unknown date"));
        warnings.extend(left_out(&strays, "far from the other dates, and likely mistyped,"));
        warnings.extend(unreal(&dates, &attribute));
        Ok((dates, order, warnings))
    }
}

/// Takes out the dates on the days that `find` gives, and returns their rows.
fn set_aside(dates: &mut ByRow<When>, find: fn(&Days) -> BTreeSet<Date>) -> Vec<usize> {
    let mut days = Days::new();
    dates.iter().for_each(|(_, when)| *days.entry(when.day).or_default() += 1);
    let found = find(&days);
    dates.extract_if(.., |(_, when)| found.contains(&when.day)).map(|(row, _)| row).collect()
}

/// A warning if some dates lie in the future, or before any electronic record could.
fn unreal(dates: &[(usize, When)], attribute: &str) -> Option<String> {
    const EARLIEST_YEAR: i16 = 1900;
    // It is already tomorrow somewhere.
    let today = Offset::constant(14).to_datetime(Timestamp::now()).date();
    let count = dates.iter().filter(|(_, when)| when.day > today || when.day.year() < EARLIEST_YEAR).count();
    (count > 0).then(|| {
        format!(
            "`{attribute}` cannot be real in {count} of {} notes, since it lies in the future or before {EARLIEST_YEAR}. \
             De-identified records, such as MIMIC's, shift each patient's dates by another amount, and their periods \
             then say nothing about time",
            dates.len()
        )
    })
}

/// The order of day and month, or `None` if it changes nothing.
fn settle_order(written: &[(usize, Option<Written>)], timeline: &Timeline) -> Result<Option<DateOrder>, DateError> {
    let (mut only_day_first, mut only_month_first, mut in_doubt, mut short_year) = (None, None, None, None);
    for &(row, written) in written {
        let Some(Written::Numeric { day_first, month_first, has_short_year }) = written else { continue };
        let first_of_its_kind = match (day_first, month_first) {
            (Some(_), None) => &mut only_day_first,
            (None, Some(_)) => &mut only_month_first,
            _ if day_first == month_first => continue,
            _ => &mut in_doubt,
        };
        first_of_its_kind.get_or_insert(row + 1);
        short_year = short_year.or(has_short_year.then_some(row + 1));
    }
    let attribute = timeline.attribute.clone();
    match (only_day_first, only_month_first, short_year, in_doubt) {
        (None, None, _, None) => Ok(None),
        _ if timeline.order.is_some() => Ok(timeline.order),
        (Some(day_first), Some(month_first), ..) => Err(DateError::MixedOrder { attribute, day_first, month_first }),
        (None, Some(_), ..) => Ok(Some(DateOrder::MonthFirst)),
        (Some(_), None, None, _) => Ok(Some(DateOrder::DayFirst)),
        // 19/03/14 could as well have the year first.
        (Some(_), None, Some(record), _) | (None, None, _, Some(record)) => {
            Err(DateError::AmbiguousOrder { attribute, record })
        }
    }
}

/// The shortest step that gives a readable number of well-filled periods, or else the longest that gives two.
fn choose_step(dates: &[(usize, When)]) -> Step {
    let precision = dates.iter().map(|(_, when)| when.precision).max().unwrap_or(Step::Year);
    let count = |step: Step| {
        let mut sizes: HashMap<String, usize> = HashMap::new();
        dates.iter().for_each(|(_, when)| *sizes.entry(when.period(step)).or_default() += 1);
        (outliers::well_filled(sizes.values().copied()), sizes.len())
    };
    let most = MOST_PERIODS_UNASKED.min(dates.len() / FEWEST_NOTES_A_PERIOD_UNASKED);
    let mut chosen = (Step::Year, 0);
    for step in Step::OF_CALENDAR.into_iter().rev().filter(|&step| step >= precision) {
        let (periods, with_thin) = count(step);
        if (periods > most || with_thin > MOST_PERIODS) && chosen.1 >= 2 {
            break;
        }
        // Dates that stand for whole months, such as 2019-03-01, give no more periods by the day.
        if periods > chosen.1 {
            chosen = (step, periods);
        }
    }
    chosen.0
}

fn shape(value: &str) -> String {
    let masked = |character: char| match character {
        _ if character.is_numeric() => '9',
        _ if character.is_ascii_punctuation() || character == ' ' => character,
        _ => 'a',
    };
    format!("`{}`", value.chars().take(24).map(masked).collect::<String>())
}
