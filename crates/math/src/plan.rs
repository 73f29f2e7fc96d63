//! Which notes a test compares, and with which they may change sides.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::contrasts::Layout;
use crate::{Design, Rng};

/// Units that span the same strata are shuffled among themselves, with all their notes, if each side has this many.
const FEWEST_ALIKE: usize = 5;

/// The notes that one unit has in one stratum.
struct Piece {
    stratum: usize,
    /// How many it has on sides A and B.
    notes: [usize; 2],
    /// How many of those take part.
    compared: [usize; 2],
}

/// Units that could stand in for each other, because they take part with the same strata.
#[derive(Default)]
struct Block {
    /// Each unit's pieces, in order of stratum.
    units: Vec<Vec<usize>>,
    has_spanning_units: bool,
}

pub(crate) struct Plan<'a> {
    design: &'a Design,
    pieces: Vec<Piece>,
    piece_of: Vec<usize>,
    blocks: Vec<Block>,
}

impl<'a> Plan<'a> {
    pub(crate) fn of(design: &'a Design, rng: &mut Rng) -> Self {
        let (mut numbers, mut pieces, mut piece_of) = (FxHashMap::default(), Vec::new(), Vec::new());
        let mut units = vec![Vec::new(); design.unit_count()];
        for (row, (&unit, &stratum)) in design.unit_of().iter().zip(design.stratum_of()).enumerate() {
            let piece = *numbers.entry((unit, stratum)).or_insert_with(|| {
                units[unit].extend(design.is_matched(row).then_some(pieces.len()));
                pieces.push(Piece { stratum, notes: [0; 2], compared: [0; 2] });
                pieces.len() - 1
            });
            pieces[piece].notes[design.place(row)] += 1;
            piece_of.push(piece);
        }
        units.retain(|unit| !unit.is_empty());
        units.iter_mut().for_each(|unit| unit.sort_by_key(|&piece| pieces[piece].stratum));
        let mut plan = Self { design, pieces, piece_of, blocks: Vec::new() };
        plan.blocks = plan.blocks_of(units, rng);
        plan
    }

    /// A unit that spans strata moves as one, so it cannot be shuffled in each. It takes part in the strata where it is on
    /// both sides; or else in all, if enough units span just those; or else in that of one of its notes.
    fn blocks_of(&self, units: Vec<Vec<usize>>, rng: &mut Rng) -> Vec<Block> {
        let strata = |unit: &[usize]| Vec::from_iter(unit.iter().map(|&piece| self.pieces[piece].stratum));
        let mut alike: FxHashMap<Vec<usize>, [usize; 2]> = FxHashMap::default();
        for unit in units.iter().filter(|unit| unit.len() > 1) {
            if let Some(side) = self.only_side(unit, |piece| piece.notes) {
                alike.entry(strata(unit)).or_default()[side] += 1;
            }
        }
        let mut blocks: BTreeMap<Vec<usize>, Block> = BTreeMap::new();
        for mut unit in units {
            let (spans, is_paired) = (unit.len() > 1, |&piece: &usize| !self.pieces[piece].notes.contains(&0));
            let has_company = || {
                self.only_side(&unit, |piece| piece.notes).is_some()
                    && alike[&strata(&unit)].iter().all(|&units| units >= FEWEST_ALIKE)
            };
            if unit.iter().any(is_paired) {
                unit.retain(is_paired);
            } else if spans && !has_company() {
                let notes = unit.iter().flat_map(|&piece| vec![piece; self.pieces[piece].notes.iter().sum()]);
                let notes = Vec::from_iter(notes);
                unit = vec![notes[rng.random_range(..notes.len())]];
            }
            let block = blocks.entry(strata(&unit)).or_default();
            block.has_spanning_units |= spans;
            block.units.push(unit);
        }
        blocks.into_values().collect()
    }

    /// The side, as 0 or 1, that has all of a unit's notes.
    fn only_side(&self, unit: &[usize], counts: fn(&Piece) -> [usize; 2]) -> Option<usize> {
        (0..2).find(|side| unit.iter().all(|&piece| counts(&self.pieces[piece])[1 - side] == 0))
    }

    fn one_sided_units(&self, block: &Block) -> [usize; 2] {
        let side = |unit: &Vec<usize>| self.only_side(unit, |piece| piece.notes);
        [0, 1].map(|own| block.units.iter().filter(|unit| side(unit) == Some(own)).count())
    }

