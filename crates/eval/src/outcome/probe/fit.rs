//! Logistic regression for many labels at once.
//!
//! Fitting a thousand labels one by one would read the embeddings a thousand times at each step. Here a batch of labels
//! shares two matrix products a step, and each label leaves the batch when it has converged.

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut2, Axis, s};
use noteshift_core::{Error, Labelled, Progress, Result, TaskKind};
use rayon::prelude::*;

use super::lbfgs::Lbfgs;

const LABELS_AT_ONCE: usize = 128;
/// The constant feature that carries the intercept. At this size it curves the loss about as the main directions do.
const CONSTANT: f32 = 0.25;

/// Centred embeddings of about unit length, and their labels. Weights have a row for each label, the intercept's last.
pub(super) struct Regression {
    features: Array2<f32>,
    centre: Array1<f32>,
    scale: Array1<f32>,
    /// The rows that have each label.
    positives: Vec<Vec<usize>>,
    kind: TaskKind,
}

impl Regression {
    pub(super) fn new(embeddings: ArrayView2<'_, f32>, notes: &Labelled) -> Self {
        let width = embeddings.ncols();
        let centre = embeddings.mean_axis(Axis(0)).unwrap_or_else(|| Array1::zeros(width));
        let variances = embeddings.var_axis(Axis(0), 0.0);
        // Halfway to unit variances: it tames BERT's few huge dimensions without magnifying nearly constant ones.
        let typical = variances.mean().unwrap_or(0.0);
        let scale = variances.mapv(|own| ((own + typical) * width as f32 / 2.0).max(1e-12).sqrt().recip());
        let mut features = Array2::from_elem((embeddings.nrows(), width + 1), CONSTANT);
        for (mut row, embedding) in features.outer_iter_mut().zip(embeddings.outer_iter()) {
            row.slice_mut(s![..width]).assign(&((&embedding - &centre) * &scale));
        }
        let mut positives = vec![Vec::new(); notes.task().labels().len()];
        for (row, labels) in notes.labels().iter().enumerate() {
            labels.iter().for_each(|&label| positives[label].push(row));
        }
        Self { features, centre, scale, positives, kind: notes.task().kind() }
    }

    /// Weights that predict each label's prevalence.
    pub(super) fn start(&self) -> Array2<f32> {
        let mut weights = Array2::zeros((self.positives.len(), self.features.ncols()));
        for (intercept, rows) in weights.column_mut(self.centre.len()).iter_mut().zip(&self.positives) {
            let share = (rows.len() as f32 + 0.5) / (self.features.nrows() as f32 + 1.0);
            *intercept = if self.kind == TaskKind::MultiClass { share } else { share / (1.0 - share) }.ln() / CONSTANT;
        }
        weights
    }

    /// The same model as weights on the embeddings themselves.
    pub(super) fn unscaled(&self, weights: &Array2<f32>) -> Array2<f32> {
        let mut weights = weights.clone();
        for row in weights.outer_iter_mut() {
            let (mut slopes, mut intercept) = row.split_at(Axis(0), self.centre.len());
            slopes *= &self.scale;
            intercept[0] = intercept[0] * CONSTANT - slopes.dot(&self.centre);
        }
        weights
    }

    /// Moves `weights` to the minimum of the summed log loss plus `penalty`/2 · ‖slopes‖². Progress counts labels.
    pub(super) fn fit(&self, weights: &mut Array2<f32>, penalty: f32, progress: &dyn Progress) -> Result<()> {
        let is_learned = |&label: &usize| (1..self.features.nrows()).contains(&self.positives[label].len());
        let learned: Vec<usize> = (0..self.positives.len()).filter(is_learned).collect();
        progress.advance((self.positives.len() - learned.len()) as u64);
        // The classes of a multi-class task are one search; other labels are a search each.
        let size = if self.kind == TaskKind::MultiClass { learned.len() } else { 1 };
        for batch in learned.chunks(size.max(LABELS_AT_ONCE)) {
            let start = |labels| (labels, Lbfgs::new(weights.select(Axis(0), labels).into_iter().collect()));
            let mut searches: Vec<(&[usize], Lbfgs)> = batch.chunks(size).map(start).collect();
            while !searches.is_empty() {
                Error::check_cancelled(progress)?;
                self.step(&mut searches, size, penalty);
                for (labels, search) in searches.extract_if(.., |(_, search)| search.is_done()) {
                    for (&label, row) in labels.iter().zip(search.point().exact_chunks(self.features.ncols())) {
                        weights.row_mut(label).assign(&row);
                    }
                    progress.advance(size as u64);
                }
            }
        }
        Ok(())
    }

    fn step(&self, searches: &mut [(&[usize], Lbfgs)], size: usize, penalty: f32) {
        let columns = self.features.ncols();
        let mut trials = Array2::zeros((searches.len() * size, columns));
        for (mut rows, (_, search)) in trials.axis_chunks_iter_mut(Axis(0), size).zip(&*searches) {
            rows.iter_mut().zip(search.trial()).for_each(|(weight, trial)| *weight = trial);
        }
        let mut errors = noteshift_math::product(trials.view(), self.features.t());
        let logits: Vec<_> = errors.axis_chunks_iter_mut(Axis(0), size).zip(searches.iter().map(|x| x.0)).collect();
        let losses: Vec<f64> = logits.into_par_iter().map(|(logits, labels)| self.log_loss(logits, labels)).collect();

        trials.column_mut(columns - 1).fill(0.0);
        let gradients = noteshift_math::product(errors.view(), self.features.view()) + &trials * penalty;
        searches.par_iter_mut().zip(losses).enumerate().for_each(|(index, ((_, search), loss))| {
            let rows = s![index * size..(index + 1) * size, ..];
            let squares: f64 = trials.slice(rows).iter().map(|&slope| f64::from(slope).powi(2)).sum();
            search.observe(loss + f64::from(penalty) / 2.0 * squares, gradients.slice(rows).iter().copied().collect());
        });
    }

    /// Gives the summed loss of a row of logits for each label, and leaves its derivatives in their place.
    fn log_loss(&self, mut logits: ArrayViewMut2<'_, f32>, labels: &[usize]) -> f64 {
        let positives = || {
            labels
                .iter()
                .enumerate()
                .flat_map(|(place, &label)| self.positives[label].iter().map(move |&row| [place, row]))
        };
        let of_truth: f64 = positives().map(|at| f64::from(logits[at])).sum();
        let normaliser = to_probabilities(logits.view_mut(), self.kind);
        positives().for_each(|at| logits[at] -= 1.0);
        normaliser - of_truth
    }
}

/// Turns logits, with a column for each note, into probabilities. Returns the sum of the log normalisers, which is the
/// log loss plus the logits of the true labels.
pub(super) fn to_probabilities(mut logits: ArrayViewMut2<'_, f32>, kind: TaskKind) -> f64 {
    let mut normaliser = 0.0;
    if kind == TaskKind::MultiClass {
        for mut note in logits.columns_mut() {
            let highest = note.fold(f32::MIN, |highest, &logit| highest.max(logit));
            note.mapv_inplace(|logit| (logit - highest).exp());
            let sum = note.sum();
            note /= sum;
            normaliser += f64::from(highest) + f64::from(sum.ln());
        }
    } else {
        logits.map_inplace(|logit| {
            let small = (-logit.abs()).exp();
            normaliser += f64::from(logit.max(0.0)) + f64::from(small.ln_1p());
            *logit = if *logit < 0.0 { small } else { 1.0 } / (1.0 + small);
        });
    }
    normaliser
}
