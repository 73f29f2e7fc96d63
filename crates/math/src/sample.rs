//! A part of a large pool, for work that gains little from the rest.

use noteshift_core::Side;
use rand::RngExt;

use crate::{Design, rng};

impl Design {
    /// The rows of a random sample of the units, in order, with at most `most` on each side.
    pub fn sample(&self, most: usize, seed: u64) -> Vec<usize> {
        let mut rng = rng(seed, "sample");
        let turns: Vec<u64> = (0..self.unit_count()).map(|_| rng.random()).collect();
        let of = |side: Side| {
            let rows = (0..self.unit_of().len()).filter(|&row| self.side(row) == side);
            let mut rows = Vec::from_iter(rows.map(|row| (turns[self.unit_of()[row]], row)));
            if rows.len() > most {
                rows.select_nth_unstable(most);
                rows.truncate(most);
            }
            rows.into_iter().map(|(_, row)| row)
        };
        let mut rows = Vec::from_iter(of(Side::A).chain(of(Side::B)));
        rows.sort_unstable();
        rows
    }
}

/// For each of `len` rows, its place among `rows` if it is one of them.
///
/// # Panics
/// If one of `rows` is not below `len`.
pub fn places(rows: &[usize], len: usize) -> Vec<Option<u32>> {
    let mut places = vec![None; len];
    rows.iter().zip(0..).for_each(|(&row, place)| places[row] = Some(place));
    places
}
