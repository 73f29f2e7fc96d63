//! The listed findings, and the score that they give a new note.

use std::sync::Arc;

use ndarray::{Array1, Array2};
use noteshift_core::{Candidate, Finding, Property, Result, Texts};
use rayon::prelude::*;

/// Keeps overlapping findings from getting large opposite weights. The stronger the shift, the better the weights are
/// known, and the less of it is needed.
fn ridge(largest_z: f32) -> f32 {
    (16.0 / largest_z.powi(2)).clamp(0.1, 1.0)
}

/// What a [`Search`](crate::Search) found: confirmed findings, strongest first, then leads.
#[derive(Clone, Default)]
pub struct Findings {
    list: Vec<Finding>,
    properties: Vec<Arc<dyn Property>>,
    weights: Vec<f32>,
    /// The weighted sum for the average note.
    centre: f32,
    notes: usize,
}

impl Findings {
    /// Takes each finding with its candidate and shrunk z-score, and weighs them as a ridge discriminant would.
    pub(crate) fn new(found: Vec<(Finding, Candidate, f32)>, notes: usize) -> Result<Self> {
        let mut strengths = Array2::zeros((found.len(), notes));
        let (mut means, mut spreads) = (Vec::new(), Vec::new());
        for (mut row, (_, candidate, _)) in strengths.outer_iter_mut().zip(&found) {
            row.assign(&Array1::from(candidate.strengths().to_dense(notes)));
            let (mean, spread) = (row.mean().unwrap_or(0.0), row.std(0.0).max(f32::MIN_POSITIVE));
            row.mapv_inplace(|strength| (strength - mean) / spread);
            means.push(mean);
            spreads.push(spread);
        }
        let ridge = ridge(found.iter().map(|(_, _, z)| z.abs()).fold(0.0, f32::max));
        let correlations = strengths.dot(&strengths.t()) / notes as f32 + Array2::<f32>::eye(found.len()) * ridge;
        let differences: Array1<f32> = found.iter().map(|(_, _, z)| 2.0 * z / (notes as f32).sqrt()).collect();
        let standard_weights = noteshift_math::solve(correlations.view(), differences.view())?;

        // A finding must never count towards the side that has less of it.
        let weight = |index: usize| {
            let sign = differences[index].signum();
            sign * (sign * standard_weights[index]).max(0.0) / spreads[index]
        };
        let weights: Vec<f32> = (0..found.len()).map(weight).collect();
        let centre = weights.iter().zip(&means).map(|(weight, mean)| weight * mean).sum();
        let (list, properties) =
            found.into_iter().map(|(finding, candidate, _)| (finding, candidate.property().clone())).unzip();
        Ok(Self { list, properties, weights, centre, notes })
    }

    /// The findings and leads.
    pub fn list(&self) -> &[Finding] {
        &self.list
    }

    /// How many notes the search read.
    pub fn notes_searched(&self) -> usize {
        self.notes
    }

    /// The property behind each entry of [`list`](Self::list), which reads it in any note.
    pub fn properties(&self) -> &[Arc<dyn Property>] {
        &self.properties
    }

    /// How much each text is like A: a weighted sum of the listed findings and leads, and of nothing else. The average
    /// note of the pool scores 0.
    pub fn score(&self, texts: &[&str]) -> Vec<f64> {
        const TEXTS_AT_ONCE: usize = 64;
        texts.par_chunks(TEXTS_AT_ONCE).flat_map_iter(|batch| self.score_texts(&Texts::new(batch.to_vec()))).collect()
    }

    fn score_texts(&self, texts: &Texts<'_>) -> Vec<f64> {
        let score = |row: usize| {
            let strengths = self.properties.iter().map(|property| property.read(texts, row).strength);
            strengths.zip(&self.weights).map(|(strength, weight)| strength * weight).sum::<f32>() - self.centre
        };
        (0..texts.rows().len()).map(|row| f64::from(score(row))).collect()
    }
}

impl std::fmt::Debug for Findings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(&self.list).finish()
    }
}
