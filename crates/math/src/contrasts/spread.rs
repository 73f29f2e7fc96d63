//! How far a column's sum moves over all the labellings, worked out without drawing any.
//!
//! Nothing here reads which side a unit is really on, so a test on this scale is exact.

use noteshift_core::Column;

use super::layout::{ABSENT, Layout, PAIRED};

/// Room for the sums of one column after another.
pub(super) struct Spreads<'a> {
    layout: &'a Layout,
    by_unit: Vec<f64>,
    by_cell: Vec<f64>,
}

impl<'a> Spreads<'a> {
    pub(super) fn new(layout: &'a Layout) -> Self {
        Self { layout, by_unit: vec![0.0; layout.units()], by_cell: vec![0.0; layout.cells.len()] }
    }

    /// The variance of a column's sum under weights that are not yet scaled, and its total in each cell that has any.
    pub(super) fn of(&mut self, column: &Column) -> (f64, Vec<(u32, f32)>) {
        let Layout { seats, cells, blocks, .. } = self.layout;
        let mut touched = Vec::new();
        for (row, value) in column.iter() {
            let (cell, value) = (seats[row].cell as usize, f64::from(value));
            self.by_unit[seats[row].unit as usize] += if cell == PAIRED[1] { -value } else { value };
            if self.by_cell[cell] == 0.0 {
                touched.push(cell);
            }
            self.by_cell[cell] += value;
        }
        touched.sort_unstable();
        touched.dedup();

        // A unit adds the square of its sum less what its cells' means lead one to expect. The square of that last part
        // is there for every unit, so it is added cell by cell.
        let mean = |cell: usize| self.by_cell[cell] / cells[cell].notes.max(1.0);
        let chance = |cell: usize| {
            let units = cells[cell].block.map(|block| blocks[block].units.len() as f64);
            cells[cell].share * (1.0 - cells[cell].share) * units.map_or(1.0, |units| units / (units - 1.0).max(1.0))
        };
        let (mut variance, mut last) = (0.0, (ABSENT, 0.0, 0.0));
        for &row in column.rows() {
            let (unit, cell) = (seats[row as usize].unit as usize, seats[row as usize].cell as usize);
            if cell != last.0 {
                last = (cell, chance(cell), mean(cell));
            }
            let sum = std::mem::take(&mut self.by_unit[unit]);
            let expected = cells[cell].block.map_or(0.0, |block| match blocks[block].sizes_of(unit) {
                &[size] => f64::from(size) * last.2,
                sizes => {
                    sizes.iter().zip(blocks[block].cells.clone()).map(|(&n, cell)| f64::from(n) * mean(cell)).sum()
                }
            });
            variance += last.1 * sum * (sum - 2.0 * expected);
        }
        for (cell, block) in touched.iter().filter_map(|&cell| Some((cell, &blocks[cells[cell].block?]))) {
            let overlaps = &block.overlaps[(cell - block.cells.start) * block.cells.len()..];
            let expected: f64 = block.cells.clone().zip(overlaps).map(|(other, overlap)| mean(other) * overlap).sum();
            variance += chance(cell) * mean(cell) * expected;
        }
        let totals = touched.into_iter().map(|cell| (cell as u32, std::mem::take(&mut self.by_cell[cell]) as f32));
        (variance, totals.collect())
    }
}
