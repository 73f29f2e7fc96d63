use noteshift::trend::{DateError, DateOrder, Step, Timeline};
use noteshift::{Corpus, Error, Pipeline, Pool, Trend};

use crate::{Stated, dated};

fn read(dates: &[impl AsRef<str>], timeline: &Timeline) -> Result<Trend, Error> {
    let notes: Corpus = dates.iter().map(|date| dated("1", "Seen.", date.as_ref())).collect();
    Pipeline::builder().detector(Stated(|_: &Pool<'_>| 1.0)).build()?.trend(&notes, timeline)
}

fn by(step: Step) -> Timeline {
    Timeline::new("date").with_step(step)
}

fn periods(dates: &[&str], timeline: &Timeline) -> Vec<String> {
    let trend = read(dates, timeline).unwrap_or_else(|error| panic!("{dates:?}: {error}"));
    trend.periods.into_iter().map(|period| period.name).collect()
}

#[test]
fn every_spelling_gives_the_same_period() {
    let days = "2019-03-14| 2019/3/14 |2019.03.14|20190314|2019-03-14T23:59:59.123-05:00|2019-03-14 00:00:00+00:00|\
        2019-03-14T10Z|20190314T1200|20190314120000|03/14/2019|3/14/19 9:05 PM|14.03.2019|14-03-2019 10:30|14-Mar-19|\
        14MAR2019:10:00:00|March 14, 2019|Thursday, 14th of March 2019 at 10:30|Thu, 14 Mar 2019 10:00:00 GMT";
    let cases = [
        (Step::Day, "2019-03-14", days),
        (Step::Week, "2019-W11", "2019-W11|2019w11|2019-03-11|2019-03-17"),
        (Step::Week, "2020-W01", "2019-12-30|2020-W01"),
        (Step::Month, "2019-09", "2019-09|2019/9|201909|09/2019|September 2019|Sept. 2019|Sep-19|2019-09-30"),
        (Step::Quarter, "2019-Q2", "2019Q2|2019-q2|Q2 2019|2019-04|2019-06-30"),
        (Step::Year, "1999", "1999|1999.0|1999Q4|12/31/99"),
    ];
    for (step, period, spellings) in cases {
        for spelling in spellings.split('|') {
            assert_eq!(periods(&["2150-01-01", spelling], &by(step))[0], period, "{spelling}");
        }
    }
}

#[test]
fn what_is_not_a_date_is_refused_without_being_quoted() {
    for value in ["2019-02-30", "13/13/2019", "43538", "1552521600", "1234", "2019Q5", "Mar 19", "Mr Reyes, 54", "٢٠١٩"]
    {
        let error = read(&["2019", value], &by(Step::Year)).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(DateError::Unreadable { count: 1, record: 2, .. })), "{value}");
        assert!(!format!("{error} {error:?}").contains(value));
    }
}

#[test]
fn a_few_bad_or_empty_dates_are_counted() {
    let mut dates = ["2019", "2020"].repeat(10);
    dates.extend(["", " NA ", "soon"]);
    let trend = read(&dates, &Timeline::new("date")).unwrap();
    assert_eq!((trend.tally.notes, trend.undated), (23, 3));
    assert!(trend.warnings[0].contains("1 of 21 notes") && trend.warnings[0].contains("record 23"));
}

#[test]
fn the_order_of_day_and_month_is_never_guessed() {
    let months = by(Step::Month);
    assert_eq!(periods(&["03/04/2019", "01/25/2019"], &months), ["2019-01", "2019-03"]);
    assert_eq!(periods(&["03/04/2019", "25/01/2019"], &months), ["2019-01", "2019-04"]);

    let unsettled = ["01/01/2019", "03/04/2019"];
    let error = read(&unsettled, &months).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(DateError::AmbiguousOrder { record: 2, .. })));
    assert_eq!(periods(&unsettled, &months.clone().with_date_order(DateOrder::DayFirst))[1], "2019-04");
    assert_eq!(periods(&unsettled, &months.clone().with_date_order(DateOrder::MonthFirst))[1], "2019-03");

    let error = read(&["19/03/14", "20/03/14"], &months).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(DateError::AmbiguousOrder { .. })));
    let error = read(&["01/25/2019", "25/02/2019"], &months).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(DateError::MixedOrder { day_first: 2, month_first: 1, .. })));
}

#[test]
fn the_period_suits_the_span_and_the_number_of_notes() {
    let chosen = |years: usize, notes: usize| {
        let date = |note: usize| format!("{}-{}-{}", 2001 + note / 12 % years, note % 12 + 1, note / 7 % 28 + 1);
        read(&(0..notes).map(date).collect::<Vec<_>>(), &Timeline::new("date")).unwrap().settings.by
    };
    let steps = [chosen(2, 3000), chosen(2, 1000), chosen(10, 5000), chosen(1, 50)];
    assert_eq!(steps, ["month", "quarter", "year", "quarter"]);
}

