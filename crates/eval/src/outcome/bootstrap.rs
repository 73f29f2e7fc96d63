//! Intervals from resampling whole patients.

use std::f64::consts::TAU;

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
///
/// Resampling a few positives can only give those few again: if all were found, every resample finds all. So each
/// resample also has a best and a worst note of each class, weighted as in Jeffreys's prior. They are worth half a
/// group each on average, which matters only to a small class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bootstrap {
    resamples: usize,
    seed: u64,
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { resamples: 400, seed: noteshift_core::DEFAULT_SEED }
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
        let mut names = vec![0; notes.len()];
        for rows in notes.units() {
            let note = &notes.corpus().notes()[rows[0]];
            let digest = blake3::hash(note.group().unwrap_or(note.text()).as_bytes());
            let name = digest.as_bytes()[..8].iter().fold(0, |name, &byte| name << 8 | u64::from(byte));
            let mut rng = noteshift_math::rng(self.seed ^ name, "bootstrap");
            // Ungrouped copies of a text, such as "See scanned chart", are different patients' notes.
            for (copy, together) in (0..).zip(rows.chunks(if note.group().is_some() { rows.len() } else { 1 })) {
                let count = |draw: usize| if draw == 0 { 1 } else { poisson(rng.random()) };
                let drawn = Array1::from_shape_fn(counts.ncols(), count);
                for &row in together {
                    counts.row_mut(row).assign(&drawn);
                    names[row] = name.wrapping_add(copy);
                }
            }
        }
        Resamples { counts, names, seed: self.seed }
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

/// The resamples of one set of notes. The first draw is the real notes.
pub(super) struct Resamples {
    /// How often each note (row) is in each draw (column).
    counts: Array2<u8>,
    /// For each note, a number that stands for the notes that are drawn with it.
    names: Vec<u64>,
    seed: u64,
}

/// What a sample of one class may have lacked: the weight, in each draw, of a note on which the model is wholly right,
/// and of one on which it is wholly wrong.
pub(super) struct Unseen {
    pub(super) right: Draws,
    pub(super) wrong: Draws,
    /// How many independent units the class has.
    pub(super) units: usize,
}

impl Resamples {
    pub(super) fn draws(&self) -> usize {
        self.counts.ncols()
    }

    pub(super) fn draw(&self, index: usize) -> ArrayView1<'_, u8> {
        self.counts.column(index)
    }

    /// How many of these rows each draw holds.
    pub(super) fn count(&self, rows: impl IntoIterator<Item = usize>) -> Draws {
        let mut totals = Array1::<u32>::zeros(self.draws());
        for row in rows {
            totals.zip_mut_with(&self.counts.row(row), |total, &count| *total += u32::from(count));
        }
        totals.mapv(f64::from)
    }

    /// For the class that these rows make up. The weights depend on its groups alone, so the same patients stay paired.
    pub(super) fn unseen(&self, rows: impl IntoIterator<Item = usize>) -> Unseen {
        let mut names: Vec<u64> = rows.into_iter().map(|row| self.names[row]).collect();
        let notes = names.len();
        names.sort_unstable();
        names.dedup();
        let notes_a_unit = notes as f64 / names.len().max(1) as f64;
        let mut rng = noteshift_math::rng(names.iter().fold(self.seed, |seed, name| seed ^ name), "unseen notes");
        // Half a squared normal, by Box and Muller's rule, has the distribution Gamma(½).
        let mut weight = || -(1.0 - rng.random::<f64>()).ln() * (TAU * rng.random::<f64>()).cos().powi(2);
        let [right, wrong] = [(); 2]
            .map(|()| Draws::from_shape_fn(self.draws(), |draw| if draw == 0 { 0.0 } else { notes_a_unit * weight() }));
        Unseen { right, wrong, units: names.len() }
    }

    /// Each draw's mean of a value for every note.
    pub(super) fn mean(&self, values: &[f64]) -> Draws {
        let mut sums = Draws::zeros(self.draws());
        for (counts, value) in self.counts.outer_iter().zip(values) {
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
}
