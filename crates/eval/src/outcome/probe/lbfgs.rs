//! L-BFGS that leaves evaluation to its caller, so that many searches can share each matrix product.

use ndarray::Array1;
use noteshift_math::Bends;

const MEMORY: usize = 10;
const MOST_EVALUATIONS: usize = 300;
/// The search ends when the next step promises to gain less than this share of the loss.
const TOLERANCE: f64 = 1e-6;

/// The search for the minimum of one smooth convex function.
pub(super) struct Lbfgs {
    /// The best point so far, with its loss and gradient.
    point: Array1<f32>,
    loss: f64,
    gradient: Array1<f32>,
    step: Array1<f32>,
    history: Bends,
    evaluations: usize,
}

impl Lbfgs {
    pub(super) fn new(start: Array1<f32>) -> Self {
        let zeros = Array1::zeros(start.len());
        let history = Bends::new(MEMORY);
        Self { point: start, loss: f64::INFINITY, gradient: zeros.clone(), step: zeros, history, evaluations: 0 }
    }

    pub(super) fn point(&self) -> &Array1<f32> {
        &self.point
    }

    pub(super) fn is_done(&self) -> bool {
        self.evaluations >= MOST_EVALUATIONS || (self.evaluations > 0 && self.promise() <= TOLERANCE * self.loss)
    }

    /// The point to evaluate next.
    pub(super) fn trial(&self) -> Array1<f32> {
        &self.point + &self.step
    }

    /// Takes the loss and gradient at [`trial`](Self::trial).
    pub(super) fn observe(&mut self, loss: f64, gradient: Array1<f32>) {
        self.evaluations += 1;
        let has_improved = loss < self.loss - 1e-4 * self.promise();
        if !has_improved {
            self.step *= 0.25;
            return;
        }
        self.history.push(self.step.clone(), &gradient - &self.gradient);
        (self.point, self.loss, self.gradient) = (self.trial(), loss, gradient);
        self.step = self.direction();
    }

    fn promise(&self) -> f64 {
        -f64::from(self.gradient.dot(&self.step))
    }

    fn direction(&self) -> Array1<f32> {
        if self.history.is_empty() {
            return -&self.gradient * self.gradient.dot(&self.gradient).sqrt().max(1e-6).recip();
        }
        self.history.undo(-&self.gradient)
    }
}