#[test]
fn labels_sort_by_their_numbers() {
    assert_eq!(periods(&["wave 10", "Wave 2", "wave 01"], &by(Step::Label)), ["wave 01", "Wave 2", "wave 10"]);
}

#[test]
fn labels_that_name_months_sort_by_time() {
    let sorted: [&[&str]; 4] = [
        &["January", "feb", "March", "April", "Sept", "December"],
        &["November", "December", "January", "February"],
        &["Dec 2019", "Feb 2020", "Apr 2020"],
        &["FY21 Mar", "FY21 Aug", "FY22 Jan"],
    ];
    for names in sorted {
        assert_eq!(periods(&names.iter().rev().copied().collect::<Vec<_>>(), &by(Step::Label)), names);
    }
}

/// A hundred notes in each month of a year.
fn year_of_notes(year: usize) -> Vec<String> {
    (0..1200).map(|note| format!("{year}-{}-{}", note % 12 + 1, note % 28 + 1)).collect()
}

#[test]
fn any_systems_stand_in_is_left_out_and_counted() {
    let stand_ins = "1900-01-01|1899-12-30|1/0/1900|1753-01-01|1840-12-31|1858-11-17|1960-01-01|1970-01-01|1/1/00|\
        0001-01-01T00:00:00|0000-00-00|00000000|2079-06-06|2099-12-31|4712-12-31|9999-12-31|31/12/9999|99991231|infinity";
    for stand_in in stand_ins.split('|') {
        let trend = read(&[year_of_notes(2021), vec![stand_in.into(); 1500]].concat(), &Timeline::new("date")).unwrap();
        assert_eq!((trend.periods.len(), trend.undated), (12, 1500), "{stand_in}");
        assert!(matches!(&trend.warnings[..], [warning] if warning.contains("stand-in") && warning.contains("1201")));
    }
    assert_eq!(periods(&["1900", "2019", "2020", "9999"], &by(Step::Year)), ["2019", "2020"]);
}

#[test]
fn mistyped_years_are_left_out_unless_they_are_asked_for() {
    let slips = (2009..2021).chain([2022]).flat_map(|year| vec![format!("{year}-06-15"); 3]);
    let dates = [year_of_notes(2021), slips.collect()].concat();
    let trend = read(&dates, &Timeline::new("date")).unwrap();
    assert_eq!((trend.periods.len(), trend.undated), (12, 39));
    assert!(trend.warnings[0].contains("mistyped"));

    let trend = read(&dates, &Timeline::new("date").with_outliers(true)).unwrap();
    assert_eq!((trend.periods.len(), trend.undated, trend.settings.by.as_str()), (25, 0, "month"));
}

#[test]
fn a_distant_cohort_and_the_last_days_of_the_year_before_are_real() {
    let cohort: Vec<String> = (0..200).map(|note| format!("2005-03-{}", note % 28 + 1)).collect();
    for others in [cohort, vec!["2020-12-29".into(); 5]] {
        let trend = read(&[year_of_notes(2021), others].concat(), &by(Step::Year)).unwrap();
        assert_eq!((trend.periods.len(), trend.undated, trend.warnings.len()), (2, 0, 0));
    }
}

#[test]
fn dates_that_were_shifted_into_the_future_are_said_not_to_be_real() {
    let trend = read(&[year_of_notes(2150), year_of_notes(2151)].concat(), &by(Step::Year)).unwrap();
    assert!(trend.warnings[0].contains("cannot be real in 2400 of 2400"));
}

#[test]
fn dates_that_give_no_trend_are_named() {
    let error = |dates: &[&str], step| read(dates, &by(step)).unwrap_err();
    assert!(matches!(error(&["", "NA"], Step::Year).downcast_ref(), Some(DateError::NoDates { .. })));
    assert!(matches!(
        error(&["2019-01", "2019-02"], Step::Year).downcast_ref(),
        Some(DateError::Periods { count: 1, .. })
    ));
    assert!(matches!(
        error(&["2019-01", "2020"], Step::Month).downcast_ref(),
        Some(DateError::TooCoarse { record: 2, .. })
    ));
    let many: Vec<String> = (2000..2401).map(|year| year.to_string()).collect();
    assert!(matches!(
        read(&many, &by(Step::Year)).unwrap_err().downcast_ref(),
        Some(DateError::Periods { count: 401, .. })
    ));
}
