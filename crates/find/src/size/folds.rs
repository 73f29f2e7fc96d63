//! How a column differs in the rows of each fold, all in one reading.

use std::array::from_fn;

pub(super) const FOLDS: usize = 5;
/// Room for the folds in whole vectors.
const LANES: usize = FOLDS.next_multiple_of(4);

/// A column in the rows that one fold is fitted to.
#[derive(Clone, Copy)]
pub(super) struct Described {
    /// Its |z|.
    pub(super) z: f32,
    pub(super) mean: f32,
    pub(super) spread: f32,
}

pub(super) struct Folds {
    /// For each row, its weight in each fold's contrast, and 1 for each fold that has it.
    rows: Vec<[[f32; LANES]; 2]>,
    counts: [f32; FOLDS],
}

impl Folds {
    /// Each contrast has a weight and a 1 for its rows, and two zeros for the others.
    pub(super) fn of(contrasts: [Vec<[f32; 2]>; FOLDS]) -> Self {
        let row = |row: usize| from_fn(|part| from_fn(|fold| contrasts.get(fold).map_or(0.0, |own| own[row][part])));
        let counts = contrasts.each_ref().map(|contrast| contrast.iter().map(|row| row[1]).sum());
        Self { rows: (0..contrasts[0].len()).map(row).collect(), counts }
    }

    pub(super) fn describe(&self, values: impl Iterator<Item = (usize, f32)>) -> [Described; FOLDS] {
        let [mut differences, mut sums, mut squares] = [[0.0f32; LANES]; 3];
        for (row, x) in values {
            let [weights, counts] = &self.rows[row];
            for fold in 0..LANES {
                differences[fold] += weights[fold] * x;
                sums[fold] += counts[fold] * x;
                squares[fold] += counts[fold] * x * x;
            }
        }
        from_fn(|fold| {
            let mean = sums[fold] / self.counts[fold];
            let spread = (squares[fold] / self.counts[fold] - mean.powi(2)).max(1e-6).sqrt();
            Described { z: differences[fold].abs() / spread, mean, spread }
        })
    }
}
