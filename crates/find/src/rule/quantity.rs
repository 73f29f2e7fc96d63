//! Rules that give a number for each note.

use noteshift_core::{Candidate, Column, FindingKind, Reading, SharedColumn, Span, Texts, Unit};
use noteshift_text::Key;
use serde::{Deserialize, Serialize};

use super::{Rule, Test};
use crate::finders::{length, numbers, times};
use crate::index::{Index, Numbers, Postings, Read};

/// A quantity's scale is cut into this many equal shares of the notes.
const STEPS: usize = 40;

/// A note's number and where it was read, if the note has one.
pub(crate) type Measurement = Option<(f64, Vec<Span>)>;

/// What is measured.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "measure", rename_all = "snake_case")]
pub(crate) enum Measure {
    Number(numbers::Context),
    Age,
    Duration,
    DateGap,
    Length,
    Prose,
}

impl Measure {
    fn key(&self) -> Key {
        Key::of(match self {
            Self::Number(context) => return context.key(),
            Self::Age => "age",
            Self::Duration => "duration",
            Self::DateGap => "date gap",
            Self::Length => "length",
            Self::Prose => "prose",
        })
    }

    fn take(&self, note: &Read) -> Measurement {
        let document = &note.document;
        match self {
            Self::Number(context) => {
                numbers::measure(note, context.key()).map(|(number, spans)| (context.converter()(number), spans))
            }
            Self::Age => times::NoteTimes::read(document).age,
            Self::Duration => times::NoteTimes::read(document).duration,
            Self::DateGap => times::NoteTimes::read(document).date_gap,
            Self::Length => length::words(document),
            Self::Prose => length::prose(document),
        }
    }

    /// Every number that a note has, after its measure's key. Those of a context are in the base unit of their kind.
    pub(crate) fn all_in(note: &Read) -> Vec<(Key, f64)> {
        let times::NoteTimes { age, duration, date_gap } = times::NoteTimes::read(&note.document);
        let of_times = [(Self::Age, age), (Self::Duration, duration), (Self::DateGap, date_gap)];
        let taken = of_times.into_iter().chain([Self::Length, Self::Prose].map(|own| (own.clone(), own.take(note))));
        taken.filter_map(|(measure, taken)| Some((measure.key(), taken?.0))).chain(numbers::all_in(note)).collect()
    }

    /// Each row that has a number, with that number. `None` if few have.
    fn gathered(&self, postings: &Postings) -> Option<Vec<(usize, f64)>> {
        let Numbers { rows, numbers, .. } = postings.numbers(self.key())?;
        let (rows, numbers) = (rows.read(), numbers.read());
        let convert = if let Self::Number(context) = self { Some(context.converter()) } else { None };
        let converted = numbers.iter().map(|&number| convert.as_ref().map_or(number, |convert| convert(number)));
        Some(rows.iter().map(|&row| row as usize).zip(converted).collect())
    }

    /// The candidate, unless few notes have a number or all have the same. `label` is given the median.
    pub(crate) fn candidate(self, texts: &Texts<'_>, label: impl FnOnce(f64) -> String) -> Option<Candidate> {
        let values = self.gathered(Index::of(texts).postings(texts))?;
        let mut sorted: Vec<f64> = values.iter().map(|&(_, value)| value).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        if sorted.first() == sorted.last() {
            return None;
        }
        let quantiles = (0..=STEPS).map(|step| sorted[((sorted.len() - 1) * step + STEPS / 2) / STEPS]).collect();
        let mut quantity = Quantity { measure: self, quantiles, mean_rank: 0.0 };
        quantity.mean_rank = sorted.iter().map(|&value| quantity.rank(value)).sum::<f64>() / sorted.len() as f64;
        let strengths: Column = values.into_iter().map(|(row, value)| (row, quantity.strength(value))).collect();
        let rule = Rule::new(label(quantity.percentile(50)), Test::Quantity(quantity));
        Some(rule.candidate(SharedColumn::new(strengths, texts.scratch())))
    }
}

