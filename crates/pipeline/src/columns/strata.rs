//! From columns to strata: equal categories, and near numbers.

use std::collections::{HashMap, HashSet};

use noteshift_core::{AdjustedColumn, Note, Result, Strata};
use noteshift_text::date::Written;

use super::{require, value};

/// A column with no more values than this is one of categories, even if they are numbers.
const MOST_CATEGORIES: usize = 20;
/// However few the notes, a range keeps this many units.
const FEWEST_UNITS: f64 = 6.0;
/// A range whose sides still differ in a number by this z-score is halved, however small it is.
const IMBALANCE: f64 = 2.5;

/// Strata in which these notes are alike in all of `columns`, which are attributes of theirs.
///
/// Categories must be equal, and a missing value is one more. Numbers are cut into ranges of about √n notes.
/// [`Pipeline::stratify`](crate::Pipeline::stratify) also sees the sides, and so cuts finer where they differ.
///
/// ```
/// use noteshift::{Note, strata_of};
///
/// let note = |age: u32| Note::new(age.to_string(), format!("Aged {age}.")).with_attribute("age", age.to_string());
/// let notes: Vec<Note> = (0..100).map(note).collect();
/// let strata = strata_of(&Vec::from_iter(&notes), &["age"])?;
/// assert!(strata.of(&note(1)) == strata.of(&note(2)) && strata.of(&note(1)) != strata.of(&note(40)));
/// # Ok::<(), noteshift::Error>(())
/// ```
pub fn strata_of(notes: &[&Note], columns: &[impl AsRef<str>]) -> Result<Strata> {
    fit(notes, 0, columns, None)
}

/// The first `count_a` notes are A's. No stratum crosses one of `within`.
pub(super) fn fit(
    notes: &[&Note],
    count_a: usize,
    columns: &[impl AsRef<str>],
    within: Option<Strata>,
) -> Result<Strata> {
    let column = |name: &str| {
        require("adjust", name, notes.iter().copied())?;
        Ok(AdjustedColumn::new(name, holds_numbers(notes, name)))
    };
    let columns: Vec<AdjustedColumn> = columns.iter().map(|name| column(name.as_ref())).collect::<Result<_>>()?;
    // A value that is no number, such as `90+`, is a category in a column of numbers.
    let own = columns.clone();
    let categories = Strata::new(move |note| {
        let category = |column: &AdjustedColumn| match value(note, &column.name) {
            Some(cell) if column.is_number && number(cell).is_some() => Ok(()),
            cell => Err(cell.map(str::to_owned)),
        };
        (within.as_ref().map(|strata| strata.of(note)), Vec::from_iter(own.iter().map(category)))
    });
    let of_numbers: Vec<String> = columns.iter().filter(|own| own.is_number).map(|own| own.name.clone()).collect();
    let numbers = move |note: &Note| Vec::from_iter(of_numbers.iter().filter_map(|name| number(value(note, name)?)));

    let units = Note::units(notes.iter().copied());
    let mut sizes = vec![0.0f64; notes.len()];
    units.iter().for_each(|&unit| sizes[unit] += 1.0);
    let mut cells: HashMap<u64, Vec<Point>> = HashMap::new();
    for (row, note) in notes.iter().enumerate() {
        let point = Point { numbers: numbers(note), weight: sizes[units[row]].recip(), is_a: row < count_a };
        cells.entry(categories.of(note)).or_default().push(point);
    }
    // The smaller side needs notes in each range too.
    let smaller = count_a.min(notes.len() - count_a);
    let unevenness = if smaller == 0 { 1.0 } else { notes.len() as f64 / (2 * smaller) as f64 };
    let ranges = |(category, mut points): (u64, Vec<Point>)| {
        let fewest = ((weight(&points) * unevenness).sqrt() / 2.0).max(FEWEST_UNITS * unevenness);
        let shares = vec![1.0; points[0].numbers.len()];
        (category, Ranges::of(&mut points, fewest, shares))
    };
    let ranges: HashMap<u64, Ranges> = cells.into_iter().map(ranges).collect();
    let stratum = move |note: &Note| {
        let category = categories.of(note);
        (category, ranges.get(&category).map(|ranges| ranges.path(&numbers(note))))
    };
    Ok(Strata::new(stratum).with_columns(columns))
}

