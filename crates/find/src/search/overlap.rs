//! How far two candidates pick out the same notes.

use noteshift_core::{Column, Pool, Side};

use crate::standardise::standardise;

/// The correlations of two candidates' strengths.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    /// Over all notes. Two separate changes are correlated in this sense, since both follow the side.
    pub(super) overall: f32,
    /// Between notes of the same side and length. A long note has more of everything, which relates nothing.
    pub(super) within_sides: f32,
    /// The same on one side alone, as a z-score, for the side where it is larger.
    pub(super) strongest_side_z: f32,
}

/// What correlations need to know about a pool.
pub(super) struct Overlaps {
    counts: [f64; 2],
    /// Each note's log length, centred and scaled to a vector of length 1 on each side.
    lengths: Vec<f32>,
}

/// A candidate's strengths, with their sums on each side.
pub(super) struct Profile<'a> {
    strengths: &'a Column,
    sums: [f64; 2],
    squares: [f64; 2],
    along_length: [f64; 2],
}

/// Sums of products about the overall means, about each side's means, and about what length predicts on each side.
struct Centred {
    overall: f64,
    by_side: [f64; 2],
    by_length: [f64; 2],
}

impl Overlaps {
    pub(super) fn of(pool: &Pool<'_>) -> Self {
        let mut lengths: Vec<f32> = pool.texts().rows().iter().map(|text| (text.len() as f32).ln_1p()).collect();
        for side in [Side::A, Side::B] {
            standardise(&mut (&mut lengths[pool.rows(side)]).into());
        }
        Self { counts: [Side::A, Side::B].map(|side| pool.rows(side).len() as f64), lengths }
    }

    pub(super) fn profile<'a>(&self, strengths: &'a Column) -> Profile<'a> {
        Profile {
            strengths,
            sums: self.by_side(strengths, |_, strength| strength),
            squares: self.by_side(strengths, |_, strength| strength * strength),
            along_length: self.by_side(strengths, |row, strength| strength * self.lengths[row]),
        }
    }

    /// The overlap of any candidate with `own`.
    pub(super) fn with<'a>(&'a self, own: &'a Profile<'_>) -> impl Fn(&Profile<'_>) -> Overlap + Sync + 'a {
        let dense = own.strengths.to_dense(self.lengths.len());
        move |other| {
            let products = self.by_side(other.strengths, |row, strength| strength * dense[row]);
            let shared = self.centred(own, other, products);
            let [x, y] = [own, other].map(|profile| self.centred(profile, profile, profile.squares));
            let correlation = |of: &dyn Fn(&Centred) -> f64| {
                let varies = of(&x) > 1e-4 * total(own.squares) && of(&y) > 1e-4 * total(other.squares);
                if varies { (of(&shared) / (of(&x) * of(&y)).sqrt()) as f32 } else { 0.0 }
            };
            // Allowing for length may only weaken a correlation. It would create one between two separate changes that
            // both alter the length.
            let within = |of: &dyn Fn([f64; 2]) -> f64| {
                let plain = correlation(&|sums| of(sums.by_side));
                correlation(&|sums| of(sums.by_length)).clamp(plain.min(0.0), plain.max(0.0))
            };
            let z = |side: usize| self.counts[side].sqrt() as f32 * within(&|sums| sums[side]);
            Overlap {
                overall: correlation(&|sums| sums.overall),
                within_sides: within(&total),
                strongest_side_z: z(0).max(z(1)),
            }
        }
    }

    fn centred(&self, x: &Profile<'_>, y: &Profile<'_>, products: [f64; 2]) -> Centred {
        let by_side = [0, 1].map(|side| products[side] - x.sums[side] * y.sums[side] / self.counts[side]);
        Centred {
            overall: total(products) - total(x.sums) * total(y.sums) / total(self.counts),
            by_side,
            by_length: [0, 1].map(|side| by_side[side] - x.along_length[side] * y.along_length[side]),
        }
    }

    fn by_side(&self, strengths: &Column, term: impl Fn(usize, f32) -> f32) -> [f64; 2] {
        let mut sums = [0.0; 2];
        for (row, strength) in strengths.iter() {
            sums[usize::from(row >= self.counts[0] as usize)] += f64::from(term(row, strength));
        }
        sums
    }
}

fn total([a, b]: [f64; 2]) -> f64 {
    a + b
}
