//! Intervals from resampling whole patients.

use ndarray::{Array1, Array2, ArrayView1};
use noteshift_core::{Error, Interval, Labelled, Result};
use rand::RngExt;
use serde::Serialize;

/// A figure on the real notes, then on each resample. NaN marks where it is undefined, and never leaves this module.
pub(super) type Draws = Array1<f64>;

/// How intervals are drawn: a Poisson bootstrap of groups, and of the notes that have none.
///
/// How often a group is drawn depends on the seed and its name alone. A patient who is in two sets of notes is thus
/// drawn equally often in both, which pairs them when the sets are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bootstrap {
    resamples: usize,
    seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { resamples: 400, seed: 0 }
    }
}

impl Bootstrap {
    /// From 40 to 10,000 resamples. The default is 400, with the seed 0.
    pub fn new(resamples: usize, seed: u64) -> Result<Self> {
        if !(40..=10_000).contains(&resamples) {
            return Err(Error::setting("resamples", format!("must be from 40 to 10000, not {resamples}")));
        }
        Ok(Self { resamples, seed })
    }

    /// The number of resamples.
    pub fn resamples(self) -> usize {
        self.resamples
    }

    /// The seed.
    pub fn seed(self) -> u64 {
        self.seed
    }

    pub(super) fn resample(self, notes: &Labelled) -> Resamples {
        let mut counts = Array2::ones((notes.len(), self.resamples + 1));
        for rows in notes.units() {
            let note = &notes.corpus().notes()[rows[0]];
            let digest = blake3::hash(note.group().unwrap_or(note.text()).as_bytes());
            let name = digest.as_bytes()[..8].iter().fold(0, |name, &byte| name << 8 | u64::from(byte));
            let mut rng = noteshift_math::rng(self.seed ^ name, "bootstrap");
            // Ungrouped copies of a text, such as "See scanned chart", are different patients' notes.
            for together in rows.chunks(if note.group().is_some() { rows.len() } else { 1 }) {
                let count = |draw: usize| if draw == 0 { 1 } else { poisson(rng.random()) };
                let drawn = Array1::from_shape_fn(counts.ncols(), count);
                together.iter().for_each(|&row| counts.row_mut(row).assign(&drawn));
            }
        }
        Resamples(counts)
    }
}

/// The quantile of the Poisson distribution with mean 1.
fn poisson(mut quantile: f64) -> u8 {
    let (mut count, mut chance) = (0, (-1.0f64).exp());
    while quantile >= chance && count < 20 {
        quantile -= chance;
        count += 1;
        chance /= f64::from(count);
    }
    count
}

/// How often each note (row) is in each draw (column). The first draw is the real notes.
pub(super) struct Resamples(Array2<u8>);

impl Resamples {
    pub(super) fn draws(&self) -> usize {
        self.0.ncols()
    }

    pub(super) fn draw(&self, index: usize) -> ArrayView1<'_, u8> {
        self.0.column(index)
    }

    /// How many of these rows each draw holds.
    pub(super) fn count(&self, rows: impl IntoIterator<Item = usize>) -> Draws {
        let mut totals = Array1::<u32>::zeros(self.draws());
        for row in rows {
            totals.zip_mut_with(&self.0.row(row), |total, &count| *total += u32::from(count));
        }
        totals.mapv(f64::from)
    }

    /// Each draw's mean of a value for every note.
    pub(super) fn mean(&self, values: &[f64]) -> Draws {
        let mut sums = Draws::zeros(self.draws());
        for (counts, value) in self.0.outer_iter().zip(values) {
            sums.zip_mut_with(&counts, |sum, &count| *sum += value * f64::from(count));
        }
        sums / self.count(0..values.len())
    }
}

/// A figure with its 95% percentile interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure on the real notes.
    pub value: f64,
    /// The interval, which always holds the value.
    #[serde(flatten)]
    pub interval: Interval,
}

impl Estimate {
    /// `None` if the figure is undefined on the real notes. Resamples on which it is undefined are left out.
    pub(super) fn of(draws: &Draws) -> Option<Self> {
        let value = *draws.first().filter(|value| value.is_finite())?;
        let mut sorted: Vec<f64> = draws.iter().copied().filter(|value| value.is_finite()).collect();
        sorted.sort_by(f64::total_cmp);
        let tail = (sorted.len() - 1) / 40;
        let interval = Interval::new(sorted[tail].min(value), sorted[sorted.len() - 1 - tail].max(value));
        Some(Self { value, interval })
    }

    /// A share of `among` notes. Resampling cannot move a share of 0 or 1, so those get Wilson's interval.
    pub(super) fn of_share(draws: &Draws, among: usize) -> Option<Self> {
        let Self { value, interval } = Self::of(draws)?;
        let is_stuck = value == 0.0 || value == 1.0;
        Some(Self {
            value,
            interval: if is_stuck { noteshift_math::share_interval(value, among as f64) } else { interval },
        })
    }
}
