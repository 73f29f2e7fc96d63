//! Dates that are well formed, but are not when a note was written.
//!
//! Every system has its own stand-in for an unknown date, so they are told by where they lie, and not from a list.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

/// A stand-in is further than this from other dates, and further than so many of the usual gaps between them.
const LONE_DAYS: i64 = 730;
const LONE_GAPS: i64 = 20;
/// A time zone moves a stand-in by a day. Seconds that were read as milliseconds smear one over the epoch's first month.
const SMEARED_DAYS: i64 = 31;
const UNIX_EPOCH_YEAR: i16 = 1970;
/// A year is thin if it has less than this fraction of the notes of a usual one.
const THIN_ONE_IN: usize = 20;
/// Thin years with more than this fraction of all notes are history, not slips.
const SLIPS_ONE_IN: usize = 10;
/// A thin year with this many notes is real if it adjoins a real one.
const NOTES_OF_A_REAL_YEAR: usize = 100;
/// A span may start or end this far inside a thin year.
const TAIL_DAYS: i64 = 92;

/// How many notes each day has.
pub(super) type Days = BTreeMap<Date, usize>;

/// The days that lie alone, far from all others, however many notes they have.
pub(super) fn stand_ins(days: &Days) -> BTreeSet<Date> {
    let days: Vec<Date> = days.keys().copied().collect();
    let mut gaps: Vec<i64> = days.windows(2).map(|pair| days_between(pair[0], pair[1])).collect();
    gaps.sort_unstable();
    let Some(usual_gap) = gaps.get(gaps.len() / 4) else { return BTreeSet::new() };
    let stretches: Vec<&[Date]> =
        days.chunk_by(|&x, &y| days_between(x, y) <= LONE_DAYS.max(LONE_GAPS * usual_gap)).collect();
    let span = |stretch: &[Date]| days_between(stretch[0], stretch[stretch.len() - 1]);
    let longest = stretches.iter().map(|stretch| span(stretch)).max().unwrap_or(0);
    // A whole month that lies years from the rest is a cohort.
    let is_lone = |stretch: &&[Date]| {
        let widest = if stretch[0].year() <= UNIX_EPOCH_YEAR { SMEARED_DAYS } else { 1 };
        span(stretch) < longest && span(stretch) <= widest
    };
    stretches.into_iter().filter(is_lone).flatten().copied().collect()
}

/// The days in thin years before or after all the well-filled ones, which are most likely mistyped.
pub(super) fn strays(days: &Days) -> BTreeSet<Date> {
    let mut years: BTreeMap<i16, usize> = BTreeMap::new();
    days.iter().for_each(|(day, notes)| *years.entry(day.year()).or_default() += notes);
    let usual = usual_size(years.values().copied());
    let filled = || years.iter().filter(|&(_, notes)| THIN_ONE_IN * notes >= usual).map(|(&year, _)| year);
    let Some((mut first, mut last)) = filled().next().zip(filled().next_back()) else { return BTreeSet::new() };
    let is_real = |year: i16| years.get(&year).is_some_and(|&notes| notes >= NOTES_OF_A_REAL_YEAR);
    while is_real(first - 1) {
        first -= 1;
    }
    while is_real(last + 1) {
        last += 1;
    }

    let inside = || days.keys().copied().filter(|day| (first..=last).contains(&day.year()));
    let Some((start, end)) = inside().next().zip(inside().next_back()) else { return BTreeSet::new() };
    let is_stray = |&day: &Date| days_between(day, start).max(days_between(end, day)) > TAIL_DAYS;
    let strays: BTreeSet<Date> = days.keys().copied().filter(is_stray).collect();
    let (stray_notes, notes): (usize, usize) = (strays.iter().map(|day| days[day]).sum(), days.values().sum());
    if SLIPS_ONE_IN * stray_notes <= notes { strays } else { BTreeSet::new() }
}

/// How many of these periods are not thin.
pub(super) fn well_filled(sizes: impl Iterator<Item = usize> + Clone) -> usize {
    let usual = usual_size(sizes.clone());
    sizes.filter(|notes| THIN_ONE_IN * notes >= usual).count()
}

/// The size of the period that the median note is in, when periods are ordered by size.
fn usual_size(sizes: impl Iterator<Item = usize>) -> usize {
    let mut sizes: Vec<usize> = sizes.collect();
    sizes.sort_unstable();
    let (total, mut passed) = (sizes.iter().sum::<usize>(), 0);
    let reaches_half = |size: &usize| {
        passed += size;
        2 * passed >= total
    };
    sizes.into_iter().find(reaches_half).unwrap_or(0)
}

fn days_between(earlier: Date, later: Date) -> i64 {
    later.duration_since(earlier).as_hours() / 24
}
