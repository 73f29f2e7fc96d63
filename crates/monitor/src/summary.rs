//! All that is kept of a period's notes.

use std::collections::BTreeMap;

use noteshift_core::{Embeddings, EncoderInfo};
use noteshift_io::digest;
use serde::{Deserialize, Serialize};

use crate::series::{Kind, Series};

/// A series in one period.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "[f32; 3]", from = "[f32; 3]")]
pub(crate) struct Value {
    pub(crate) value: f64,
    /// How many independent notes stand behind it.
    pub(crate) notes: f64,
    /// The standard deviation of one note, on the series' scale.
    pub(crate) spread: f64,
    /// Whether the true value may be lower.
    pub(crate) is_ceiling: bool,
}

impl Value {
    /// Rounded as it is stored, so that a monitor does the same whether or not it was saved.
    pub(crate) fn new(value: f64, notes: f64, spread: f64) -> Self {
        [value as f32, notes as f32, spread as f32].into()
    }

    /// On the arcsine scale, a note's standard deviation is 1 for any share.
    pub(crate) fn share(count: usize, of: usize, patients: usize) -> Self {
        Self::new(count as f64 / of as f64, patients as f64, 1.0)
    }

    /// `None` if there are no numbers, or they are too large to hold.
    pub(crate) fn mean(numbers: &[f64]) -> Option<Self> {
        let count = numbers.len() as f64;
        let mean = numbers.iter().sum::<f64>() / count;
        let variance = numbers.iter().map(|number| (number - mean).powi(2)).sum::<f64>() / count;
        Some(Self::new(mean, count, variance.sqrt())).filter(|own| own.value.is_finite() && own.spread.is_finite())
    }

    /// The variance that sampling alone gives it.
    pub(crate) fn noise(self) -> f64 {
        self.spread.powi(2) / self.notes
    }
}

impl From<Value> for [f32; 3] {
    fn from(own: Value) -> Self {
        [own.value as f32, own.notes as f32, own.spread as f32]
    }
}

impl From<[f32; 3]> for Value {
    fn from([value, notes, spread]: [f32; 3]) -> Self {
        Self { value: value.into(), notes: notes.into(), spread: spread.into(), is_ceiling: false }
    }
}

/// Counts of what many patients have, and an upper bound for all else.
///
/// To call a word new, one must know that it was rare, and a rare word may not be kept. So each is hashed to one of a few
/// ceilings, which holds the largest count among its words. Countless words share each ceiling.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) notes: usize,
    pub(crate) patients: usize,
    pub(crate) counts: BTreeMap<Series, usize>,
    ceilings: Vec<usize>,
}

impl Tally {
    /// What this many notes have, or fewer, leaves no trace.
    const LOWEST_CEILING: usize = 2;

    pub(crate) fn new(notes: usize, patients: usize, ceilings: usize) -> Self {
        Self { notes, patients, counts: BTreeMap::new(), ceilings: vec![Self::LOWEST_CEILING; ceilings] }
    }

    pub(crate) fn add(&mut self, series: &Series, count: usize, is_named: bool) {
        if is_named {
            self.counts.insert(series.clone(), count);
        } else if count > Self::LOWEST_CEILING
            && let Some(place) = self.place(series)
        {
            self.ceilings[place] = self.ceilings[place].max(count);
        }
    }

    fn place(&self, series: &Series) -> Option<usize> {
        let [low, high, ..] = *digest([series.kind.to_string().as_str(), &series.name]).as_bytes();
        usize::from(u16::from_le_bytes([low, high])).checked_rem(self.ceilings.len())
    }

    pub(crate) fn share(&self, count: usize) -> Option<Value> {
        (self.notes > 0).then(|| Value::share(count.min(self.notes), self.notes, self.patients))
    }

    fn value(&self, series: &Series) -> Option<Value> {
        match self.counts.get(series) {
            Some(&count) => self.share(count),
            None => Some(Value { is_ceiling: true, ..self.share(self.ceilings[self.place(series)?])? }),
        }
    }
}

/// The mean of a period's embeddings.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Centre {
    /// A hash of the encoder's settings, which change when its vectors do.
    encoder: String,
    notes: usize,
    /// The mean squared distance of a note from the mean.
    variance: f64,
    /// The length of one step of `mean`, whose whole numbers are short to write.
    step: f64,
    mean: Vec<i32>,
}

impl Centre {
    pub(crate) fn of(embeddings: &Embeddings, encoder: &EncoderInfo) -> Option<Self> {
        const STEPS_TO_A_DEVIATION: f64 = 100.0;
        let vectors = embeddings.view().mapv(f64::from);
        let mean = vectors.mean_axis(noteshift_core::ndarray::Axis(0))?;
        let variance = (&vectors - &mean).pow2().sum() / (vectors.nrows() - 1) as f64;
        let step = (variance / mean.len() as f64).sqrt() / STEPS_TO_A_DEVIATION;
        let settings = encoder.settings().flat_map(|(name, value)| [name, value]);
        (step > 0.0).then(|| Self {
            encoder: digest(settings).to_hex()[..8].to_owned(),
            notes: vectors.nrows(),
            variance: f64::from(variance as f32),
            step: f64::from(step as f32),
            mean: mean.iter().map(|part| (part / step).round() as i32).collect(),
        })
    }

    /// The distance between two means that sampling does not account for, as a share of the notes' own spread.
    pub(crate) fn distance(&self, other: &Self) -> Option<Value> {
        let apart = |(&x, &y): (&i32, &i32)| (f64::from(x) * self.step - f64::from(y) * other.step).powi(2);
        let squared: f64 = self.mean.iter().zip(&other.mean).map(apart).sum();
        let noise = self.variance / self.notes as f64 + other.variance / other.notes as f64;
        let variance = (self.variance + other.variance) / 2.0;
        (self.encoder == other.encoder && self.mean.len() == other.mean.len())
            .then(|| Value::new(((squared - noise).max(0.0) / variance).sqrt(), variance / noise, 1.0))
    }
}

/// Every series of one period.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) measures: BTreeMap<Series, Value>,
    /// It counts every row, even if there are no segments.
    pub(crate) segments: Tally,
    pub(crate) wording: Tally,
    pub(crate) centre: Option<Centre>,
}

impl Summary {
    pub(crate) fn tally(&self, kind: Kind) -> Option<&Tally> {
        if kind == Kind::Segment { Some(&self.segments) } else { kind.is_wording().then_some(&self.wording) }
    }

    pub(crate) fn value(&self, series: &Series) -> Option<Value> {
        match (self.tally(series.kind), self.measures.get(series)) {
            (Some(tally), _) => tally.value(series),
            // `inspect_feed` passes over a flaw that so few rows have.
            (None, None) if series.kind == Kind::Flaw => {
                Some(Value { is_ceiling: true, ..self.segments.share((self.segments.notes / 200).max(4))? })
            }
            (None, measure) => measure.copied(),
        }
    }

    pub(crate) fn series(&self) -> impl Iterator<Item = &Series> {
        self.measures.keys().chain(self.segments.counts.keys()).chain(self.wording.counts.keys())
    }
}
