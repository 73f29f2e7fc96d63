//! Two sides from one set of notes.

use std::collections::HashSet;
use std::convert::Infallible;
use std::str::FromStr;

use noteshift_core::{Corpus, Error, Result, Side, cell_value};
use noteshift_text::date::{DateOrder, When, Written};

use super::strata::number;
use super::{require, value};
use crate::trend::Timeline;

/// How to part one corpus into A and B by a column.
///
/// | As text | A | B |
/// |---|---|---|
/// | `site` | The first of the column's two values | The other |
/// | `site=north,south` | `north` | `south` |
/// | `site=south` | Every other value | `south` |
/// | `written=2024-01-01` | Before that day, month, quarter or year | From it on |
/// | `written=2019,2024` | In the first of those | In the second |
///
/// ```
/// use noteshift::{Corpus, Note, Split};
///
/// let note = |day: &str| Note::new(day, "Well.").with_attribute("written", day);
/// let notes: Corpus = ["2023-12-31", "1 January 2024", "2024-06-30"].map(note).into_iter().collect();
/// let (before, after) = Split::new("written").at("2024").apply(&notes)?;
/// assert_eq!((before.len(), after.len(), after.name()), (1, 2, Some("written from 2024")));
/// # Ok::<(), noteshift::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Split {
    column: String,
    at: Option<String>,
    order: Option<DateOrder>,
}

/// The side of each row that has one, the sides' names after that of the column, and any doubts.
struct Parted {
    sides: Vec<Option<Side>>,
    names: [String; 2],
    warnings: Vec<String>,
}

impl Split {
    /// Compares the two values of an attribute. The lower number or earlier date is A, or else the value that comes first.
    pub fn new(column: impl Into<String>) -> Self {
        Self { column: column.into(), at: None, order: None }
    }

    /// What follows the `=`: a value, a date, or two of either with a comma between.
    pub fn at(self, at: impl Into<String>) -> Self {
        Self { at: Some(at.into()), ..self }
    }

    /// How to read `03/04/2019`. By default the column's other dates must settle it.
    pub fn with_date_order(self, order: DateOrder) -> Self {
        Self { order: Some(order), ..self }
    }

    /// The attribute that it reads.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// A and B, each named for its part. Rows that are in neither are counted in a warning of A's.
    pub fn apply(&self, corpus: &Corpus) -> Result<(Corpus, Corpus)> {
        require("split", &self.column, corpus.notes())?;
        let values = Vec::from_iter(corpus.notes().iter().map(|note| value(note, &self.column)));
        let Parted { sides, names, mut warnings } = self.part(corpus, &values)?;
        let (left_out, all) = (sides.iter().filter(|side| side.is_none()).count(), corpus.len());
        if left_out > 0 {
            let missing = values.iter().filter(|value| value.is_none()).count();
            let column = &self.column;
            warnings
                .push(format!("{left_out} of {all} rows are on neither side; {missing} have no value in `{column}`"));
        }
        let side = |side: Side, name: &str| {
            let rows = corpus.notes().iter().zip(&sides).filter(|(_, own)| **own == Some(side));
            let name = format!("{} {name}", self.column);
            let part = corpus.with_notes(rows.map(|(note, _)| note.clone())).with_name(&name);
            if part.is_empty() { Err(Error::empty_side(side, Some(&name))) } else { Ok(part) }
        };
        let a = warnings.into_iter().fold(side(Side::A, &names[0])?, Corpus::with_warning);
        Ok((a, side(Side::B, &names[1])?))
    }

