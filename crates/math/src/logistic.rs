//! L2-regularised logistic regression.

use std::ops::Range;

use ndarray::{Array1, ArrayView1, ArrayView2, s};
use noteshift_core::{Error, Result};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::Bends;

/// The curvature changes little between Newton steps, so what one learned of it halves the work of the next.
const MOST_BENDS: usize = 64;

/// A fitted logistic regression.
#[derive(Clone, Debug)]
pub struct Logistic {
    weights: Array1<f32>,
    intercept: f32,
}

impl Logistic {
    /// Minimises the summed log loss plus `penalty`/2 · ‖weights‖², with a free intercept. This is scikit-learn's
    /// objective with `C` = 1 / `penalty`.
    ///
    /// It takes Newton steps, each solved by preconditioned conjugate gradients, so no matrix larger than `rows` is formed.
    pub fn fit(rows: ArrayView2<'_, f32>, labels: &[bool], penalty: f32) -> Result<Self> {
        Error::check_shape("labels", rows.nrows(), labels.len())?;
        if !(penalty > 0.0 && penalty.is_finite()) {
            return Err(Error::setting("penalty", format!("must be a positive number, not {penalty}")));
        }
        let rows = rows.as_standard_layout();
        let problem =
            Problem { rows: rows.view(), signs: labels.iter().map(|&y| if y { 1.0 } else { -1.0 }).collect(), penalty };
        let parameters = problem.solve();
        Ok(Self { weights: parameters.slice(s![1..]).to_owned(), intercept: parameters[0] })
    }

    /// The weight of each column.
    pub fn weights(&self) -> ArrayView1<'_, f32> {
        self.weights.view()
    }

    /// The intercept.
    pub fn intercept(&self) -> f32 {
        self.intercept
    }

    /// The probability that each row's label is true.
    pub fn probabilities(&self, rows: ArrayView2<'_, f32>) -> Result<Vec<f64>> {
        Error::check_shape("columns", self.weights.len(), rows.ncols())?;
        Ok(rows.dot(&self.weights).iter().map(|&sum| sigmoid(f64::from(sum + self.intercept))).collect())
    }
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

#[inline(always)]
fn logit(row: &[f32], parameters: &Array1<f32>) -> f32 {
    // Separate running sums, which the compiler can keep in vector registers.
    const LANES: usize = 32;
    let weights = &parameters.as_slice().unwrap_or_default()[1..];
    let ((row, row_rest), (weights, weights_rest)) = (row.as_chunks::<LANES>(), weights.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (row, weights) in row.iter().zip(weights) {
        for lane in 0..LANES {
            sums[lane] += row[lane] * weights[lane];
        }
    }
    let rest = row_rest.iter().zip(weights_rest).map(|(x, weight)| x * weight);
    parameters[0] + sums.into_iter().chain(rest).sum::<f32>()
}

/// Parameter vectors hold the intercept first, then the weights.
struct Problem<'a> {
    rows: ArrayView2<'a, f32>,
    signs: Array1<f32>,
    penalty: f32,
}

