//! Properties that are a number for each note.

use noteshift_core::{Candidate, Column, FindingKind, Property, Quote, Reading, Span, Texts, Unit};

/// A note's number and where it was read, if the note has one.
pub(crate) type Measurement = Option<(f64, Vec<Span>)>;

/// How a quantity's size is reported.
#[derive(Clone, Copy)]
pub(crate) enum Summary {
    /// Its mean.
    Mean,
    /// Its mean, with values beyond the 5th and 95th percentiles counted as those. A stray lot number or typo would
    /// otherwise decide the mean.
    TrimmedMean,
    /// The share of values above the median, for a quantity that runs from minutes to years.
    AboveMedian,
}

/// A quantity that is tested by its rank among the notes that it was proposed for, so that outliers count for little
/// and a note without it counts for nothing.
pub(crate) struct Quantity<M> {
    kind: FindingKind,
    label: Quote,
    definition: Quote,
    summary: Summary,
    sorted: Vec<f64>,
    measure: M,
}

impl<M: Fn(&Texts<'_>, usize) -> Measurement + Send + Sync + 'static> Quantity<M> {
    /// The candidate, unless few of `rows` have a number or all have the same. `name` turns the median into a label
    /// and a definition.
    pub(crate) fn candidate(
        texts: &Texts<'_>,
        rows: impl Iterator<Item = usize>,
        kind: FindingKind,
        summary: Summary,
        measure: M,
        name: impl FnOnce(f64) -> (String, String),
    ) -> Option<Candidate> {
        let values: Vec<(usize, f64)> = rows.filter_map(|row| Some((row, measure(texts, row)?.0))).collect();
        let mut sorted: Vec<f64> = values.iter().map(|&(_, value)| value).collect();
        sorted.sort_by(f64::total_cmp);
        if sorted.len() < 2 * crate::index::fewest_notes(texts) || sorted.first() == sorted.last() {
            return None;
        }
        let (label, definition) = name(percentile(&sorted, 50));
        let quantity = Self { kind, label: label.into(), definition: definition.into(), summary, sorted, measure };
        let mut strengths = Column::default();
        values.into_iter().for_each(|(row, value)| strengths.push(row, quantity.centred_rank(value)));
        Some(Candidate::from_strengths(quantity, strengths))
    }

    fn centred_rank(&self, value: f64) -> f32 {
        let below = self.sorted.partition_point(|&other| other < value);
        let up_to = self.sorted.partition_point(|&other| other <= value);
        (below + up_to) as f32 / (2 * self.sorted.len()) as f32 - 0.5
    }
}

fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted[((sorted.len() - 1) * percent + 50) / 100]
}

impl<M: Fn(&Texts<'_>, usize) -> Measurement + Send + Sync + 'static> Property for Quantity<M> {
    fn kind(&self) -> FindingKind {
        self.kind
    }

    fn label(&self) -> Quote {
        self.label.clone()
    }

    fn definition(&self) -> Quote {
        let [low, high] = [5, 95].map(|percent| Unit::Mean.format(percentile(&self.sorted, percent)));
        match self.summary {
            Summary::TrimmedMean => {
                format!("{} Values below {low} or above {high} count as those.", self.definition).into()
            }
            _ => self.definition.clone(),
        }
    }

    fn unit(&self) -> Unit {
        match self.summary {
            Summary::AboveMedian => Unit::Share,
            _ => Unit::Mean,
        }
    }

    fn read(&self, texts: &Texts<'_>, row: usize) -> Reading {
        let Some((number, spans)) = (self.measure)(texts, row) else { return Reading::default() };
        let value = match self.summary {
            Summary::Mean => number,
            Summary::TrimmedMean => number.clamp(percentile(&self.sorted, 5), percentile(&self.sorted, 95)),
            Summary::AboveMedian => f64::from(number > percentile(&self.sorted, 50)),
        };
        Reading::new(Some(value), self.centred_rank(number), spans)
    }
}

/// The middle one of a note's numbers.
pub(crate) fn median(mut numbers: Vec<(f64, Span)>) -> Measurement {
    numbers.sort_by(|x, y| x.0.total_cmp(&y.0));
    let &(value, span) = numbers.get(numbers.len().checked_sub(1)? / 2)?;
    Some((value, vec![span]))
}