fn holds_numbers(notes: &[&Note], column: &str) -> bool {
    let values: HashSet<&str> = notes.iter().filter_map(|note| value(note, column)).collect();
    let numbers = values.iter().filter(|cell| number(cell).is_some()).count();
    numbers > MOST_CATEGORIES && 2 * numbers > values.len()
}

/// A number, or a date as one. A code such as `007` is neither.
pub(super) fn number(cell: &str) -> Option<f64> {
    let is_code = matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let date = || match Written::parse(cell)? {
        Written::Plain(when) => Some(f64::from(when.day.year()) + f64::from(when.day.day_of_year() - 1) / 366.0),
        _ => None,
    };
    cell.parse().ok().filter(|number: &f64| number.is_finite() && !is_code).or_else(date)
}

struct Point {
    numbers: Vec<f64>,
    /// Its share of its unit, so that a range holds enough patients and not only enough notes.
    weight: f64,
    is_a: bool,
}

fn weight(points: &[Point]) -> f64 {
    points.iter().map(|point| point.weight).sum()
}

/// Halves within halves. Only the numbers' order counts, so a wild value does no harm.
enum Ranges {
    Whole,
    Cut { column: usize, from: f64, parts: Box<[Ranges; 2]> },
}

impl Ranges {
    /// `shares` has the share of each column's spread that earlier cuts have left.
    fn of(points: &mut [Point], fewest: f64, shares: Vec<f64>) -> Self {
        let is_large = weight(points) >= 2.0 * fewest;
        let cuts = (0..shares.len()).filter_map(|column| Some((column, halve(points, column)?)));
        let need = |&(column, (_, z)): &(usize, (usize, f64))| shares[column] * (1.0 + z * z);
        let best =
            cuts.filter(|(_, (_, z))| is_large || z.abs() > IMBALANCE).max_by(|x, y| need(x).total_cmp(&need(y)));
        let Some((column, (below, _))) = best else { return Self::Whole };

        sort(points, column);
        let (from, all) = (points[below].numbers[column], points.len() as f64);
        let parts = <[_; 2]>::from(points.split_at_mut(below)).map(|part| {
            let mut shares = shares.clone();
            shares[column] *= part.len() as f64 / all;
            Self::of(part, fewest, shares)
        });
        Self::Cut { column, from, parts: Box::new(parts) }
    }

    fn path(&self, numbers: &[f64]) -> Vec<bool> {
        let (mut path, mut ranges) = (Vec::new(), self);
        while let Self::Cut { column, from, parts } = ranges {
            let is_above = numbers[*column] >= *from;
            path.push(is_above);
            ranges = &parts[usize::from(is_above)];
        }
        path
    }
}

fn sort(points: &mut [Point], column: usize) {
    points.sort_by(|x, y| x.numbers[column].total_cmp(&y.numbers[column]));
}

/// How many points lie below the most even cut that parts no equal values, and the z-score of A's ranks (Wilcoxon).
/// `None` if all are equal.
fn halve(points: &mut [Point], column: usize) -> Option<(usize, f64)> {
    sort(points, column);
    let count = points.len() as f64;
    let (mut cuts, mut below, mut ranks_of_a, mut squares, mut in_a) = (Vec::new(), 0, 0.0, 0.0, 0.0);
    for tied in points.chunk_by(|x, y| x.numbers[column] == y.numbers[column]) {
        let rank = below as f64 + (tied.len() as f64 - count) / 2.0;
        let of_a = tied.iter().filter(|point| point.is_a).count() as f64;
        (ranks_of_a, squares, in_a) =
            (ranks_of_a + of_a * rank, squares + tied.len() as f64 * rank * rank, in_a + of_a);
        cuts.extend((below > 0).then_some(below));
        below += tied.len();
    }
    let cut = cuts.into_iter().min_by_key(|cut| (2 * cut).abs_diff(points.len()))?;
    let variance = squares * in_a * (count - in_a) / (count * (count - 1.0));
    Some((cut, if variance > 0.0 { ranks_of_a / variance.sqrt() } else { 0.0 }))
}
