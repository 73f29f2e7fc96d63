//! From the vectors of pieces to those of notes.

use noteshift_core::ndarray::{Array1, Array2};

use super::exchange::bad;
use super::pieces::Piece;
use crate::Error;

/// Each note's pieces so far, weighted by their lengths in bytes.
pub(super) struct Sums {
    vectors: Array2<f32>,
    /// For each note, the sum of the weights, and the weighted sum of the vectors' lengths.
    weights: Vec<[f32; 2]>,
}

impl Sums {
    pub(super) fn new(notes: usize) -> Self {
        Self { vectors: Array2::zeros((notes, 0)), weights: vec![[0.0; 2]; notes] }
    }

    pub(super) fn add(&mut self, piece: &Piece<'_>, vector: Array1<f32>) -> Result<(), Error> {
        if self.vectors.ncols() == 0 {
            self.vectors = Array2::zeros((self.vectors.nrows(), vector.len()));
        }
        if vector.len() != self.vectors.ncols() {
            return Err(bad("has vectors of different lengths"));
        }
        let weight = piece.text.len() as f32;
        self.vectors.row_mut(piece.row).scaled_add(weight, &vector);
        let [weights, lengths] = &mut self.weights[piece.row];
        *weights += weight;
        *lengths += weight * length(&vector);
        Ok(())
    }

    /// Each mean is made as long as its pieces' vectors, or long notes would stand out by having short ones.
    pub(super) fn into_means(mut self) -> Array2<f32> {
        for (mut sum, [weights, lengths]) in self.vectors.outer_iter_mut().zip(self.weights) {
            let own = length(sum.iter());
            if own > 0.0 {
                sum *= lengths / weights / own;
            }
        }
        self.vectors
    }
}

fn length<'a>(vector: impl IntoIterator<Item = &'a f32>) -> f32 {
    vector.into_iter().map(|x| x * x).sum::<f32>().sqrt()
}