impl Problem<'_> {
    fn solve(&self) -> Array1<f32> {
        let mut parameters = Array1::zeros(self.rows.ncols() + 1);
        let mut logits: Array1<f32> = Array1::zeros(self.rows.nrows());
        let mut seen = Bends::new(MOST_BENDS);
        for _ in 0..100 {
            let misses = (&logits * &self.signs).mapv(|margin| sigmoid(-f64::from(margin)) as f32);
            let gradient = self.pull_back(&-(&misses * &self.signs), None, &parameters);
            let step = self.newton_step(&gradient, &misses.mapv(|miss| miss * (1.0 - miss)), &mut seen);
            let logit_step = self.logits(&step);

            let loss = self.loss(&parameters, &logits);
            let promised = -f64::from(gradient.dot(&step));
            let improved = (0..20).map(|halvings| 0.5f32.powi(halvings)).find_map(|size| {
                let trial = (&parameters + &(&step * size), &logits + &(&logit_step * size));
                (self.loss(&trial.0, &trial.1) < loss - 1e-4 * f64::from(size) * promised).then_some(trial)
            });
            let Some(trial) = improved else { break };
            (parameters, logits) = trial;
            if promised < 2e-5 * loss {
                break;
            }
        }
        parameters
    }

    fn newton_step(&self, gradient: &Array1<f32>, curvature: &Array1<f32>, seen: &mut Bends) -> Array1<f32> {
        // Conjugate gradients need the preconditioner to stay the same.
        let earlier = seen.clone();
        let mut step = Array1::zeros(gradient.len());
        let mut residual = -gradient;
        let mut direction = earlier.undo(residual.clone());
        let mut remaining = residual.dot(&direction);
        let enough = 0.01 * residual.dot(&residual);
        for _ in 0..200 {
            let bent = self.pull_back(curvature, Some(&direction), &direction);
            let bend = direction.dot(&bent);
            if bend <= 0.0 {
                break;
            }
            step.scaled_add(remaining / bend, &direction);
            residual.scaled_add(-remaining / bend, &bent);
            seen.push(direction.clone(), bent);
            if residual.dot(&residual) <= enough {
                break;
            }
            let guess = earlier.undo(residual.clone());
            let left = residual.dot(&guess);
            direction = guess + direction * (left / remaining);
            remaining = left;
        }
        step
    }

    fn logits(&self, parameters: &Array1<f32>) -> Array1<f32> {
        let logits = (0..self.rows.nrows()).into_par_iter().map(|index| logit(self.row(index), parameters));
        logits.collect::<Vec<_>>().into()
    }

    fn row(&self, index: usize) -> &[f32] {
        self.rows.row(index).to_slice().unwrap_or_default()
    }

    /// Carries a derivative by each row's logit back to the parameters, and adds the penalty's. A row's derivative is its
    /// factor, times its logit `along` a direction if one is given.
    ///
    /// Reading the rows is most of the cost, so a row's derivative is worked out and used while the row is in the cache.
    fn pull_back(&self, factors: &Array1<f32>, along: Option<&Array1<f32>>, parameters: &Array1<f32>) -> Array1<f32> {
        // A fixed size, so that sums round alike at any thread count.
        const ROWS_AT_ONCE: usize = 512;
        let sum_from = |first: usize| {
            let rows = first..self.rows.nrows().min(first + ROWS_AT_ONCE);
            Arch::new().dispatch(PullBack { problem: self, rows, factors, along })
        };
        let sums: Vec<_> = (0..self.rows.nrows()).into_par_iter().step_by(ROWS_AT_ONCE).map(sum_from).collect();
        let mut of_penalty = parameters * self.penalty;
        of_penalty[0] = 0.0;
        sums.iter().fold(of_penalty, |total, sum| total + sum)
    }

    fn loss(&self, parameters: &Array1<f32>, logits: &Array1<f32>) -> f64 {
        let log_loss = |margin: f64| (-margin).max(0.0) + (-margin.abs()).exp().ln_1p();
        let fit: f64 = logits.iter().zip(&self.signs).map(|(logit, sign)| log_loss(f64::from(logit * sign))).sum();
        let size: f64 = parameters.iter().skip(1).map(|&weight| f64::from(weight).powi(2)).sum();
        fit + 0.5 * f64::from(self.penalty) * size
    }
}

/// Some rows' part of [`Problem::pull_back`], compiled for the widest vectors that the CPU has. The order of its sums is
/// fixed, so the result is the same with any.
struct PullBack<'a, 'rows> {
    problem: &'a Problem<'rows>,
    rows: Range<usize>,
    factors: &'a Array1<f32>,
    along: Option<&'a Array1<f32>>,
}

impl WithSimd for PullBack<'_, '_> {
    type Output = Array1<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Array1<f32> {
        let mut sum = vec![0.0; self.problem.rows.ncols() + 1];
        for index in self.rows {
            let row = self.problem.row(index);
            let mut derivative = self.factors[index];
            if let Some(direction) = self.along {
                derivative *= logit(row, direction);
            }
            sum[0] += derivative;
            for (sum, x) in sum[1..].iter_mut().zip(row) {
                *sum += derivative * x;
            }
        }
        sum.into()
    }
}
