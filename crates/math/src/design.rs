//! Which notes depend on each other and which are alike, and so how their sides may be compared.

use noteshift_core::{Feed, Note, Pool, Side, Strata};
use rustc_hash::FxHashMap;

use crate::plan::Plan;
use crate::{Contrasts, rng};

/// The independent units of a pool, which are its groups and each note that has no group, and its strata.
///
/// When nothing has shifted, a unit found on one side could as well have been on the other, and a unit found on both
/// could as well have had its sides swapped. Ungrouped notes with equal text are one unit, because a text that stands
/// on both sides says nothing about how they differ. With strata, all of that holds only among notes that are alike.
#[derive(Clone, Debug)]
pub struct Design {
    unit_of: Vec<usize>,
    unit_count: usize,
    count_a: usize,
    stratum_of: Vec<usize>,
    /// How many notes each stratum has on sides A and B.
    strata: Vec<[usize; 2]>,
    weights: Vec<f32>,
}

impl Design {
    /// The design of a pool, with its strata.
    pub fn of(pool: &Pool<'_>) -> Self {
        let notes = || pool.notes().iter().copied();
        Self::new(Note::units(notes()), pool.rows(Side::A).len(), pool.strata().map(|strata| strata.number(notes())))
    }

    /// The design of a feed, within any strata. Here each copy of a text is a unit of its own.
    pub fn of_feed(feed: &Feed<'_>, strata: Option<&Strata>) -> Self {
        let (notes, mut numbers) = (feed.notes(), FxHashMap::default());
        let number = |row: usize| {
            let next = numbers.len();
            *numbers.entry(notes[row].group().ok_or(row)).or_insert(next)
        };
        let stratum_of = strata.map(|strata| strata.number(notes.iter().copied()));
        Self::new((0..notes.len()).map(number).collect(), feed.rows(Side::A).len(), stratum_of)
    }

    fn new(unit_of: Vec<usize>, count_a: usize, stratum_of: Option<Vec<usize>>) -> Self {
        let count = |numbers: &[usize]| numbers.iter().max().map_or(0, |last| last + 1);
        let stratum_of = stratum_of.unwrap_or_else(|| vec![0; unit_of.len()]);
        let (unit_count, strata) = (count(&unit_of), vec![[0; 2]; count(&stratum_of)]);
        let mut design = Self { unit_of, unit_count, count_a, stratum_of, strata, weights: Vec::new() };
        design.strata = design.count_in_strata(|_| true);
        design.weights = design.weights_among(|_| true).into_iter().map(|weight| weight as f32).collect();
        design
    }

    /// The unit of each row.
    pub fn unit_of(&self) -> &[usize] {
        &self.unit_of
    }

    /// The number of units.
    pub fn unit_count(&self) -> usize {
        self.unit_count
    }

    /// The side of a row.
    pub fn side(&self, row: usize) -> Side {
        if row < self.count_a { Side::A } else { Side::B }
    }

    /// 0 for a row of A, and 1 for one of B.
    pub(crate) fn place(&self, row: usize) -> usize {
        usize::from(row >= self.count_a)
    }

    /// The stratum of each row. A pool with no strata is one.
    pub fn stratum_of(&self) -> &[usize] {
        &self.stratum_of
    }

    /// How many notes each stratum has on sides A and B.
    pub fn strata(&self) -> &[[usize; 2]] {
        &self.strata
    }

    /// Whether there are several strata.
    pub fn is_stratified(&self) -> bool {
        self.strata.len() > 1
    }

    /// Whether a row has a like on the other side.
    pub fn is_matched(&self, row: usize) -> bool {
        !self.strata[self.stratum_of[row]].contains(&0)
    }

    /// How much each row counts, so that both sides have the same mix of strata. They average 1 on each side.
    ///
    /// A note counts by the other side's share of its stratum. These are Mantel and Haenszel's weights, and those that
    /// the contrasts test. A note with no like counts for nothing.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The weights if only some rows are compared.
    pub(crate) fn weights_among(&self, is_compared: impl Fn(usize) -> bool) -> Vec<f64> {
        let strata = self.count_in_strata(&is_compared);
        let (notes, all) = (sum(&strata), strata.iter().copied().map(information).sum::<f64>());
        let weight = |row: usize| match strata[self.stratum_of[row]] {
            counts if !is_compared(row) || counts.contains(&0) => 0.0,
            counts => information(counts) / all * (notes[self.place(row)] as f64 / counts[self.place(row)] as f64),
        };
        (0..self.unit_of.len()).map(weight).collect()
    }

    /// How many notes are worth, as a share of their worth with no strata. It falls as the sides' mixes part.
    pub fn overlap(&self) -> f64 {
        self.strata.iter().copied().map(information).sum::<f64>() / information(sum(&self.strata))
    }

    /// Takes from a value for each row what its stratum adds to it, if there are strata.
    pub fn centre_in_strata<'a>(&self, values: impl IntoIterator<Item = &'a mut f32>) {
        self.centre(values, |_| 0);
    }

    /// The same, for each side of a stratum apart.
    pub fn centre_in_sides_of_strata<'a>(&self, values: impl IntoIterator<Item = &'a mut f32>) {
        self.centre(values, |row| self.place(row));
    }

    fn centre<'a>(&self, values: impl IntoIterator<Item = &'a mut f32>, part: impl Fn(usize) -> usize) {
        if !self.is_stratified() {
            return;
        }
        let values = Vec::from_iter(values);
        let mut sums = vec![[(0.0, 0.0); 2]; self.strata.len()];
        for (row, value) in values.iter().enumerate() {
            let (sum, count) = &mut sums[self.stratum_of[row]][part(row)];
            (*sum, *count) = (*sum + f64::from(**value), *count + 1.0);
        }
        for (row, value) in values.into_iter().enumerate() {
            let (sum, count) = sums[self.stratum_of[row]][part(row)];
            *value = if self.is_matched(row) { *value - (sum / count) as f32 } else { 0.0 };
        }
    }

    /// How many of some rows each stratum has on sides A and B.
    pub fn count_in_strata(&self, is_counted: impl Fn(usize) -> bool) -> Vec<[usize; 2]> {
        let mut strata = vec![[0; 2]; self.strata.len()];
        let rows = (0..self.unit_of.len()).filter(|&row| is_counted(row));
        rows.for_each(|row| strata[self.stratum_of[row]][self.place(row)] += 1);
        strata
    }

    /// The smallest p-value that a test with this many permutations can be expected to give, whatever the notes say.
    pub fn smallest_p_value(&self, permutations: usize) -> f64 {
        Plan::of(self, &mut rng(0, "permutations")).smallest_p_value().clamp(1.0 / (permutations + 1) as f64, 1.0)
    }

    /// The real labelling and `permutations` random ones.
    ///
    /// Units on one side are compared with each other and shuffled whole. A unit on both sides is compared with itself,
    /// which cancels what is particular to that patient, and a coin decides whether its sides are swapped. Both happen
    /// within strata.
    pub fn contrasts(&self, permutations: usize, seed: u64) -> Contrasts {
        let mut rng = rng(seed, "permutations");
        Contrasts::new(Plan::of(self, &mut rng).layout(&mut rng), self.is_stratified(), permutations, seed)
    }
}

/// The inverse variance of a difference between so many notes of A and of B.
fn information([a, b]: [usize; 2]) -> f64 {
    a as f64 * b as f64 / (a + b).max(1) as f64
}

fn sum(strata: &[[usize; 2]]) -> [usize; 2] {
    [0, 1].map(|side| strata.iter().map(|counts| counts[side]).sum())
}
