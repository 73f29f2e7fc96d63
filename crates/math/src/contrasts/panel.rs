//! Sixty-four labellings, as one bit for each note.
//!
//! A note's weight is its bit less the share of its cell that is labelled A, scaled so that the weights have length 1.

use std::any::Any;
use std::ops::Range;

use noteshift_core::Column;
use pulp::Simd;
use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use rand::{Rng as _, RngExt};

use super::layout::{Block, Layout, PAIRED};
use crate::Rng;

pub(super) const LANES: usize = 64;

/// One for each lane, the lowest first. A byte is quicker to load than to shift out of a word.
type Bits = [u8; LANES / 8];

/// The bits of each byte, as numbers.
static FACTORS: [[f32; 8]; 256] = {
    let (mut factors, mut bit) = ([[0.0; 8]; 256], 0);
    while bit < 8 * 256 {
        factors[bit / 8][bit % 8] = ((bit / 8) >> (bit % 8) & 1) as f32;
        bit += 1;
    }
    factors
};

pub(super) struct Panel {
    /// For each note, the labellings that give it to A.
    pub(super) bits: Vec<Bits>,
    pub(super) shares: Vec<[f64; LANES]>,
    /// One over the length of each labelling's weights.
    pub(super) scales: [f64; LANES],
}

impl Panel {
    /// Random labellings. The first is the real one if `has_real`.
    #[inline(always)]
    pub(super) fn draw(simd: impl Simd, layout: &Layout, has_real: bool, rng: &mut Rng) -> Self {
        let real = u64::from(has_real);
        let mut units = Vec::with_capacity(layout.units());
        units.push(Bits::default());
        units.extend((0..layout.paired).map(|_| (rng.next_u64() | real).to_le_bytes()));
        let mut shares = Vec::from_iter(layout.cells.iter().map(|cell| [cell.share; LANES]));
        for block in &layout.blocks {
            shuffle(block, real, &mut units, rng);
            for (stratum, cell) in block.cells.clone().enumerate() {
                let of_unit = |unit: usize| (&units[unit], block.sizes_of(unit)[stratum]);
                let in_a = sum_bits(simd, block.units.clone(), |run| run.map(of_unit));
                shares[cell] = in_a.map(|in_a| in_a / layout.cells[cell].notes.max(1.0));
            }
        }
        let swapped = |cell: u32| if cell as usize == PAIRED[1] { u8::MAX } else { 0 };
        let bits =
            layout.seats.iter().map(|seat| units[seat.unit as usize].map(|byte| byte ^ swapped(seat.cell))).collect();
        let scale = |lane: usize| {
            let length = layout.length(|cell| shares[cell][lane]);
            if length > 0.0 { length.recip() } else { 0.0 }
        };
        let scales = std::array::from_fn(scale);
        Self { bits, shares, scales }
    }

    /// A column's weighted sum in each lane. `totals` has its plain sum in each cell.
    #[inline(always)]
    pub(super) fn sums(&self, simd: impl Simd, column: &Column, totals: &[(u32, f32)]) -> [f64; LANES] {
        let (rows, all) = (column.rows(), &self.bits[..]);
        let bits = |run: Range<usize>| rows[run].iter().map(move |&row| &all[row as usize]);
        let mut sums = match column.values() {
            Some(values) => sum_bits(simd, 0..rows.len(), |run| bits(run.clone()).zip(values[run].iter().copied())),
            None => sum_bits(simd, 0..rows.len(), |run| bits(run).map(|bits| (bits, 1.0))),
        };
        for &(cell, total) in totals {
            for (sum, share) in sums.iter_mut().zip(&self.shares[cell as usize]) {
                *sum -= f64::from(total) * share;
            }
        }
        for (sum, scale) in sums.iter_mut().zip(&self.scales) {
            *sum *= scale;
        }
        sums
    }

    /// The weights of one note.
    #[inline(always)]
    pub(super) fn weights(&self, layout: &Layout, row: usize) -> [f32; LANES] {
        let (bits, shares) = (u64::from_le_bytes(self.bits[row]), &self.shares[layout.seats[row].cell as usize]);
        let mut weights = [0.0; LANES];
        for (lane, weight) in weights.iter_mut().enumerate() {
            *weight = ((f64::from((bits >> lane) as u32 & 1) - shares[lane]) * self.scales[lane]) as f32;
        }
        weights
    }
}

/// Deals a block's units to the sides in every lane, so that A gets as many as it really has.
#[inline(always)]
fn shuffle(block: &Block, real: u64, units: &mut Vec<Bits>, rng: &mut Rng) {
    let mut wanted = [block.in_a.iter().filter(|&&is_a| is_a).count() as u32; LANES];
    let mut draws = [0u32; LANES];
    for (dealt, &is_a) in block.in_a.iter().enumerate() {
        rng.fill(&mut draws);
        let (left, mut bits) = ((block.in_a.len() - dealt) as u32, 0);
        for lane in 0..LANES {
            let is_picked = (((u64::from(draws[lane]) * u64::from(left)) >> 32) as u32) < wanted[lane];
            wanted[lane] = wanted[lane].wrapping_sub(is_picked.into());
            bits |= u64::from(is_picked) << lane;
        }
        units.push(((bits & !real) | (u64::from(is_a) & real)).to_le_bytes());
    }
}

/// For each lane, the sum of the values whose bit is set there. `entries` gives those of a run of `places`.
#[inline(always)]
fn sum_bits<'a, S: Simd, E: Iterator<Item = (&'a Bits, f32)>>(
    simd: S,
    places: Range<usize>,
    entries: impl Fn(Range<usize>) -> E,
) -> [f64; LANES] {
    // Few enough for f32 not to drift.
    const AT_ONCE: usize = 512;
    let (vectors, zero) = (LANES / S::F32_LANES, simd.splat_f32s(0.0));
    let mut sums = [0.0; LANES];
    for first in places.clone().step_by(AT_ONCE) {
        // Only the first few are used, and those stay in registers.
        let mut partial = [zero; LANES];
        for (bits, value) in entries(first..places.end.min(first + AT_ONCE)) {
            let value = simd.splat_f32s(value);
            for (vector, sum) in partial[..vectors].iter_mut().enumerate() {
                *sum = add_where_set(simd, *sum, value, bits, vector * S::F32_LANES);
            }
        }
        for (sum, &partial) in sums.iter_mut().zip(cast_slice::<_, f32>(&partial[..vectors])) {
            *sum += f64::from(partial);
        }
    }
    sums
}

/// Adds `value` to `sum` in the lanes whose bit is set, from the one at `first`.
#[inline(always)]
fn add_where_set<S: Simd>(simd: S, sum: S::f32s, value: S::f32s, bits: &Bits, first: usize) -> S::f32s {
    // AVX-512 takes the bits as they are.
    if let Some(&mask) = (&pulp::b16(u16::from_le_bytes(bits.as_chunks().0[first / 16])) as &dyn Any).downcast_ref() {
        return simd.select_f32s(mask, simd.add_f32s(sum, value), sum);
    }
    // A product with 0 or 1 is exact, fused or not.
    let factors = &FACTORS[usize::from(bits[first / 8])][first % 8..][..S::F32_LANES];
    simd.mul_add_e_f32s(pod_read_unaligned(cast_slice(factors)), value, sum)
}
