//! Ridge regression on words, such that no note is predicted by a fit that saw it.

use rayon::prelude::*;

use super::words::Bag;
use crate::harm::fit::dot;

const FOLDS: usize = 5;

/// A note to learn from.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) bag: &'a Bag,
    /// Notes of one unit are held out together.
    pub(super) unit: usize,
    pub(super) value: f64,
    pub(super) weight: f64,
}

/// For each fold, the words' coefficients and then the intercept, fitted to the other folds.
pub(super) struct Ridge(Vec<Vec<f64>>);

impl Ridge {
    pub(super) fn new(targets: &[Target<'_>], width: usize, penalty: f64) -> Self {
        let fit = |fold: usize| {
            let others: Vec<Target<'_>> =
                targets.iter().filter(|target| fold_of(target.unit) != fold).copied().collect();
            solve(&others, width, penalty)
        };
        Self((0..FOLDS).into_par_iter().map(fit).collect())
    }

    pub(super) fn predict(&self, bag: &Bag, unit: usize) -> f64 {
        let coefficients = &self.0[fold_of(unit)];
        product(bag, coefficients) + coefficients[coefficients.len() - 1]
    }
}

/// By the golden ratio, so that notes which come in a cycle, such as every fifth, do not all fall in one fold.
fn fold_of(unit: usize) -> usize {
    ((unit as f64 * 0.618_033_988_749_895).fract() * FOLDS as f64) as usize
}

fn product(bag: &Bag, coefficients: &[f64]) -> f64 {
    bag.entries.iter().map(|&(column, x)| f64::from(x) * coefficients[column as usize]).sum()
}

/// By conjugate gradients, on values less their mean.
fn solve(targets: &[Target<'_>], width: usize, penalty: f64) -> Vec<f64> {
    let total = targets.iter().map(|target| target.weight).sum::<f64>().max(f64::MIN_POSITIVE);
    let centre = |values: &[f64]| targets.iter().zip(values).map(|(target, x)| target.weight * x).sum::<f64>() / total;
    let pull_back = |values: Vec<f64>, mut sums: Vec<f64>| {
        let centre = centre(&values);
        for (target, value) in targets.iter().zip(values) {
            let factor = target.weight * (value - centre);
            target.bag.entries.iter().for_each(|&(column, x)| sums[column as usize] += factor * f64::from(x));
        }
        sums
    };
    let mut coefficients = vec![0.0; width];
    let mut residual = pull_back(targets.iter().map(|target| target.value).collect(), coefficients.clone());
    let (mut direction, mut left) = (residual.clone(), dot(&residual, &residual));
    let enough = 1e-4 * left + 1e-18;
    for _ in 0..60 {
        if left <= enough {
            break;
        }
        let moved = targets.iter().map(|target| product(target.bag, &direction)).collect();
        let bent = pull_back(moved, direction.iter().map(|x| penalty * x).collect());
        let step = left / dot(&direction, &bent);
        coefficients.iter_mut().zip(&direction).for_each(|(x, direction)| *x += step * direction);
        residual.iter_mut().zip(&bent).for_each(|(x, bent)| *x -= step * bent);
        let before = std::mem::replace(&mut left, dot(&residual, &residual));
        direction.iter_mut().zip(&residual).for_each(|(x, residual)| *x = residual + left / before * *x);
    }
    let misses: Vec<f64> = targets.iter().map(|target| target.value - product(target.bag, &coefficients)).collect();
    coefficients.push(centre(&misses));
    coefficients
}
