//! How much a note is like A, from nothing but what a result shows.

use std::sync::Arc;

use ndarray::{Array1, Array2};
use noteshift_core::{Candidate, Property, Result, Texts};
use rayon::prelude::*;

use crate::feed::Flaw;
use crate::rule::Rule;
use crate::search::Found;

/// Something that a result shows, with its likely z-score.
pub(crate) struct Shown {
    pub(crate) candidate: Candidate,
    pub(crate) z: f32,
}

/// A weighted sum of properties.
#[derive(Clone, Default)]
pub(crate) struct Scorer {
    of_text: Vec<(Arc<dyn Property>, f32)>,
    /// Their sum for the average note.
    centre: f32,
    of_feed: Vec<(Arc<dyn Property>, f32)>,
}

impl Scorer {
    /// Weighs `shown` as a ridge discriminant would, and each flaw by its log odds ratio.
    pub(crate) fn new(shown: &[Shown], flaws: &[Found], notes: usize) -> Result<Self> {
        let moments = |shown: &Shown| {
            let [mean, square] = shown.candidate.column().moments().map(|sum| sum / notes as f64);
            (mean as f32, ((square - mean * mean).max(0.0).sqrt() as f32).max(f32::MIN_POSITIVE))
        };
        let (means, spreads): (Vec<f32>, Vec<f32>) = shown.iter().map(moments).unzip();
        let with_earlier = |(own, one): (usize, &Shown)| {
            let dense = one.candidate.strengths().to_dense(notes);
            let covariance = |other: usize| {
                shown[other].candidate.strengths().dot(&dense) / notes as f32 - means[own] * means[other]
            };
            Vec::from_iter((0..own).map(|other| (covariance(other) / spreads[own] / spreads[other]).clamp(-1.0, 1.0)))
        };
        let earlier: Vec<Vec<f32>> = shown.par_iter().enumerate().map(with_earlier).collect();
        // The ridge keeps overlapping findings from cancelling. The stronger the shift, the less of it is needed.
        let largest = shown.iter().map(|shown| shown.z.abs()).fold(0.0, f32::max);
        let ridge = (100.0 / largest.powi(2)).clamp(0.5, 10.0);
        let correlation = |(x, y): (usize, usize)| if x == y { 1.0 + ridge } else { earlier[x.max(y)][x.min(y)] };
        let correlations = Array2::from_shape_fn((shown.len(), shown.len()), correlation);
        let differences: Array1<f32> = shown.iter().map(|shown| 2.0 * shown.z / (notes as f32).sqrt()).collect();
        let standard_weights = noteshift_math::solve(correlations.view(), differences.view())?;

        // Nothing may count towards the side that has less of it.
        let weight = |index: usize| {
            let sign = if differences[index] == 0.0 { 0.0 } else { differences[index].signum() };
            sign * (sign * standard_weights[index]).max(0.0) / spreads[index]
        };
        let of_text: Vec<_> = shown
            .iter()
            .enumerate()
            .map(|(index, shown)| (shown.candidate.property().clone(), weight(index)))
            .collect();
        let centre = of_text.iter().zip(&means).map(|((_, weight), mean)| weight * mean).sum();

        let log_odds = |share: f64| ((share + 0.01) / (1.01 - share)).ln() as f32;
        // Being a copy is nothing that a note shows by itself.
        let of_one_note = flaws.iter().filter(|(_, flaw)| Rule::flaw_of(flaw) != Some(Flaw::Repeated));
        let of_feed =
            of_one_note.map(|(finding, flaw)| (flaw.clone(), log_odds(finding.value_a) - log_odds(finding.value_b)));
        Ok(Self { of_text, centre, of_feed: of_feed.collect() })
    }

    pub(crate) fn score(&self, texts: &[&str]) -> Vec<f64> {
        const TEXTS_AT_ONCE: usize = 64;
        texts.par_chunks(TEXTS_AT_ONCE).flat_map_iter(|batch| self.score_batch(&Texts::new(batch.to_vec()))).collect()
    }

    fn score_batch(&self, texts: &Texts<'_>) -> Vec<f64> {
        let score = |row: usize| {
            let sum = |weighed: &[(Arc<dyn Property>, f32)]| {
                weighed.iter().fold(0.0, |sum, (property, weight)| sum + property.read(texts, row).strength * weight)
            };
            let is_blank = texts.read(row).trim().is_empty();
            sum(&self.of_feed) + if is_blank { 0.0 } else { sum(&self.of_text) - self.centre }
        };
        (0..texts.len()).map(|row| f64::from(score(row))).collect()
    }
}
