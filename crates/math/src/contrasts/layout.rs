//! What all labellings have in common: the unit that a note moves with, and the notes that it is compared with.

use std::ops::Range;

/// The cells of notes that take no part, and of a two-sided unit's notes from A and from B.
pub(super) const ABSENT: usize = 0;
pub(super) const PAIRED: [usize; 2] = [1, 2];

/// A note's unit and cell. The default takes no part.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct Seat {
    pub(super) unit: u32,
    pub(super) cell: u32,
}

/// Notes whose weights are centred together: those of one block in one stratum.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) notes: f64,
    /// The chance that one of them is labelled A.
    pub(super) share: f64,
    /// Its place among the blocks, unless its units are paired or absent.
    pub(super) block: Option<usize>,
}

/// One-sided units that are shuffled among themselves.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) units: Range<usize>,
    pub(super) cells: Range<usize>,
    /// Whether each unit is really A's.
    pub(super) in_a: Vec<bool>,
    /// How many notes each unit has in each cell.
    sizes: Vec<f32>,
    /// For each two cells, the sum over the units of the product of those.
    pub(super) overlaps: Vec<f64>,
}

impl Block {
    pub(super) fn sizes_of(&self, unit: usize) -> &[f32] {
        &self.sizes[(unit - self.units.start) * self.cells.len()..][..self.cells.len()]
    }
}

/// Unit 0 stands for the notes that take no part. The two-sided units follow it, and then those of each block.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(super) seats: Vec<Seat>,
    pub(super) cells: Vec<Cell>,
    pub(super) paired: usize,
    pub(super) blocks: Vec<Block>,
}

impl Layout {
    pub(crate) fn new(rows: usize) -> Self {
        let cells = [0.0, 0.5, 0.5].map(|share| Cell { notes: 0.0, share, block: None }).into();
        Self { seats: vec![Seat::default(); rows], cells, paired: 0, blocks: Vec::new() }
    }

    pub(super) fn units(&self) -> usize {
        self.blocks.last().map_or(1 + self.paired, |block| block.units.end)
    }

    /// Adds a two-sided unit, before any block. It returns the seats of its notes from A and from B.
    pub(crate) fn add_paired(&mut self) -> [Seat; 2] {
        self.paired += 1;
        PAIRED.map(|cell| Seat { unit: self.paired as u32, cell: cell as u32 })
    }

    /// Adds a block. `sizes` has each unit's notes in each stratum, and the seats come back in that order.
    pub(crate) fn add_block(&mut self, in_a: Vec<bool>, sizes: Vec<f32>) -> impl Iterator<Item = Seat> + use<> {
        let strata = sizes.len() / in_a.len().max(1);
        let (units, cells) = (self.units()..self.units() + in_a.len(), self.cells.len()..self.cells.len() + strata);
        if strata > 0 {
            let share = in_a.iter().filter(|&&is_a| is_a).count() as f64 / in_a.len() as f64;
            let overlap = |pair: usize| {
                sizes.chunks(strata).map(|unit| f64::from(unit[pair / strata]) * f64::from(unit[pair % strata])).sum()
            };
            let overlaps = (0..strata * strata).map(overlap).collect();
            self.cells.resize(cells.end, Cell { notes: 0.0, share, block: Some(self.blocks.len()) });
            self.blocks.push(Block { units: units.clone(), cells: cells.clone(), in_a, sizes, overlaps });
        }
        units.flat_map(move |unit| cells.clone().map(move |cell| Seat { unit: unit as u32, cell: cell as u32 }))
    }

    pub(crate) fn seat(&mut self, row: usize, seat: Seat) {
        self.seats[row] = seat;
        self.cells[seat.cell as usize].notes += 1.0;
    }

    /// The length of a labelling's weights before they are scaled, if it gives A this share of each cell.
    pub(super) fn length(&self, share: impl Fn(usize) -> f64) -> f64 {
        let squares = self.cells.iter().enumerate().map(|(cell, own)| own.notes * share(cell) * (1.0 - share(cell)));
        squares.sum::<f64>().sqrt()
    }
}