    pub(crate) fn smallest_p_value(&self) -> f64 {
        // Swapping every label gives the same statistic, so the mirror image of the real labels ties with them.
        let (mut log_labellings, mut ties) = (0.0, 2.0);
        for block in &self.blocks {
            let [a, b] = self.one_sided_units(block);
            let log_choices: f64 = (1..=a.min(b)).map(|i| ((a.max(b) + i) as f64 / i as f64).ln()).sum();
            log_labellings += log_choices + (block.units.len() - a - b) as f64 * std::f64::consts::LN_2;
            if a != b && a.min(b) > 0 {
                ties = 1.0;
            }
        }
        ties * (-log_labellings).exp()
    }

    pub(crate) fn layout(mut self, rng: &mut Rng) -> Layout {
        let blocks = std::mem::take(&mut self.blocks);
        blocks.iter().for_each(|block| self.choose_counts(block, rng));
        let side = |unit: &Vec<usize>| self.only_side(unit, |piece| piece.compared);

        let mut layout = Layout::new(self.piece_of.len());
        // For each piece, the seats of its notes from A and from B.
        let mut seats = vec![Default::default(); self.pieces.len()];
        for unit in blocks.iter().flat_map(|block| &block.units).filter(|unit| side(unit).is_none()) {
            let own = layout.add_paired();
            unit.iter().for_each(|&piece| seats[piece] = own);
        }
        for block in &blocks {
            let (units, in_a): (Vec<&Vec<usize>>, Vec<bool>) =
                block.units.iter().filter_map(|unit| Some((unit, side(unit)? == 0))).unzip();
            let pieces = || units.iter().copied().flatten().copied();
            let sizes = pieces().map(|piece| self.pieces[piece].compared.iter().sum::<usize>() as f32).collect();
            pieces().zip(layout.add_block(in_a, sizes)).for_each(|(piece, seat)| seats[piece] = [seat; 2]);
        }
        for row in self.compared_rows(rng) {
            layout.seat(row, seats[self.piece_of[row]][self.design.place(row)]);
        }
        layout
    }

    /// Settles how many of each piece's notes from A and from B take part.
    ///
    /// A unit on both sides gives each the same number. One note less the mean of four is skewed even when nothing has
    /// shifted, and swapping sides would take that for a difference.
    ///
    /// When nearly all one-sided units are on the same side, they have nothing to be compared with. Up to half of the
    /// two-sided units then give only their notes from the other side.
    fn choose_counts(&mut self, block: &Block, rng: &mut Rng) {
        let [only_a, only_b] = self.one_sided_units(block);
        let (mut paired, single): (Vec<_>, Vec<_>) =
            block.units.iter().partition(|unit| self.only_side(unit, |piece| piece.notes).is_none());
        paired.shuffle(rng);
        let lent = (only_a.max(only_b) / 4).saturating_sub(only_a.min(only_b)).min(paired.len() / 2);
        for (turn, unit) in paired.into_iter().enumerate() {
            for &piece in unit {
                let [a, b] = self.pieces[piece].notes;
                self.pieces[piece].compared = match (turn < lent, only_a < only_b) {
                    (true, true) => [a, 0],
                    (true, false) => [0, b],
                    (false, _) => [a.min(b); 2],
                };
            }
        }
        for stratum in 0..single.first().map_or(0, |unit| unit.len()) {
            // The side with more of a stratum has larger pieces in it, which must not give that side away.
            let usual = |(side, units): (usize, usize)| {
                let notes: usize = single.iter().map(|unit| self.pieces[unit[stratum]].notes[side]).sum();
                (block.has_spanning_units && units > 0).then(|| (2 * notes + units) / (2 * units))
            };
            let most = [(0, only_a), (1, only_b)].into_iter().filter_map(usual).min().unwrap_or(usize::MAX);
            for unit in &single {
                let piece = &mut self.pieces[unit[stratum]];
                piece.compared = piece.notes.map(|notes| notes.min(most));
            }
        }
    }

    /// A random choice of rows that gives each piece its count.
    fn compared_rows(&self, rng: &mut Rng) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.piece_of.len()).collect();
        if self.pieces.iter().any(|piece| piece.compared != piece.notes) {
            let mut wanted = Vec::from_iter(self.pieces.iter().map(|piece| piece.compared));
            rows.shuffle(rng);
            rows.retain(|&row| {
                let wanted = &mut wanted[self.piece_of[row]][self.design.place(row)];
                wanted.checked_sub(1).map(|left| *wanted = left).is_some()
            });
        }
        rows
    }
}
