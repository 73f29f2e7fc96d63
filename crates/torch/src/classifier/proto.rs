//! ProtoPatient (van Aken et al. 2022): an attention vector and a prototype for each label.

use noteshift_core::Span;
use noteshift_text::{Class, Document};
use tch::{Kind, Tensor};

use crate::error::Result;
use crate::train::Tensors;

/// Token states are reduced to this width.
pub(super) const WIDTH: usize = 256;
/// The labels that head the sections of every admission note, and so say nothing about one.
const SECTION_LABELS: [&str; 8] = [
    "CHIEF COMPLAINT:",
    "PRESENT ILLNESS:",
    "MEDICAL HISTORY:",
    "MEDICATION ON ADMISSION:",
    "ALLERGIES:",
    "PHYSICAL EXAM:",
    "FAMILY HISTORY:",
    "SOCIAL HISTORY:",
];

pub(super) fn section_labels(text: &str) -> Vec<Span> {
    let found = SECTION_LABELS.iter().flat_map(|label| text.match_indices(label));
    found.map(|(start, label)| Span::new(start, start + label.len())).collect()
}

/// A note beside every label's prototype.
pub(super) struct Comparison {
    /// `[labels, tokens]`. Each row sums to 1.
    pub(super) attention: Tensor,
    /// `[labels]`.
    pub(super) distances: Tensor,
}

pub(super) fn compare(weights: &Tensors, states: &Tensor) -> Result<Comparison> {
    let reduced = reduce(weights, states)?;
    let attention = weights.get("head.attention")?.f_linear(&reduced, None::<Tensor>)?.f_softmax(1, Kind::Float)?;
    let gaps = attention.f_matmul(&reduced)?.f_sub(&weights.get("head.prototypes")?)?;
    // The root has no derivative at 0.
    let distances = gaps.f_square()?.f_sum_dim_intlist(1, false, Kind::Float)?.f_clamp_min(1e-12)?.f_sqrt()?;
    Ok(Comparison { attention, distances })
}

/// The neck: `[tokens, WIDTH]`.
pub(super) fn reduce(weights: &Tensors, states: &Tensor) -> Result<Tensor> {
    Ok(states.f_linear(&weights.get("neck.weight")?, Some(weights.get("neck.bias")?))?)
}

/// Whether a piece of text holds a word of meaning, and not only grammar, numbers or punctuation.
pub(super) fn has_meaning(piece: &str) -> bool {
    Document::new(piece).tokens().iter().any(|token| token.class() == Class::Word)
}
