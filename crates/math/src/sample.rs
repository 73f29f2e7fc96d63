//! A part of a large pool, for work that gains little from the rest.

use noteshift_core::Side;
use rand::RngExt;

use crate::{Design, rng};

impl Design {
    /// The rows of a random sample of the units, in order, with at most `most` on each side.
    pub fn sample(&self, most: usize, seed: u64) -> Vec<usize> {
        // A unit gives more than this share of a side only once every other has given as much.
        let share = most.div_ceil(20).max(1);
        let mut rng = rng(seed, "sample");
        let turns: Vec<u64> = (0..self.unit_count()).map(|_| rng.random()).collect();
        let of = |side: Side| {
            let mut given = vec![0; self.unit_count()];
            let order = |row: usize| {
                let unit = self.unit_of()[row];
                given[unit] += 1;
                ((given[unit] - 1) / share, turns[unit], row)
            };
            let mut rows = Vec::from_iter((0..self.unit_of().len()).filter(|&row| self.side(row) == side).map(order));
            if rows.len() > most {
                rows.select_nth_unstable(most);
                rows.truncate(most);
            }
            rows.into_iter().map(|(.., row)| row)
        };
        let mut rows = Vec::from_iter(of(Side::A).chain(of(Side::B)));
        rows.sort_unstable();
        rows
    }

    /// Some rows, in order, and enough others for each of their units that is on both sides to be compared with itself.
    pub fn with_partners(&self, mut rows: Vec<usize>) -> Vec<usize> {
        let (mut drawn, places) = (vec![[0; 2]; self.unit_count()], places(&rows, self.unit_of().len()));
        rows.iter().for_each(|&row| drawn[self.unit_of()[row]][self.place(row)] += 1);
        for row in (0..places.len()).filter(|&row| places[row].is_none()) {
            let (drawn, side) = (&mut drawn[self.unit_of()[row]], self.place(row));
            if drawn[side] < drawn[1 - side] {
                drawn[side] += 1;
                rows.push(row);
            }
        }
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
