//! The numerics, against scikit-learn, published tables and simulation.

mod intervals;
mod permutations;
mod ranking;
mod reference;

use ndarray::Array2;
use noteshift_core::{Embeddings, Note, Pool};
use noteshift_math::Design;

/// The design of notes with these groups.
fn design(groups_a: impl IntoIterator<Item = usize>, groups_b: impl IntoIterator<Item = usize>) -> Design {
    let note = |group: usize| Note::new("", "text").with_group(group.to_string());
    let a: Vec<Note> = groups_a.into_iter().map(note).collect();
    let b: Vec<Note> = groups_b.into_iter().map(note).collect();
    Design::of(&Pool::new(&a, &b, Embeddings::new(Array2::zeros((a.len() + b.len(), 1))).unwrap()).unwrap())
}
