//! Terms whose notes lie in the same direction, in the main dimensions of both word use and the embeddings.

use ndarray::{Array2, ArrayView1, Axis, concatenate, s};
use noteshift_core::{Candidate, Embeddings, Result};
use noteshift_math::principal_components;
use rayon::prelude::*;

use super::Term;
use crate::standardise::standardise;

/// Each seed grows themes of these sizes, from a few close terms to a whole topic.
pub(super) const SIZES: [usize; 3] = [4, 12, 40];
const MOST_DIMENSIONS: usize = 30;

/// The themes around each of the first `seeds` terms, as places in `terms`, learned from the rows of `sample`.
pub(super) fn memberships(
    embeddings: &Embeddings,
    sample: &[usize],
    terms: &[&Term],
    seeds: usize,
) -> Result<Vec<Vec<usize>>> {
    let loadings = loadings(embeddings, sample, terms)?;
    let relatedness = noteshift_math::product(loadings.slice(s![..seeds, ..]), loadings.t());
    Ok((0..seeds).into_par_iter().flat_map_iter(|seed| members(relatedness.row(seed))).collect())
}

/// Each term's correlation with the main dimensions along which the notes vary.
fn loadings(embeddings: &Embeddings, sample: &[usize], terms: &[&Term]) -> Result<Array2<f32>> {
    let mut place = vec![None; embeddings.len()];
    sample.iter().enumerate().for_each(|(index, &row)| place[row] = Some(index));
    let places = |term: &Candidate| term.strengths().iter().filter_map(|(row, _)| place[row]).collect::<Vec<_>>();
    let places: Vec<Vec<usize>> = terms.iter().map(|term| places(&term.candidate)).collect();

    // A long note uses more of every term, and must not make them all look related.
    let mut sizes = vec![5.0f32; sample.len()];
    places.iter().flatten().for_each(|&note| sizes[note] += 1.0);
    let mut usage = Array2::zeros((terms.len(), sample.len()));
    let mut rarity = Vec::new();
    for (mut row, places) in usage.outer_iter_mut().zip(&places) {
        places.iter().for_each(|&note| row[note] = sizes[note].sqrt().recip());
        standardise(&mut row);
        let share = places.len() as f32 / sample.len() as f32;
        rarity.push((share * (1.0 - share)).powf(0.25));
    }

    let dimensions = (sample.len() / 10).clamp(2, MOST_DIMENSIONS);
    // Common terms are measured better, and get more say in the dimensions.
    let weighted = &usage.t() * &ArrayView1::from(&rarity);
    let of_words = principal_components(weighted.view(), dimensions, 0)?;
    let of_meaning = principal_components(embeddings.select(sample).view(), dimensions, 0)?;
    let mut axes = concatenate(Axis(1), &[of_words.view(), of_meaning.view()]).map_err(noteshift_core::Error::stage)?;
    axes.columns_mut().into_iter().for_each(|mut axis| standardise(&mut axis));
    let mut loadings = noteshift_math::product(usage.view(), axes.view());
    // Halfway to cosines: with dot products, a few strongly patterned terms would join every theme.
    for mut term in loadings.outer_iter_mut() {
        term /= term.dot(&term).max(f32::MIN_POSITIVE).powf(0.25);
    }
    Ok(loadings)
}

/// The terms of a seed's themes, commonest first.
fn members(relatedness: ArrayView1<'_, f32>) -> Vec<Vec<usize>> {
    let closer = |x: &usize, y: &usize| relatedness[*y].total_cmp(&relatedness[*x]).then(x.cmp(y));
    let mut related: Vec<usize> = (0..relatedness.len()).filter(|&term| relatedness[term] > 0.0).collect();
    let broadest = SIZES[SIZES.len() - 1];
    if related.len() > broadest {
        related.select_nth_unstable_by(broadest, closer);
        related.truncate(broadest);
    }
    related.sort_by(closer);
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
