//! A *tile* is the outputs and the groups of tokens that a linear layer sums at once.

use pulp::Simd;

use super::multiplier::{Multiplier, Vector, prefetch};

/// A tile fills three quarters of the registers.
pub(super) const ROWS: usize = 6;
pub(super) const ROOMY_GROUPS: usize = 4;
pub(super) const CRAMPED_GROUPS: usize = 2;

/// Only a layer's last tile can be short.
#[inline(always)]
pub(super) fn padded<T: Copy>(rows: &[T], zero: T) -> [T; ROWS] {
    rows.try_into().unwrap_or_else(|_| std::array::from_fn(|row| rows.get(row).copied().unwrap_or(zero)))
}

#[inline(always)]
pub(super) fn prefetch_tile<T, const GROUPS: usize>(outputs: &[T], apart: usize, rows: usize) {
    for group in 0..GROUPS {
        (0..rows).for_each(|row| prefetch(outputs.as_ptr().wrapping_add(group * apart + row)));
    }
}

/// Writes the first `rows` of a tile, with `packed` of them in a vector, to groups that lie so far `apart`.
#[inline(always)]
pub(super) fn store<M: Multiplier, const GROUPS: usize>(
    multiplier: M,
    sums: &[[Vector<M>; GROUPS]; ROWS],
    packed: usize,
    outputs: &mut [Vector<M>],
    apart: usize,
    rows: usize,
) {
    for group in 0..GROUPS {
        let outputs = &mut outputs[group * apart..][..rows.div_ceil(packed)];
        for place in 0..ROWS / packed {
            let both = [sums[place * packed][group], sums[place * packed + packed - 1][group]];
            if let Some(output) = outputs.get_mut(place) {
                *output = if packed == 1 { both[0] } else { multiplier.words(&both) };
            }
        }
    }
}

/// The next tile's weights, which are fetched from memory `step` bytes at a time while this tile is at work.
pub(super) struct Ahead {
    pub(super) next: *const u8,
    pub(super) step: usize,
}

#[inline(always)]
pub(super) fn tile_product<M: Multiplier, const GROUPS: usize>(
    multiplier: M,
    start: &[f32; ROWS],
    weights: &[[f32; ROWS]],
    inputs: &[Vector<M>],
    apart: usize,
    ahead: &mut Ahead,
) -> [[Vector<M>; GROUPS]; ROWS] {
    let zeros = [multiplier.simd().splat_f32s(0.0); GROUPS];
    let (mut sums, mut groups) = ([zeros; ROWS], [inputs; GROUPS]);
    for row in 0..ROWS {
        sums[row] = [multiplier.simd().splat_f32s(start[row]); GROUPS];
    }
    for (index, group) in groups.iter_mut().enumerate() {
        *group = &inputs[index * apart..][..weights.len()];
    }
    for word in 0..weights.len() {
        let mut vectors = zeros;
        for group in 0..GROUPS {
            vectors[group] = groups[group][word];
        }
        multiplier.accumulate(&mut sums, &weights[word], vectors);
        prefetch(ahead.next);
        ahead.next = ahead.next.wrapping_add(ahead.step);
    }
    sums
}
