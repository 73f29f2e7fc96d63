//! Sixty-four labellings, as one bit for each note.
//!
//! A note's weight is its bit less the share of its cell that is labelled A, scaled so that the weights have length 1.

use std::any::Any;

use noteshift_core::Column;
use pulp::Simd;
use pulp::bytemuck::{cast_slice, pod_read_unaligned};
use rand::{Rng as _, RngExt};

use super::layout::{Block, Layout, PAIRED};
use crate::Rng;

pub(super) const LANES: usize = 64;

/// The bit of each lane, within its half of the 64.
const MASKS: [u32; LANES] = {
    let (mut masks, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        masks[lane] = 1 << (lane % 32);
        lane += 1;
    }
    masks
};

pub(super) struct Panel {
    /// For each note, the labellings that give it to A.
    pub(super) bits: Vec<u64>,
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
        units.push(0);
        units.extend((0..layout.paired).map(|_| rng.next_u64() | real));
        let mut shares = Vec::from_iter(layout.cells.iter().map(|cell| [cell.share; LANES]));
        for block in &layout.blocks {
            shuffle(block, real, &mut units, rng);
            for (stratum, cell) in block.cells.clone().enumerate() {
                let (bits, first) = (&units[block.units.clone()], block.units.start);
                let in_a = sum_bits(simd, bits.len(), |unit| (bits[unit], block.sizes_of(first + unit)[stratum]));
                shares[cell] = in_a.map(|in_a| in_a / layout.cells[cell].notes.max(1.0));
            }
        }
        let swapped = |cell: u32| if cell as usize == PAIRED[1] { u64::MAX } else { 0 };
        let bits = layout.seats.iter().map(|seat| units[seat.unit as usize] ^ swapped(seat.cell)).collect();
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
        let rows = column.rows();
        let mut sums = match column.values() {
            Some(values) => sum_bits(simd, rows.len(), |place| (self.bits[rows[place] as usize], values[place])),
            None => sum_bits(simd, rows.len(), |place| (self.bits[rows[place] as usize], 1.0)),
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
        let (bits, shares) = (self.bits[row], &self.shares[layout.seats[row].cell as usize]);
        let mut weights = [0.0; LANES];
        for (lane, weight) in weights.iter_mut().enumerate() {
            *weight = ((f64::from((bits >> lane) as u32 & 1) - shares[lane]) * self.scales[lane]) as f32;
        }
        weights
    }
}

/// Deals a block's units to the sides in every lane, so that A gets as many as it really has.
#[inline(always)]
fn shuffle(block: &Block, real: u64, units: &mut Vec<u64>, rng: &mut Rng) {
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
        units.push((bits & !real) | (u64::from(is_a) & real));
    }
}

/// For each lane, the sum of the values whose bit is set there. `entry` gives the bits and the value of each of `count`.
#[inline(always)]
fn sum_bits<S: Simd>(simd: S, count: usize, entry: impl Fn(usize) -> (u64, f32)) -> [f64; LANES] {
    // Few enough for f32 not to drift.
    const AT_ONCE: usize = 512;
    let (vectors, zero) = (LANES / S::F32_LANES, simd.splat_f32s(0.0));
    let mut sums = [0.0; LANES];
    for first in (0..count).step_by(AT_ONCE) {
        // Only the first few are used, and those stay in registers.
        let mut partial = [zero; LANES];
        for place in first..count.min(first + AT_ONCE) {
            let (bits, value) = entry(place);
            let value = simd.splat_f32s(value);
            for (vector, sum) in partial[..vectors].iter_mut().enumerate() {
                let is_set = mask(simd, bits, vector * S::F32_LANES);
                *sum = simd.select_f32s(is_set, simd.add_f32s(*sum, value), *sum);
            }
        }
        for (sum, &partial) in sums.iter_mut().zip(cast_slice::<_, f32>(&partial[..vectors])) {
            *sum += f64::from(partial);
        }
    }
    sums
}

/// A vector's worth of bits, from the one at `first`.
#[inline(always)]
fn mask<S: Simd>(simd: S, bits: u64, first: usize) -> S::m32s {
    // AVX-512 takes them as they are.
    if let Some(&mask) = (&pulp::b16((bits >> first) as u16) as &dyn Any).downcast_ref() {
        return mask;
    }
    let own: S::u32s = pod_read_unaligned(cast_slice(&MASKS[first..][..S::F32_LANES]));
    simd.equal_u32s(simd.and_u32s(simd.splat_u32s((bits >> (first / 32 * 32)) as u32), own), own)
}
