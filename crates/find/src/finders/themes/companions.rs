//! Terms whose notes lie in the same direction, in the main dimensions of both word use and the embeddings.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, concatenate, s};
use noteshift_core::{Column, Result};
use noteshift_math::{Centred, CentredSparse, principal_components_of};
use rayon::prelude::*;

use super::Term;

/// Each seed grows themes of these sizes, from a few close terms to a whole topic.
pub(super) const SIZES: [usize; 3] = [4, 12, 40];

/// The themes around each of the first `seeds` terms, as places in `terms`, learned from some of the notes. `places`
/// has each one's row in `meanings`, the main components of their embeddings.
pub(super) fn memberships(
    meanings: ArrayView2<'_, f32>,
    places: &[Option<u32>],
    terms: &[&Term],
    seeds: usize,
) -> Result<Vec<Vec<usize>>> {
    let loadings = loadings(meanings, places, terms)?;
    let relatedness = noteshift_math::product(loadings.slice(s![..seeds, ..]), loadings.t());
    Ok((0..seeds).into_par_iter().flat_map_iter(|seed| members(relatedness.row(seed))).collect())
}

/// Each term's correlation with the main dimensions along which the notes vary.
fn loadings(meanings: ArrayView2<'_, f32>, places: &[Option<u32>], terms: &[&Term]) -> Result<Array2<f32>> {
    let notes: Vec<Column> = terms.par_iter().map(|term| term.candidate.strengths().among(places)).collect();
    let dimensions = (meanings.nrows() / 10).clamp(2, meanings.ncols());
    // Common terms are measured better, and get more say in the dimensions.
    let weighted = usage(&notes, meanings.nrows(), |share| (share * (1.0 - share)).powf(0.25));
    let of_words = principal_components_of(&weighted, dimensions, 0)?;
    let both = [of_words.view(), meanings.slice(s![.., ..dimensions])];
    let mut axes = concatenate(Axis(1), &both).map_err(noteshift_core::Error::stage)?;
    for mut axis in axes.columns_mut() {
        axis -= axis.mean().unwrap_or(0.0);
        axis *= over_length(axis.dot(&axis));
    }
    let mut loadings = usage(&notes, meanings.nrows(), |_| 1.0).transposed_times(axes.view());
    // Halfway to cosines: with dot products, a few strongly patterned terms would join every theme.
    for mut term in loadings.outer_iter_mut() {
        term /= term.dot(&term).max(f32::MIN_POSITIVE).powf(0.25);
    }
    Ok(loadings)
}

/// What gives length 1 to a centred vector with this sum of squares, unless it is constant.
fn over_length(squares: f32) -> f32 {
    if squares > 1e-10 { squares.sqrt().recip() } else { 0.0 }
}

/// A row for each of `count` notes and a column for each term, whose length depends on the term's share.
fn usage(notes: &[Column], count: usize, length: impl Fn(f32) -> f32 + Sync) -> CentredSparse {
    let mut sizes = vec![5.0f32; count];
    notes.iter().flat_map(Column::rows).for_each(|&note| sizes[note as usize] += 1.0);
    // A long note uses more of every term, and must not make them all look related.
    let worths = Vec::from_iter(sizes.into_iter().map(|size| size.sqrt().recip()));
    let of_term = |notes: &Column| {
        let (mean, uses) = (notes.dot(&worths) / count as f32, notes.rows().len());
        let squares = notes.iter().map(|(note, _)| (worths[note] - mean).powi(2)).sum::<f32>();
        let scale = over_length(squares + (count - uses) as f32 * mean * mean) * length(uses as f32 / count as f32);
        notes.iter().map(|(note, _)| (note, scale * worths[note])).collect()
    };
    CentredSparse::of_columns(notes.par_iter().map(of_term).collect(), count)
}

/// The terms of a seed's themes, commonest first.
fn members(relatedness: ArrayView1<'_, f32>) -> Vec<Vec<usize>> {
    // The closest so far, in order. Most terms fall short of the last at a glance.
    let (mut related, broadest, mut least) = (Vec::new(), SIZES[SIZES.len() - 1], 0.0);
    for (term, &own) in relatedness.iter().enumerate() {
        if own > least {
            related.insert(related.partition_point(|&other: &usize| relatedness[other] >= own), term);
            related.truncate(broadest);
            least = related.get(broadest - 1).map_or(0.0, |&last| relatedness[last]);
        }
    }
    // A term far less related than the closest ones would only pad the theme.
    let floor = related.get(2).map_or(f32::INFINITY, |&third| 0.25 * relatedness[third]);
    related.retain(|&term| relatedness[term] >= floor);
    let closest = |size: usize| {
        let mut members = related[..size.min(related.len())].to_vec();
        members.sort_unstable();
        members
    };
    SIZES.into_iter().map(closest).filter(|members| members.len() >= 3).collect()
}
