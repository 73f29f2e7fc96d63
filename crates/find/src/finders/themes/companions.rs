//! Terms whose notes lie in the same direction, in the main dimensions of both word use and the embeddings.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis, concatenate, s};
use noteshift_core::{Column, Result};
use noteshift_math::{Centred, principal_components_of};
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
    let weighted = Usage::new(&notes, meanings.nrows(), |share| (share * (1.0 - share)).powf(0.25));
    let of_words = principal_components_of(&weighted, dimensions, 0)?;
    let both = [of_words.view(), meanings.slice(s![.., ..dimensions])];
    let mut axes = concatenate(Axis(1), &both).map_err(noteshift_core::Error::stage)?;
    for mut axis in axes.columns_mut() {
        axis -= axis.mean().unwrap_or(0.0);
        axis *= over_length(axis.dot(&axis));
    }
    let mut loadings = Usage::new(&notes, meanings.nrows(), |_| 1.0).transposed_times(axes.view());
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

/// A row for each note and a column for each term, which is centred and has a length that depends on the term's share.
struct Usage<'a> {
    notes: &'a [Column],
    /// What one use counts for in each note. A long note uses more of every term, and must not make them all look related.
    worths: Vec<f32>,
    /// Each term's mean, and its scale after that is taken off.
    terms: Vec<(f32, f32)>,
}

impl<'a> Usage<'a> {
    fn new(notes: &'a [Column], count: usize, length: impl Fn(f32) -> f32) -> Self {
        let mut sizes = vec![5.0f32; count];
        notes.iter().flat_map(Column::rows).for_each(|&note| sizes[note as usize] += 1.0);
        let worths = Vec::from_iter(sizes.into_iter().map(|size| size.sqrt().recip()));
        let of_term = |notes: &Column| {
            let (mean, uses) = (notes.dot(&worths) / count as f32, notes.rows().len());
            let squares = notes.iter().map(|(note, _)| (worths[note] - mean).powi(2)).sum::<f32>();
            (mean, over_length(squares + (count - uses) as f32 * mean * mean) * length(uses as f32 / count as f32))
        };
        Self { notes, terms: notes.iter().map(of_term).collect(), worths }
    }
}

fn add_scaled(sum: &mut [f32], scale: f32, row: &[f32]) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += scale * value);
}

impl Centred for Usage<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.worths.len(), self.terms.len())
    }

    fn times(&self, right: ArrayView2<'_, f32>) -> Array2<f32> {
        let width = right.ncols();
        let (mut sums, mut centre) = (vec![0.0; self.worths.len() * width], vec![0.0; width]);
        for ((notes, &(mean, scale)), row) in self.notes.iter().zip(&self.terms).zip(right.outer_iter()) {
            let row = row.to_vec();
            add_scaled(&mut centre, scale * mean, &row);
            notes.iter().for_each(|(note, _)| add_scaled(&mut sums[note * width..], scale * self.worths[note], &row));
        }
        Array2::from_shape_fn((self.worths.len(), width), |(note, at)| sums[note * width + at] - centre[at])
    }

    fn transposed_times(&self, right: ArrayView2<'_, f32>) -> Array2<f32> {
        let (width, total, right) =
            (right.ncols(), right.sum_axis(Axis(0)).to_vec(), Vec::from_iter(right.iter().copied()));
        let mut sums = Array2::zeros((self.terms.len(), width));
        let rows = sums.as_slice_mut().unwrap_or_default().chunks_mut(width);
        for ((notes, &(mean, scale)), sum) in self.notes.iter().zip(&self.terms).zip(rows) {
            add_scaled(sum, -scale * mean, &total);
            notes.iter().for_each(|(note, _)| add_scaled(sum, scale * self.worths[note], &right[note * width..]));
        }
        sums
    }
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
