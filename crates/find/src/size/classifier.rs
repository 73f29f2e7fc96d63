//! The classifier behind the size, which is judged on notes that it was not fitted to.

use std::borrow::Cow;

use ndarray::{Array2, Axis};
use noteshift_core::{Column, Interval, Pool, Result, Side, Unit};
use noteshift_math::{Design, Logistic, difference_interval, principal_components, rng};
use rand::seq::SliceRandom;
use rayon::prelude::*;

const FOLDS: usize = 5;
/// The classifier reads this many of the candidates that differ most, and this many directions of the embeddings.
const MOST_CANDIDATES: usize = 200;
const DIRECTIONS: usize = 30;
const PENALTY: f32 = 30.0;
/// A feature counts by how far its |z| passes this share of what chance gives the best of its kind.
const LUCK: f32 = 0.7;

/// A candidate, in the classifier's notes.
pub(super) struct Feature<'a> {
    pub(super) strengths: Cow<'a, Column>,
    pub(super) is_topic: bool,
    /// The |z| that the best of its kind reaches by chance.
    pub(super) chance: f32,
}

pub(super) struct Classifier<'a> {
    pub(super) pool: &'a Pool<'a>,
    pub(super) design: &'a Design,
    pub(super) candidates: Vec<Feature<'a>>,
    pub(super) seed: u64,
}

impl Classifier<'_> {
    /// How many more of B's `rows` than of A's are taken for B's, each by a classifier and a threshold that did not see it.
    pub(super) fn held_out(&self, rows: &[usize]) -> Result<Option<(f64, Interval)>> {
        let mut folds: Vec<usize> = (0..self.design.unit_count()).map(|unit| unit % FOLDS).collect();
        folds.shuffle(&mut rng(self.seed, "size"));
        let fold_of = |row: usize| folds[self.design.unit_of()[row]];
        let is_b = |row: usize| self.pool.side(row) == Side::B;
        let directions = principal_components(self.pool.embeddings().view(), DIRECTIONS, self.seed)?;

        let mut scores = vec![0.0; self.pool.notes().len()];
        for fold in 0..FOLDS {
            let (held, fitted): (Vec<usize>, Vec<usize>) = rows.iter().partition(|&&row| fold_of(row) == fold);
            let labels: Vec<bool> = fitted.iter().map(|&row| is_b(row)).collect();
            if !(labels.contains(&true) && labels.contains(&false)) {
                return Ok(None);
            }
            let features = self.features(&fitted, &directions);
            let model = Logistic::fit(features.select(Axis(0), &fitted).view(), &labels, PENALTY)?;
            let logits = features.select(Axis(0), &held).dot(&model.weights());
            held.iter().zip(logits).for_each(|(&row, logit)| scores[row] = logit);
        }
        let mut ascending = rows.to_vec();
        ascending.sort_by(|&x, &y| scores[x].total_cmp(&scores[y]));
        let threshold = |fold: usize| {
            best_threshold(
                &ascending
                    .iter()
                    .filter(|&&row| fold_of(row) != fold)
                    .map(|&row| (scores[row], is_b(row), f64::from(self.design.weights()[row])))
                    .collect::<Vec<_>>(),
            )
        };
        let thresholds: Vec<f32> = (0..FOLDS).map(threshold).collect();
        let mut taken_for_a = vec![None; scores.len()];
        rows.iter().for_each(|&row| taken_for_a[row] = Some(f64::from(scores[row] < thresholds[fold_of(row)])));
        Ok(difference_interval(self.design, &taken_for_a, Unit::Share).map(|([a, b], interval)| (a - b, interval)))
    }

    /// For the `fitted` rows, the weights of length 1 that measure how much more of something B has within strata. Each
    /// comes with a 1, and the other rows have two zeros.
    fn contrast(&self, fitted: &[usize]) -> Vec<[f32; 2]> {
        let mut contrast = vec![None; self.pool.notes().len()];
        fitted.iter().for_each(|&row| contrast[row] = Some(f32::from(self.pool.side(row) == Side::B)));
        let strata = self.design.count_in_strata(|row| contrast[row].is_some());
        let share_b = |[a, b]: [usize; 2]| b as f32 / (a + b).max(1) as f32;
        let spread = |&[a, b]: &[usize; 2]| (a + b) as f32 * share_b([a, b]) * (1.0 - share_b([a, b]));
        let length = strata.iter().map(spread).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        let centred = |(is_b, &stratum): (Option<f32>, &usize)| {
            is_b.map_or([0.0; 2], |is_b| [(is_b - share_b(strata[stratum])) / length, 1.0])
        };
        contrast.into_iter().zip(self.design.stratum_of()).map(centred).collect()
    }

    /// A row for every note: the candidates that differ most among the `fitted` rows, and the embeddings' `directions`.
    /// Each is scaled by how far it differs there, so that the penalty falls on the doubtful ones.
    fn features(&self, fitted: &[usize], directions: &Array2<f32>) -> Array2<f32> {
        let (notes, count) = (self.pool.notes().len(), fitted.len() as f32);
        let contrast = self.contrast(fitted);
        let z = |candidate: &Feature<'_>| describe(candidate.strengths.iter(), &contrast, count).0;
        let mut ranked: Vec<_> = self.candidates.par_iter().map(|own| (z(own) - own.chance, own)).collect();
        ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
        // Topics overlap so much that they would leave no room for the rest.
        let of = |topics: bool| ranked.iter().map(|own| own.1).filter(move |own| own.is_topic == topics);
        let chosen: Vec<_> = of(true).take(MOST_CANDIDATES / 2).chain(of(false).take(MOST_CANDIDATES / 2)).collect();

        let of_candidates = chosen.iter().map(|own| (own.strengths.to_dense(notes), own.chance));
        let mut columns =
            Vec::from_iter(of_candidates.chain(directions.columns().into_iter().map(|own| (own.to_vec(), 2.0))));
        columns.iter_mut().for_each(|(column, _)| self.design.centre_in_strata(column));
        let standardise = |(column, chance): &(Vec<f32>, f32)| {
            let (z, mean, spread) = describe(column.iter().copied().enumerate(), &contrast, count);
            ((z - LUCK * chance).max(0.0), mean, spread)
        };
        let described = Vec::from_iter(columns.iter().map(standardise));
        let largest = described.iter().map(|own| own.0).fold(f32::MIN_POSITIVE, f32::max);
        Array2::from_shape_fn((notes, columns.len()), |(row, column)| {
            let (surplus, mean, spread) = described[column];
            (columns[column].0[row] - mean) * (surplus / largest / spread)
        })
    }
}

