//! Logistic regression on a few columns, with the doubt about its coefficients.

use serde::{Deserialize, Serialize};

pub(super) fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

pub(super) fn logit(p: f64) -> f64 {
    (p / (1.0 - p)).ln()
}

pub(super) fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}

/// A labelled note, as a regression sees it.
pub(super) struct Example {
    pub(super) row: Vec<f64>,
    pub(super) has: bool,
    pub(super) weight: f64,
    /// Log-odds that the fitted ones are added to.
    pub(super) offset: f64,
}

impl Example {
    pub(super) fn new(row: Vec<f64>, has: bool, weight: f64) -> Self {
        Self { row, has, weight, offset: 0.0 }
    }
}

/// Laplace's approximation to the posterior, where each coefficient's prior is a standard normal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fit {
    pub(super) coefficients: Vec<f64>,
    /// The Cholesky factor of the posterior's precision. Row i has i + 1 entries.
    root: Vec<Vec<f64>>,
}

impl Fit {
    /// A column of this constant is an intercept that the prior leaves free.
    pub(super) const ONE: f64 = 10.0;

    pub(super) fn new(examples: &[Example], columns: usize) -> Self {
        let mut fit = Self { coefficients: vec![0.0; columns], root: Vec::new() };
        for _ in 0..50 {
            let mut slope: Vec<f64> = fit.coefficients.iter().map(|x| -x).collect();
            let mut precision: Vec<Vec<f64>> = (0..columns).map(|i| [vec![0.0; i], vec![1.0]].concat()).collect();
            for Example { row, has, weight, offset } in examples {
                let p = sigmoid(offset + fit.log_odds(row));
                for (i, x) in row.iter().enumerate() {
                    slope[i] += weight * (f64::from(*has) - p) * x;
                    precision[i].iter_mut().zip(row).for_each(|(sum, y)| *sum += weight * p * (1.0 - p) * x * y);
                }
            }
            fit.root = cholesky(precision);
            let (step, before) = (fit.backward(fit.doubts(&slope)), log_posterior(examples, &fit.coefficients));
            let moved = |halvings| -> Vec<f64> {
                fit.coefficients.iter().zip(&step).map(|(x, step)| x + step * 0.5f64.powi(halvings)).collect()
            };
            match (0..12).map(moved).find(|moved| log_posterior(examples, moved) > before + 1e-6) {
                Some(moved) => fit.coefficients = moved,
                None => break,
            }
        }
        fit
    }

    pub(super) fn log_odds(&self, row: &[f64]) -> f64 {
        dot(&self.coefficients, row)
    }

    /// How far each of some independent standard normals moves a row's log-odds.
    pub(super) fn doubts(&self, row: &[f64]) -> Vec<f64> {
        let mut solved = Vec::with_capacity(row.len());
        for (x, root) in row.iter().zip(&self.root) {
            solved.push((x - dot(root, &solved)) / root[solved.len()]);
        }
        solved
    }

    /// The log of the chance of the examples' labels, over the prior.
    pub(super) fn evidence(&self, examples: &[Example]) -> f64 {
        let narrowing: f64 = self.root.iter().enumerate().map(|(i, row)| row[i].ln()).sum();
        log_posterior(examples, &self.coefficients) - narrowing
    }

    /// Whether a stored fit has this many columns.
    pub(super) fn is_whole(&self, columns: usize) -> bool {
        let is_triangle = self.root.iter().enumerate().all(|(i, row)| row.len() == i + 1 && row[i] > 0.0);
        self.coefficients.len() == columns && self.root.len() == columns && is_triangle
    }

    fn backward(&self, mut x: Vec<f64>) -> Vec<f64> {
        for (i, root) in self.root.iter().enumerate().rev() {
            x[i] /= root[i];
            (0..i).for_each(|j| x[j] -= root[j] * x[i]);
        }
        x
    }
}

fn log_posterior(examples: &[Example], coefficients: &[f64]) -> f64 {
    let loss = |example: &Example| {
        let margin = (example.offset + dot(coefficients, &example.row)) * if example.has { 1.0 } else { -1.0 };
        example.weight * ((-margin).max(0.0) + (-margin.abs()).exp().ln_1p())
    };
    -examples.iter().map(loss).sum::<f64>() - dot(coefficients, coefficients) / 2.0
}

/// Of a matrix that is the identity plus a sum of squares, so that no pivot is under 1.
fn cholesky(mut lower: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for i in 0..lower.len() {
        for j in 0..=i {
            let rest = lower[i][j] - dot(&lower[i][..j], &lower[j][..j]);
            lower[i][j] = if i == j { rest.max(1.0).sqrt() } else { rest / lower[j][j] };
        }
    }
    lower
}