/// A measure that is tested by its rank among the notes that it was proposed for, so that outliers count for little and a
/// note without it counts for nothing.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Quantity {
    #[serde(flatten)]
    measure: Measure,
    quantiles: Vec<f64>,
    mean_rank: f64,
}

impl Quantity {
    pub(super) fn is_complete(&self) -> bool {
        self.quantiles.len() == STEPS + 1 && self.quantiles.is_sorted()
    }

    fn percentile(&self, percent: usize) -> f64 {
        self.quantiles[percent * STEPS / 100]
    }

    fn rank(&self, value: f64) -> f64 {
        let below = self.quantiles.partition_point(|&other| other < value);
        let up_to = self.quantiles.partition_point(|&other| other <= value);
        (below + up_to) as f64 / (2 * self.quantiles.len()) as f64
    }

    fn strength(&self, value: f64) -> f32 {
        (self.rank(value) - self.mean_rank) as f32
    }

    pub(super) fn kind(&self) -> FindingKind {
        match self.measure {
            Measure::Length => FindingKind::Length,
            Measure::Prose => FindingKind::Format,
            _ => FindingKind::Number,
        }
    }

    /// A time can run from minutes to years, so it is shown as the share of notes above the median.
    pub(super) fn unit(&self) -> Unit {
        if matches!(self.measure, Measure::Duration | Measure::DateGap) { Unit::Share } else { Unit::Mean }
    }

    pub(super) fn definition(&self, label: &str) -> String {
        let [low, high] = [5, 95].map(|percent| Unit::Mean.format(self.percentile(percent)));
        let trimmed = format!("Values below {low} or above {high} count as those.");
        let median = times::in_words(self.percentile(50));
        match &self.measure {
            Measure::Number(context) => format!(
                "The number in “{label}”{}, over the notes that have one; of several, the middle one. {trimmed}",
                if context.has_unit() { ", converted from any like unit" } else { "" }
            ),
            Measure::Age => {
                format!("The first age that a note states, in years, over the notes that state one. {trimmed}")
            }
            Measure::Duration => {
                format!("Of the notes that mention lengths of time, those whose middle one is over {median}.")
            }
            Measure::DateGap => format!(
                "Of the notes with two or more full dates, those whose middle gap from one date to the next is over {median}."
            ),
            Measure::Length => "The number of words, counted by white space.".to_owned(),
            Measure::Prose => {
                "Words of grammar, such as “the”, “was” and “of”, in every 100. Shorthand has few, and prose many."
                    .to_owned()
            }
        }
    }

    fn value(&self, number: f64) -> f64 {
        match self.measure {
            Measure::Length | Measure::Prose => number,
            // One typo would otherwise decide the mean.
            Measure::Number(_) | Measure::Age => number.clamp(self.percentile(5), self.percentile(95)),
            Measure::Duration | Measure::DateGap => f64::from(number > self.percentile(50)),
        }
    }

    pub(super) fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let index = Index::of(texts);
        let is_absent = index.surely_lacks(row, |postings| Some(postings.numbers(self.measure.key())?.members()));
        let taken = if is_absent { None } else { self.measure.take(&index.read(texts, row)) };
        let Some((number, spans)) = taken else { return Reading::default() };
        Reading::new(Some(self.value(number)), self.strength(number), spans)
    }

    /// The value of every note, if the finders have gathered this measure from them.
    pub(super) fn known_values(&self, texts: &Texts<'_>) -> Option<Vec<Option<f64>>> {
        let (numbers, mut values) = (self.measure.gathered(Index::of(texts).gathered()?)?, vec![None; texts.len()]);
        numbers.into_iter().for_each(|(row, number)| values[row] = Some(self.value(number)));
        Some(values)
    }
}

/// The middle one of a note's numbers.
pub(crate) fn median(mut numbers: Vec<(f64, Span)>) -> Measurement {
    numbers.sort_by(|x, y| x.0.total_cmp(&y.0));
    let &(value, span) = numbers.get(numbers.len().checked_sub(1)? / 2)?;
    Some((value, vec![span]))
}
