//! What a minimiser has seen of a function's curvature.

use std::collections::VecDeque;

use ndarray::Array1;

/// The latest steps, each with the change in gradient that it brought. They stand for the inverse Hessian, as in L-BFGS.
#[derive(Clone, Debug)]
pub struct Bends {
    /// The newest comes first.
    pairs: VecDeque<(Array1<f32>, Array1<f32>)>,
    most: usize,
}

impl Bends {
    /// None yet, with room for `most`.
    pub fn new(most: usize) -> Self {
        Self { pairs: VecDeque::new(), most }
    }

    /// Whether none has been seen.
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Records a step, unless the function did not curve upwards along it.
    pub fn push(&mut self, step: Array1<f32>, change: Array1<f32>) {
        if step.dot(&change) > 0.0 {
            self.pairs.push_front((step, change));
            self.pairs.truncate(self.most);
        }
    }

    /// The step that should bring this change in gradient. With nothing seen, it is the change itself.
    pub fn undo(&self, mut wanted: Array1<f32>) -> Array1<f32> {
        let mut shares = Vec::with_capacity(self.pairs.len());
        for (step, change) in &self.pairs {
            shares.push(step.dot(&wanted) / step.dot(change));
            wanted.scaled_add(-shares[shares.len() - 1], change);
        }
        if let Some((step, change)) = self.pairs.front() {
            wanted *= step.dot(change) / change.dot(change);
        }
        for ((step, change), share) in self.pairs.iter().zip(shares).rev() {
            let correction = share - change.dot(&wanted) / step.dot(change);
            wanted.scaled_add(correction, step);
        }
        wanted
    }
}
