//! Which notes depend on each other, and so how their sides may be relabelled.

use std::collections::HashMap;

use ndarray::Array2;
use noteshift_core::{Feed, Note, Pool, Side};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Contrasts, Rng, rng};

/// The independent units of a pool: its groups, and each note that has no group.
///
/// When nothing has shifted, a unit found on one side could as well have been on the other, and a unit found on both
/// could as well have had its sides swapped. Ungrouped notes with equal text are one unit, because a text that stands
/// on both sides says nothing about how they differ.
#[derive(Clone, Debug)]
pub struct Design {
    unit_of: Vec<usize>,
    /// How many notes each unit has on sides A and B.
    counts: Vec<[usize; 2]>,
    count_a: usize,
}

impl Design {
    /// The design of a pool.
    pub fn of(pool: &Pool<'_>) -> Self {
        Self::of_units(Note::units(pool.notes().iter().copied()), pool.rows(Side::A).len())
    }

    /// The design of some rows of a feed, which must ascend. Here each copy of a text is a unit of its own.
    pub fn of_feed(feed: &Feed<'_>, rows: &[usize]) -> Self {
        let mut numbers = HashMap::new();
        let number = |&row: &usize| {
            let next = numbers.len();
            *numbers.entry(feed.notes()[row].group().ok_or(row)).or_insert(next)
        };
        let count_a = rows.partition_point(|row| feed.rows(Side::A).contains(row));
        Self::of_units(rows.iter().map(number).collect(), count_a)
    }

    fn of_units(unit_of: Vec<usize>, count_a: usize) -> Self {
        let mut counts = vec![[0; 2]; unit_of.iter().max().map_or(0, |last| last + 1)];
        for (row, &unit) in unit_of.iter().enumerate() {
            counts[unit][usize::from(row >= count_a)] += 1;
        }
        Self { unit_of, counts, count_a }
    }

    /// The unit of each row.
    pub fn unit_of(&self) -> &[usize] {
        &self.unit_of
    }

    /// The number of units.
    pub fn unit_count(&self) -> usize {
        self.counts.len()
    }

    /// The side of a row.
    pub fn side(&self, row: usize) -> Side {
        if row < self.count_a { Side::A } else { Side::B }
    }

    /// The smallest p-value that a test with this many permutations can be expected to give, whatever the notes say.
    pub fn smallest_p_value(&self, permutations: usize) -> f64 {
        let [a, b] = self.one_sided_units();
        let paired = self.counts.len() - a - b;
        let log_choices: f64 = (1..=a.min(b)).map(|i| ((a.max(b) + i) as f64 / i as f64).ln()).sum();
        // Swapping every label gives the same statistic, so the mirror image of the real labels ties with them.
        let ties = if a == b || a.min(b) == 0 { 2.0 } else { 1.0 };
        let exact = ties * (-log_choices - paired as f64 * std::f64::consts::LN_2).exp();
        exact.clamp(1.0 / (permutations + 1) as f64, 1.0)
    }

    /// The real labelling and `permutations` random ones.
    ///
    /// Units on one side are compared with each other and shuffled whole. A unit on both sides is compared with itself,
    /// which cancels what is particular to that patient, and a coin decides whether its sides are swapped.
    pub fn contrasts(&self, permutations: usize, seed: u64) -> Contrasts {
        let mut rng = rng(seed, "permutations");
        let counts = self.compared_counts(&mut rng);
        let rows = self.compared_rows(&counts, &mut rng);
        let (paired, single): (Vec<usize>, Vec<usize>) = (0..counts.len()).partition(|&unit| is_paired(counts[unit]));
        let size = |unit: usize| counts[unit].iter().sum::<usize>() as f32;
        let single_notes: f32 = single.iter().map(|&unit| size(unit)).sum();

        let mut in_a: Vec<bool> = single.iter().map(|&unit| counts[unit][0] > 0).collect();
        // The weight of each unit's notes from A and from B.
        let mut weights = vec![[0.0f32; 2]; counts.len()];
        let mut matrix = Array2::zeros((permutations + 1, self.unit_of.len()));
        for (labelling, mut contrast) in matrix.outer_iter_mut().enumerate() {
            if labelling > 0 {
                in_a.shuffle(&mut rng);
            }
            let notes_in_a: f32 = single.iter().zip(&in_a).filter(|(_, a)| **a).map(|(&unit, _)| size(unit)).sum();
            for (&unit, &a) in single.iter().zip(&in_a) {
                weights[unit] = [f32::from(a) - notes_in_a / single_notes; 2];
            }
            for &unit in &paired {
                weights[unit] = if labelling > 0 && rng.random() { [-0.5, 0.5] } else { [0.5, -0.5] };
            }
            for &row in &rows {
                contrast[row] = weights[self.unit_of[row]][usize::from(row >= self.count_a)];
            }
            let length = contrast.iter().map(|&w| f64::from(w).powi(2)).sum::<f64>().sqrt();
            if length > 0.0 {
                contrast /= length as f32;
            }
        }
        Contrasts::from_labellings(matrix)
    }

    /// How many of each unit's notes from A and from B take part.
    ///
    /// A unit on both sides gives each the same number. One note less the mean of four is skewed even when nothing has
    /// shifted, and swapping sides would take that for a difference.
    ///
    /// When nearly all one-sided units are on the same side, they have nothing to be compared with. Up to half of the
    /// two-sided units then give only their notes from the other side.
    fn compared_counts(&self, rng: &mut Rng) -> Vec<[usize; 2]> {
        let [only_a, only_b] = self.one_sided_units();
        let mut paired: Vec<usize> = (0..self.counts.len()).filter(|&unit| is_paired(self.counts[unit])).collect();
        paired.shuffle(rng);
        let lent = (only_a.max(only_b) / 4).saturating_sub(only_a.min(only_b)).min(paired.len() / 2);

        let mut counts = self.counts.clone();
        for (turn, &unit) in paired.iter().enumerate() {
            let [a, b] = counts[unit];
            counts[unit] = match (turn < lent, only_a < only_b) {
                (true, true) => [a, 0],
                (true, false) => [0, b],
                (false, _) => [a.min(b); 2],
            };
        }
        counts
    }

    /// A random choice of rows that gives each unit its `counts`.
    fn compared_rows(&self, counts: &[[usize; 2]], rng: &mut Rng) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.unit_of.len()).collect();
        if counts != self.counts {
            let mut wanted = counts.to_vec();
            rows.shuffle(rng);
            rows.retain(|&row| {
                let wanted = &mut wanted[self.unit_of[row]][usize::from(row >= self.count_a)];
                wanted.checked_sub(1).map(|left| *wanted = left).is_some()
            });
        }
        rows
    }

    fn one_sided_units(&self) -> [usize; 2] {
        [1, 0].map(|other| self.counts.iter().filter(|counts| counts[other] == 0).count())
    }
}

fn is_paired([a, b]: [usize; 2]) -> bool {
    a > 0 && b > 0
}
