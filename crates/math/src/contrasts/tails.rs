//! Z-scores that mean the same for a rare word as for a common one, however lopsided the sides or strata are.
//!
//! Where one side has a tenth of a stratum, each of its notes weighs nine times as much as the others. A word in four of
//! them then has a z-score of 5 by chance, and a word in fifty notes of the other side alone cannot reach that. So a
//! z-score is replaced by the signed root of the likelihood ratio, from the weights' moment generating function.

use super::layout::Layout;

/// The generating function is taken at this many points of each sign, each this many times the next.
const POINTS: usize = 32;
const STEP: f32 = 1.3;
/// The first point, in units of one over the distance between a note's two weights.
const FARTHEST: f32 = 6.0;
/// Below this a z-score is left as it is.
const TAIL: f32 = 2.0;
/// Without strata, the sides are lopsided when one has less than this share of the units.
const LOPSIDED: f64 = 0.125;

/// A value at each positive point, and at each negative one.
type Curve = [[f32; POINTS]; 2];

#[derive(Clone, Debug)]
pub(super) struct Tails {
    points: [f32; POINTS],
    /// For each cell, the log of a note's generating function, and its variance.
    cells: Vec<(Curve, f32)>,
}

/// The same for the sum over a column's notes, with its standard deviation.
pub(super) struct Tail(Curve, f32);

impl Tails {
    /// `None` where plain z-scores serve. Every labelling counts alike, so a test on the new scale is still exact.
    pub(super) fn of(layout: &Layout, has_strata: bool) -> Option<Self> {
        let points = std::array::from_fn(|point| FARTHEST / STEP.powi(point as i32));
        let of_cell = |share: f64| {
            let cumulant = |tilt: f64| ((share * tilt.exp_m1()).ln_1p() - share * tilt) as f32;
            let curve = [1.0, -1.0].map(|sign| points.map(|point| cumulant(sign * f64::from(point))));
            (curve, (share * (1.0 - share)) as f32)
        };
        let shares = || layout.cells.iter().map(|cell| cell.share);
        let is_lopsided = shares().any(|share| (f64::MIN_POSITIVE..LOPSIDED).contains(&share.min(1.0 - share)));
        (has_strata || is_lopsided).then(|| Self { points, cells: shares().map(of_cell).collect() })
    }

    /// The tail of a property that so many notes of each cell have.
    pub(super) fn tail(&self, totals: &[(u32, f32)]) -> Tail {
        let (mut curve, mut variance): (Curve, f32) = ([[0.0; POINTS]; 2], 0.0);
        for &(cell, notes) in totals {
            let (own, own_variance) = &self.cells[cell as usize];
            curve.as_flattened_mut().iter_mut().zip(own.as_flattened()).for_each(|(sum, own)| *sum += notes * own);
            variance += notes * own_variance;
        }
        Tail(curve, variance.sqrt())
    }

    /// Going by the z-score, and not the sum, keeps what it knows about groups.
    pub(super) fn rescale(&self, Tail(curve, spread): &Tail, z: f32) -> f32 {
        if z.abs() <= TAIL {
            return z;
        }
        let cumulants = &curve[usize::from(z < 0.0)];
        let at_points = self.points.iter().zip(cumulants).map(|(point, cumulant)| point * z.abs() * spread - cumulant);
        (2.0 * at_points.fold(0.0, f32::max)).sqrt().max(TAIL).copysign(z)
    }
}
