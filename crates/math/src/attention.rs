//! Attention over one sequence, in the widest vectors that the CPU has.
//!
//! libtorch hands attention's many small products to MKL, which repacks each one and keeps AVX-512 for Intel's CPUs. Here
//! each lane of a vector holds one query. Both products then multiply a vector by a single number, and the softmax never
//! looks across lanes.
//!
//! Only `noteshift-torch` uses it. It is here because this crate is small, and so cheap to optimise in full.

use std::f32::consts::{LN_2, LOG2_E};

use pulp::bytemuck::{cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};

/// The rows of a product that are summed at once. Their eight vectors keep two multipliers busy.
const TILE: usize = 4;

/// One number for each of a block of queries.
type Block<S> = [<S as Simd>::f32s; 2];

/// Fills `context`, `[length, width]`, from `projections`, `[length, 3 × width]`: the queries, keys and values side by side.
pub fn attention(projections: &[f32], width: usize, heads: usize, context: &mut [f32]) {
    Arch::new().dispatch(Sequence { projections, context, width, heads });
}

struct Sequence<'a> {
    projections: &'a [f32],
    context: &'a mut [f32],
    width: usize,
    heads: usize,
}

// Everything is inlined, and there are no closures round vector operations, so that all of it is compiled for the CPU's
// features.
impl WithSimd for Sequence<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { projections, context, width, heads } = self;
        let (length, depth, lanes) = (context.len() / width, width / heads, 2 * S::F32_LANES);
        let (padded_length, padded_depth) = (length.next_multiple_of(TILE), depth.next_multiple_of(TILE));
        let zero: Block<S> = [simd.splat_f32s(0.0); 2];
        let (mut queries, mut weights, mut mixed) =
            (vec![zero; depth], vec![zero; padded_length], vec![zero; padded_depth]);
        let (mut keys, mut values) =
            (vec![0.0; padded_length * depth], vec![[0.0; TILE]; padded_depth / TILE * length]);
        // Scores are in bits, since a power of two is the quickest to take.
        let scale = LOG2_E / (depth as f32).sqrt();

        for head in 0..heads {
            let of = |token: usize, part: usize| &projections[(3 * token + part) * width + head * depth..][..depth];
            for token in 0..length {
                keys[token * depth..][..depth].copy_from_slice(of(token, 1));
                let (tiles, rest) = of(token, 2).as_chunks();
                tiles.iter().enumerate().for_each(|(tile, numbers)| values[tile * length + token] = *numbers);
                if !rest.is_empty() {
                    values[tiles.len() * length + token][..rest.len()].copy_from_slice(rest);
                }
            }
            for first in (0..length).step_by(lanes) {
                let tokens = first..length.min(first + lanes);
                for (lane, token) in tokens.clone().enumerate() {
                    for (block, number) in queries.iter_mut().zip(of(token, 0)) {
                        cast_slice_mut::<_, f32>(block)[lane] = number * scale;
                    }
                }
                for (scores, keys) in weights.as_chunks_mut().0.iter_mut().zip(keys.chunks_exact(TILE * depth)) {
                    let row = |index: usize| &keys[index * depth..][..depth];
                    let columns = row(0).iter().zip(row(1)).zip(row(2)).zip(row(3));
                    *scores = product(simd, columns.map(|(((&a, &b), &c), &d)| [a, b, c, d]), &queries);
                }
                let totals = exponentiate(simd, &mut weights[..length]);
                for (mixed, values) in mixed.as_chunks_mut().0.iter_mut().zip(values.chunks_exact(length)) {
                    *mixed = product(simd, values.iter().copied(), &weights);
                }
                for block in &mut mixed {
                    *block = [simd.div_f32s(block[0], totals[0]), simd.div_f32s(block[1], totals[1])];
                }
                for (lane, token) in tokens.enumerate() {
                    for (number, block) in context[token * width + head * depth..][..depth].iter_mut().zip(&mixed) {
                        *number = cast_slice::<_, f32>(block)[lane];
                    }
                }
            }
        }
    }
}

/// A matrix of `TILE` rows, given by its columns, times a block for each column.
#[inline(always)]
fn product<S: Simd>(simd: S, columns: impl Iterator<Item = [f32; TILE]>, blocks: &[Block<S>]) -> [Block<S>; TILE] {
    let mut sums = [[simd.splat_f32s(0.0); 2]; TILE];
    for (column, block) in columns.zip(blocks) {
        for (sum, number) in sums.iter_mut().zip(column) {
            let number = simd.splat_f32s(number);
            *sum = [simd.mul_add_e_f32s(number, block[0], sum[0]), simd.mul_add_e_f32s(number, block[1], sum[1])];
        }
    }
    sums
}

/// Turns each query's scores into weights, of which the largest is 1, and returns their sums.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [Block<S>]) -> Block<S> {
    let mut highest = [simd.splat_f32s(f32::MIN); 2];
    for block in &*scores {
        highest = [simd.max_f32s(highest[0], block[0]), simd.max_f32s(highest[1], block[1])];
    }
    let mut totals = [simd.splat_f32s(0.0); 2];
    for block in scores {
        for half in 0..2 {
            block[half] = power_of_two(simd, simd.sub_f32s(block[half], highest[half]));
            totals[half] = simd.add_f32s(totals[half], block[half]);
        }
    }
    totals
}

/// 2ˣ for x ≤ 0, to within 3 parts in 10⁷.
#[inline(always)]
fn power_of_two<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    /// Smaller weights count for nothing, and would lead to subnormal numbers, which are slow.
    const LOWEST: f32 = -60.0;
    /// Adding this rounds to a whole number, and leaves that with the exponent's bias in the lowest bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32 + 127.0;
    /// Taylor's series, highest power first.
    const SERIES: [f32; 7] = {
        let (mut terms, mut power) = ([1.0; 7], 1);
        while power < 7 {
            terms[6 - power] = terms[7 - power] * LN_2 / power as f32;
            power += 1;
        }
        terms
    };
    let x = simd.max_f32s(simd.splat_f32s(LOWEST), x);
    let rounded = simd.add_f32s(x, simd.splat_f32s(ROUNDER));
    let fraction = simd.sub_f32s(x, simd.sub_f32s(rounded, simd.splat_f32s(ROUNDER)));
    let mut of_fraction = simd.splat_f32s(SERIES[0]);
    for &term in &SERIES[1..] {
        of_fraction = simd.mul_add_e_f32s(of_fraction, fraction, simd.splat_f32s(term));
    }
    let of_whole = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(rounded), simd.splat_u32s(23));
    simd.mul_f32s(of_fraction, simd.transmute_f32s_u32s(of_whole))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// `noteshift-torch` holds the widest vectors to libtorch's attention.
    #[test]
    fn narrower_vectors_give_what_the_widest_do() {
        let (length, width, heads) = (37, 42, 3);
        let mut rng = crate::rng(0, "attention");
        let projections: Vec<f32> = (0..length * 3 * width).map(|_| rng.random_range(-2.0..2.0)).collect();
        let mut widest = vec![0.0; length * width];
        attention(&projections, width, heads, &mut widest);

        let mut narrower = vec![Arch::Scalar];
        #[cfg(target_arch = "x86_64")]
        narrower.extend(pulp::x86::V3::try_new().map(Arch::V3));
        for arch in narrower {
            let mut context = vec![0.0; length * width];
            arch.dispatch(Sequence { projections: &projections, context: &mut context, width, heads });
            assert!(context.iter().zip(&widest).all(|(x, y)| (x - y).abs() < 1e-5), "{arch:?}");
        }
    }
}
