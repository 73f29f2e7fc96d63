//! Words that stand between the same words. A note says "dyspnea" or "SOB" but seldom both, so only their neighbours
//! relate them.

use ndarray::{Array2, Axis};
use noteshift_core::Texts;
use noteshift_text::Key;
use rustc_hash::FxHashMap;

use super::Term;
use crate::index::Documents;

/// How many words of meaning on each side are a word's neighbours.
const REACH: usize = 2;
/// The cosine between two words' neighbours from which they are substitutes.
const LEAST_LIKENESS: f32 = 0.3;
const MOST_WORDS: usize = 1200;
const MOST_MEMBERS: usize = 8;

/// The substitutes of each word, as places in `terms`, learned from the rows of `sample`.
pub(super) fn memberships(texts: &Texts<'_>, sample: &[usize], terms: &[&Term]) -> Vec<Vec<usize>> {
    let is_word = |&place: &usize| terms[place].stem.is_some();
    let words: Vec<usize> = (0..terms.len()).filter(is_word).take(MOST_WORDS).collect();
    let numbers: FxHashMap<Key, usize> =
        words.iter().enumerate().map(|(word, &place)| (terms[place].key, word)).collect();
    let profiles = association(neighbour_counts(texts, sample, &numbers));
    let likeness = noteshift_math::product(profiles.view(), profiles.t());

    // A word that a third of the notes use has too many senses to stand in for another.
    let is_specific = |word: usize| 3 * terms[words[word]].candidate.strengths().rows().len() < texts.rows().len();
    let members = |likeness: ndarray::ArrayView1<'_, f32>| {
        let mut alike: Vec<usize> =
            (0..words.len()).filter(|&word| likeness[word] >= LEAST_LIKENESS && is_specific(word)).collect();
        alike.sort_by(|&x, &y| likeness[y].total_cmp(&likeness[x]));
        let mut members: Vec<usize> = alike.iter().take(MOST_MEMBERS).map(|&word| words[word]).collect();
        members.sort_unstable();
        members
    };
    likeness.outer_iter().map(members).filter(|members| members.len() >= 2).collect()
}

/// For each word, how often each word stands just before it in a sentence, then how often just after.
fn neighbour_counts(texts: &Texts<'_>, sample: &[usize], numbers: &FxHashMap<Key, usize>) -> Array2<f32> {
    let documents = Documents::of(texts);
    let mut counts = Array2::zeros((numbers.len(), 2 * numbers.len()));
    for document in sample.iter().map(|&row| &documents.0[row]) {
        for sentence in document.sentences() {
            let number = |token: usize| numbers.get(&document.tokens()[token].form()).copied();
            let words: Vec<usize> =
                sentence.filter(|&token| document.negation(token).is_none()).filter_map(number).collect();
            for (place, &word) in words.iter().enumerate() {
                for &later in words[place + 1..].iter().take(REACH) {
                    counts[(later, word)] += 1.0;
                    counts[(word, numbers.len() + later)] += 1.0;
                }
            }
        }
    }
    counts
}

/// Positive pointwise mutual information, less for pairs seen only a few times, in rows of length 1.
fn association(mut counts: Array2<f32>) -> Array2<f32> {
    let neighbour_shares = counts.sum_axis(Axis(0)) / counts.sum().max(1.0);
    for mut row in counts.outer_iter_mut() {
        let uses = row.sum();
        row.zip_mut_with(&neighbour_shares, |count, share| {
            *count = if *count > 1.0 { count.ln() * (*count / (uses * share)).ln().max(0.0) } else { 0.0 };
        });
        row /= row.dot(&row).sqrt().max(f32::MIN_POSITIVE);
    }
    counts
}
