//! The loss of a note's logits against its labels.

use noteshift_core::{Labelled, TaskKind};
use tch::{Kind, Reduction, TchError, Tensor};

/// A label that one note has must not outweigh a whole batch many times over.
const LARGEST_WEIGHT: f32 = 100.0;

/// Cross-entropy: over the classes of a multi-class task, and otherwise the mean over the labels.
pub(crate) struct Targets<'a> {
    pub(crate) notes: &'a Labelled,
    /// For each label, the weight of having it.
    weights: Vec<f32>,
}

impl<'a> Targets<'a> {
    /// Class weights are those of scikit-learn's `balanced` for classes, and negatives over positives for labels.
    pub(crate) fn new(notes: &'a Labelled, class_weights: bool) -> Self {
        let (positives, all) = (notes.positives(), notes.len() as f32);
        let present = positives.iter().filter(|&&count| count > 0).count() as f32;
        let weight = |&count: &usize| match notes.task().kind() {
            _ if !class_weights || count == 0 || count == notes.len() => 1.0,
            TaskKind::MultiClass => (all / (present * count as f32)).min(LARGEST_WEIGHT),
            _ => ((all - count as f32) / count as f32).min(LARGEST_WEIGHT),
        };
        Self { notes, weights: positives.iter().map(weight).collect() }
    }

    /// The best logits that ignore the note.
    pub(crate) fn base_logits(&self) -> Vec<f32> {
        let is_exclusive = self.notes.task().kind() == TaskKind::MultiClass;
        let logit = |(count, weight): (usize, &f32)| {
            let rest = if is_exclusive { self.notes.len() } else { self.notes.len() - count };
            ((weight * count as f32 + 0.5) / (rest as f32 + 0.5)).ln()
        };
        self.notes.positives().into_iter().zip(&self.weights).map(logit).collect()
    }

    pub(crate) fn loss(&self, row: usize, logits: &Tensor) -> Result<Tensor, TchError> {
        let labels = &self.notes.labels()[row];
        if let (TaskKind::MultiClass, &[class]) = (self.notes.task().kind(), labels.as_slice()) {
            let log_probability = logits.f_log_softmax(0, Kind::Float)?.f_select(0, class as i64)?;
            return log_probability.f_mul_scalar(-f64::from(self.weights[class]));
        }
        let mut has = vec![0.0; self.weights.len()];
        labels.iter().for_each(|&label| has[label] = 1.0);
        let tensor = |values: &[f32]| Tensor::f_from_slice(values)?.f_to_device(logits.device());
        logits.f_binary_cross_entropy_with_logits(&tensor(&has)?, None, Some(tensor(&self.weights)?), Reduction::Mean)
    }
}
