//! Takes the two sides from their own weights to balanced ones, and notes what each cause does on the way.
//!
//! All causes are undone together, by the same fraction at each point, and a cause's part is the integral of its own
//! term of the derivative: its Aumann–Shapley value. No cause comes first, and the parts sum to the whole change.

use ndarray::{Array1, Array2, Array3, ArrayView1, ArrayViewMut2, Axis, s};

use super::MEASURES;
use super::balance::{Balance, SIGNS, Sample, tilted};
use super::contest::Contest;

/// The positive nodes of the 8-point Gauss–Legendre rule on −1 to 1, with their weights.
const RULE: [(f64, f64); 4] = [
    (0.183_434_642_495_65, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887),
    (0.796_666_477_413_627, 0.222_381_034_453_374),
    (0.960_289_856_497_536, 0.101_228_536_290_376),
];

/// Columns of a [`Problem::parts`]. Each property's follows.
pub(super) const MEASURE: usize = 0;
pub(super) const PREVALENCE: usize = 1;
pub(super) const FIRST_PROPERTY: usize = 2;

/// The notes of one class on one side.
pub(super) struct Stratum {
    pub(super) rows: Vec<usize>,
    pub(super) properties: Array2<f64>,
}

/// One side's notes by class, and for each measure the contests that it averages. A note's place in a contest counts
/// through the strata in order.
pub(super) struct Side {
    pub(super) strata: Vec<Stratum>,
    pub(super) contests: [Vec<Contest>; MEASURES.len()],
}

/// Notes that each belong to one class: a multi-class task, or one label of another task.
pub(super) struct Problem {
    pub(super) sides: [Side; 2],
}

impl Problem {
    /// The two sides of each class, where `counts` says how often each row of each side was drawn.
    fn samples(&self, counts: [ArrayView1<'_, u8>; 2]) -> Vec<[Sample<'_>; 2]> {
        let sample = |side: usize, class: usize| {
            let Stratum { rows, properties } = &self.sides[side].strata[class];
            Sample { properties, counts: rows.iter().map(|&row| f64::from(counts[side][row])).collect() }
        };
        (0..self.sides[0].strata.len()).map(|class| [sample(0, class), sample(1, class)]).collect()
    }

    /// Balances each class, so that a property that only follows the labels' prevalence gets no part.
    pub(super) fn balance(&self, counts: [ArrayView1<'_, u8>; 2]) -> Vec<Balance> {
        let solve = |sides: &[Sample<'_>; 2]| Balance::solve(sides, Array1::zeros(sides[0].properties.ncols()));
        self.samples(counts).iter().map(solve).collect()
    }

    /// By side, measure and column: the measure summed over its contests, and how far each cause moves that sum on the
    /// way to balance. `None` if a class was not drawn.
    pub(super) fn parts(&self, counts: [ArrayView1<'_, u8>; 2], near: &[Balance]) -> Option<Array3<f64>> {
        let samples = self.samples(counts);
        let sizes = [0, 1].map(|side| samples.iter().map(|sides| sides[side].counts.sum()).collect::<Array1<f64>>());
        if sizes.iter().flatten().any(|&size| size == 0.0) {
            return None;
        }
        let tilt = |(sides, near): (_, &Balance)| Balance::solve(sides, near.tilt.clone()).tilt;
        let tilts: Vec<Array1<f64>> = samples.iter().zip(near).map(tilt).collect();
        let mut parts = Array3::zeros((2, MEASURES.len(), FIRST_PROPERTY + tilts[0].len()));
        for (side, parts) in parts.outer_iter_mut().enumerate() {
            let class = |class: usize| {
                let (sample, tilt) = (&samples[class][side], &tilts[class] * SIGNS[side]);
                let (size, other_size) = (sizes[side][class], sizes[1 - side][class]);
                Class {
                    exponents: sample.properties.dot(&tilt),
                    sample,
                    tilt,
                    size,
                    growth: (other_size / size).ln() / 2.0,
                }
            };
            walk(&(0..samples.len()).map(class).collect::<Vec<_>>(), &self.sides[side].contests, parts);
        }
        Some(parts)
    }
}

/// One class on one side, and where it is heading.
struct Class<'a> {
    sample: &'a Sample<'a>,
    tilt: Array1<f64>,
    exponents: Array1<f64>,
    size: f64,
    /// The logarithm of the factor that takes its size to the geometric mean of both sides'.
    growth: f64,
}

fn walk(classes: &[Class<'_>], contests: &[Vec<Contest>; MEASURES.len()], mut parts: ArrayViewMut2<'_, f64>) {
    // Weights change fastest at the start, so the rule runs over the square root of the fraction undone.
    let nodes = RULE.iter().flat_map(|&(node, weight)| [((1.0 - node) / 2.0, weight), ((1.0 + node) / 2.0, weight)]);
    for (fraction, stretch) in [(0.0, 0.0)].into_iter().chain(nodes.map(|(root, weight)| (root * root, root * weight)))
    {
        let shares: Vec<_> = classes.iter().map(|x| tilted(&x.sample.counts, x.exponents.view(), fraction).0).collect();
        let means: Vec<_> = classes.iter().zip(&shares).map(|(x, shares)| shares.dot(x.sample.properties)).collect();
        let sized = classes.iter().zip(&shares).map(|(x, shares)| shares * (x.size * (fraction * x.growth).exp()));
        let weights: Vec<f64> = sized.flatten().collect();

        for (mut parts, contests) in parts.outer_iter_mut().zip(contests) {
            let mut slopes = vec![0.0; weights.len()];
            let measure: f64 = contests.iter().map(|contest| contest.measure(&weights, &mut slopes)).sum();
            if fraction == 0.0 {
                parts[MEASURE] = measure;
                continue;
            }
            let mut rest = ArrayView1::from(&slopes);
            for (class, mean) in classes.iter().zip(&means) {
                let slopes;
                (slopes, rest) = rest.split_at(Axis(0), class.exponents.len());
                parts[PREVALENCE] += stretch * slopes.sum() * class.growth;
                let by_tilt = slopes.dot(class.sample.properties) - mean * slopes.sum();
                parts.slice_mut(s![FIRST_PROPERTY..]).scaled_add(stretch, &(by_tilt * &class.tilt));
            }
        }
    }
}
