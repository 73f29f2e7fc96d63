//! What a model says about some notes.

use std::fmt;

use ndarray::{Array2, ArrayView2, Axis};

use crate::{OutcomeError, Result};

/// A probability for each note (row) and label (column).
#[derive(Clone, PartialEq)]
pub struct Predictions {
    probabilities: Array2<f32>,
    truncated: usize,
}

impl Predictions {
    /// Refuses anything outside 0 to 1, NaN included. A model makes its own with [`ModelCard::predictions`].
    ///
    /// [`ModelCard::predictions`]: crate::ModelCard::predictions
    pub fn new(probabilities: Array2<f32>) -> Result<Self> {
        match probabilities.outer_iter().position(|row| !row.iter().all(|p| (0.0..=1.0).contains(p))) {
            Some(row) => Err(OutcomeError::NotAProbability { row: row + 1 }.into()),
            None => Ok(Self { probabilities, truncated: 0 }),
        }
    }

    /// Records how many notes the model did not read to their end.
    pub fn with_truncated(mut self, notes: usize) -> Self {
        self.truncated = notes;
        self
    }

    /// The probabilities.
    pub fn view(&self) -> ArrayView2<'_, f32> {
        self.probabilities.view()
    }

    /// How many notes the model did not read to their end.
    pub fn truncated(&self) -> usize {
        self.truncated
    }

    /// The number of notes.
    pub fn len(&self) -> usize {
        self.probabilities.len_of(Axis(0))
    }

    /// Whether there are no notes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl fmt::Debug for Predictions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Predictions({} × {})", self.len(), self.probabilities.ncols())
    }
}