    fn part(&self, corpus: &Corpus, values: &[Option<&str>]) -> Result<Parted> {
        let mut seen = HashSet::new();
        let distinct = Vec::from_iter(values.iter().flatten().copied().filter(|&value| seen.insert(value)));
        let known = |value: &str| seen.get(cell_value(value)?).copied();
        let by_value = |a: Option<&str>, b: &str| {
            let side =
                |value: &str| (value == b).then_some(Side::B).or(a.is_none_or(|a| a == value).then_some(Side::A));
            let names = [a.map_or_else(|| format!("other than {b}"), str::to_owned), b.to_owned()];
            Ok(Parted { sides: values.iter().map(|value| side((*value)?)).collect(), names, warnings: Vec::new() })
        };
        let (column, count) = (&self.column, distinct.len());
        let refuse = |problem: String| {
            let forms = format!("write {column}=FIRST,SECOND for two values, or {column}=DATE for before and after");
            Err(Error::setting("split", format!("{problem}: {forms}")))
        };
        let Some(at) = self.at.as_deref() else {
            return match distinct[..] {
                [a, b] if number(a).zip(number(b)).is_some_and(|(a, b)| a > b) => by_value(Some(b), a),
                [a, b] => by_value(Some(a), b),
                _ => refuse(format!("needs a column with two values, and `{column}` has {count}")),
            };
        };
        // A value may hold a comma itself.
        let pairs = || at.match_indices(',').map(|(comma, _)| (at[..comma].trim(), at[comma + 1..].trim()));
        if let Some((a, b)) = pairs().find_map(|(a, b)| known(a).zip(known(b))) {
            by_value(Some(a), b)
        } else if let Some(date) = Written::parse(at) {
            self.by_date(corpus, None, date)
        } else if let Some((a, b)) = pairs().find_map(|(a, b)| Written::parse(a).zip(Written::parse(b))) {
            self.by_date(corpus, Some(a), b)
        } else if let Some(b) = known(at) {
            by_value(None, b)
        } else {
            refuse(format!("names `{at}`, which is no date and is not among the {count} values of `{column}`"))
        }
    }

    /// With no period for A, B runs on from its own.
    fn by_date(&self, corpus: &Corpus, a: Option<Written>, b: Written) -> Result<Parted> {
        // A side may rightly be a thin year far from the other.
        let timeline =
            self.order.into_iter().fold(Timeline::new(&self.column).with_outliers(true), Timeline::with_date_order);
        let (dates, order, warnings) = timeline.dates(corpus).map_err(Error::stage)?;
        let read = |written: Written| {
            let orders = order.or(self.order).map_or([DateOrder::DayFirst, DateOrder::MonthFirst], |order| [order; 2]);
            match orders.map(|order| written.read(order)) {
                [Some(one), Some(other)] if one == other => Ok(one),
                [Some(one), None] | [None, Some(one)] => Ok(one),
                _ => Err(Error::setting("split", "has a date that cannot be read for sure: write it like 2024-01-31")),
            }
        };
        let (a, b) = (a.map(read).transpose()?, read(b)?);
        let name = |period: When| period.period(period.precision);

        let mut sides = vec![None; corpus.len()];
        for (row, when) in dates {
            let place = |period: When| when.period(period.precision).cmp(&name(period));
            // A date that gives only its year lies on no sure side of a day inside that year.
            let straddles = |period: When| {
                when.precision > period.precision
                    && period.period(when.precision) == name(when)
                    && (a.is_some() || when.day < period.day)
            };
            if a.into_iter().chain([b]).any(straddles) {
                let (column, precision, record) = (&self.column, when.precision, row + 1);
                let problem = format!("is finer than `{column}`, which gives only the {precision} in record {record}");
                return Err(Error::setting("split", problem));
            }
            sides[row] = match (a.map(place), place(b)) {
                (None, in_b) => Some(if in_b.is_lt() { Side::A } else { Side::B }),
                (Some(in_a), in_b) => in_b.is_eq().then_some(Side::B).or(in_a.is_eq().then_some(Side::A)),
            };
        }
        let names = match a {
            Some(a) => [a, b].map(|period| format!("in {}", name(period))),
            None => ["before", "from"].map(|word| format!("{word} {}", name(b))),
        };
        Ok(Parted { sides, names, warnings })
    }
}

impl FromStr for Split {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.split_once('=').map_or_else(|| Self::new(text), |(column, at)| Self::new(column).at(at)))
    }
}