/// A column's |z|, mean and standard deviation in the `count` rows that a contrast has.
fn describe(values: impl Iterator<Item = (usize, f32)>, contrast: &[[f32; 2]], count: f32) -> (f32, f32, f32) {
    let [difference, sum, squares] = values.fold([0.0f32; 3], |[difference, sum, squares], (row, x)| {
        let [weight, counts] = contrast[row];
        [difference + weight * x, sum + counts * x, squares + counts * x * x]
    });
    let spread = (squares / count - (sum / count).powi(2)).max(1e-6).sqrt();
    (difference.abs() / spread, sum / count, spread)
}

/// The score from which B most surely has more notes than A. `scores` ascend, each with whether its note is B's, and
/// its weight.
fn best_threshold(scores: &[(f32, bool, f64)]) -> f32 {
    let total = |is_b: bool| scores.iter().filter(|own| own.1 == is_b).map(|own| own.2).sum::<f64>().max(1.0);
    let totals = [false, true].map(total);
    let (mut below, mut best) = ([0.0; 2], (0.0, f32::INFINITY));
    for pair in scores.windows(2) {
        below[usize::from(pair[0].1)] += pair[0].2;
        let [a, b] = [0, 1].map(|side| below[side] / totals[side]);
        let surely = a - b - (a * (1.0 - a) / totals[0] + b * (1.0 - b) / totals[1]).sqrt();
        if pair[0].0 < pair[1].0 && surely > best.0 {
            best = (surely, pair[0].0.midpoint(pair[1].0));
        }
    }
    best.1
}
