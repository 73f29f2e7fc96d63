//! The classifier behind the size, which is judged on notes that it was not fitted to.

use std::array::from_fn;
use std::borrow::Cow;

use ndarray::Array2;
use noteshift_core::{Column, FindingKind, Interval, Pool, Result, Side, Unit};
use noteshift_math::{Design, Logistic, difference_interval, main_components, rng};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::folds::{Described, FOLDS, Folds};
use crate::search::Tested;

/// The classifier reads this many of the candidates that differ most, and the main directions of the embeddings.
const MOST_CANDIDATES: usize = 200;
const PENALTY: f32 = 30.0;
/// A feature counts by how far its |z| passes this share of what chance gives the best of its kind.
const LUCK: f32 = 0.7;

pub(super) struct Classifier<'a> {
    pub(super) pool: &'a Pool<'a>,
    pub(super) design: &'a Design,
    pub(super) candidates: Vec<&'a Tested>,
    /// Each note's row in the pool, if that is a sample of those that the candidates were read in.
    pub(super) places: Option<&'a [Option<u32>]>,
    pub(super) seed: u64,
}

impl Classifier<'_> {
    fn strengths<'t>(&self, tested: &'t Tested) -> Cow<'t, Column> {
        self.places.map_or_else(|| tested.strengths(), |places| Cow::Owned(tested.strengths().among(places)))
    }

    /// How many more of B's `rows` than of A's are taken for B's, each by a classifier and a threshold that did not see it.
    pub(super) fn held_out(&self, rows: &[usize]) -> Result<Option<(f64, Interval)>> {
        let mut folds: Vec<usize> = (0..self.design.unit_count()).map(|unit| unit % FOLDS).collect();
        folds.shuffle(&mut rng(self.seed, "size"));
        let fold_of = |row: usize| folds[self.design.unit_of()[row]];
        let is_b = |row: usize| self.pool.side(row) == Side::B;
        let directions = main_components(self.pool.embeddings(), &Vec::from_iter(0..self.pool.notes().len()))?;

        let fitted: [Vec<usize>; FOLDS] =
            from_fn(|fold| rows.iter().copied().filter(|&row| fold_of(row) != fold).collect());
        let labels = fitted.each_ref().map(|fitted| Vec::from_iter(fitted.iter().map(|&row| is_b(row))));
        if !labels.iter().all(|labels| labels.contains(&true) && labels.contains(&false)) {
            return Ok(None);
        }
        let contrasts = Folds::of(fitted.each_ref().map(|fitted| self.contrast(fitted)));
        let described: Vec<_> =
            self.candidates.par_iter().map(|own| contrasts.describe(self.strengths(own).iter())).collect();
        let mut scores = vec![0.0; self.pool.notes().len()];
        for fold in 0..FOLDS {
            let features = self.features(fold, &contrasts, &described, &directions);
            let held = Vec::from_iter(rows.iter().copied().filter(|&row| fold_of(row) == fold));
            let model = Logistic::fit(features.of_rows(&fitted[fold]).view(), &labels[fold], PENALTY)?;
            held.iter()
                .zip(features.of_rows(&held).dot(&model.weights()))
                .for_each(|(&row, logit)| scores[row] = logit);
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

    /// The candidates that differ most in the rows that a fold is fitted to, and the embeddings' `directions`. Each is
    /// scaled by how far it differs there, so that the penalty falls on the doubtful ones.
    fn features(
        &self,
        fold: usize,
        folds: &Folds,
        described: &[[Described; FOLDS]],
        directions: &Array2<f32>,
    ) -> Features {
        let notes = self.pool.notes().len();
        let mut ranked =
            Vec::from_iter(self.candidates.iter().zip(described).map(|(own, z)| (z[fold].z - own.chance, own)));
        ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
        // Topics overlap so much that they would leave no room for the rest.
        let of =
            |topics: bool| ranked.iter().map(|own| own.1).filter(move |own| (own.kind == FindingKind::Theme) == topics);
        let chosen: Vec<_> = of(true).take(MOST_CANDIDATES / 2).chain(of(false).take(MOST_CANDIDATES / 2)).collect();

        let of_candidates = chosen.iter().map(|own| (self.strengths(own).to_dense(notes), own.chance));
        let mut columns =
            Vec::from_iter(of_candidates.chain(directions.columns().into_iter().map(|own| (own.to_vec(), 2.0))));
        columns.iter_mut().for_each(|(column, _)| self.design.centre_in_strata(column));
        let standardise = |(column, chance): &(Vec<f32>, f32)| {
            let own = folds.describe(column.iter().copied().enumerate())[fold];
            Described { z: (own.z - LUCK * chance).max(0.0), ..own }
        };
        let described = Vec::from_iter(columns.iter().map(standardise));
        let largest = described.iter().map(|own| own.z).fold(f32::MIN_POSITIVE, f32::max);
        let scaled = |((mut column, _), Described { z, mean, spread }): ((Vec<f32>, f32), Described)| {
            column.iter_mut().for_each(|value| *value = (*value - mean) * (z / largest / spread));
            column
        };
        Features(columns.into_iter().zip(described).map(scaled).collect())
    }
}

/// Columns, each with a value for every note.
struct Features(Vec<Vec<f32>>);

impl Features {
    fn of_rows(&self, rows: &[usize]) -> Array2<f32> {
        Array2::from_shape_fn((rows.len(), self.0.len()), |(row, column)| self.0[column][rows[row]])
    }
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
