//! Words that stand between the same words. A note says "dyspnea" or "SOB" but seldom both, so only their neighbours
//! relate them.

use noteshift_core::{Column, Texts};
use noteshift_text::Key;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Term;
use crate::index::Index;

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
    let profiles = association(neighbours(texts, sample, &numbers));
    let mut by_neighbour = vec![Column::default(); 2 * words.len()];
    for (word, profile) in profiles.iter().enumerate() {
        profile.iter().for_each(|(neighbour, value)| by_neighbour[neighbour].push(word, value));
    }

    // A word that a third of the notes use has too many senses to stand in for another.
    let is_specific = |word: usize| 3 * terms[words[word]].candidate.column().count() < texts.len();
    let members = |profile: &Column| {
        let mut likeness = vec![0.0; words.len()];
        for (neighbour, own) in profile.iter() {
            by_neighbour[neighbour].iter().for_each(|(word, value)| likeness[word] += own * value);
        }
        let mut alike: Vec<usize> =
            (0..words.len()).filter(|&word| likeness[word] >= LEAST_LIKENESS && is_specific(word)).collect();
        alike.sort_by(|&x, &y| likeness[y].total_cmp(&likeness[x]));
        let mut members: Vec<usize> = alike.iter().take(MOST_MEMBERS).map(|&word| words[word]).collect();
        members.sort_unstable();
        members
    };
    profiles.par_iter().map(members).filter(|members| members.len() >= 2).collect()
}

/// For each word, the words that stand just before it in a sentence, once for each time. Those just after it are numbered
/// on from the last word.
fn neighbours(texts: &Texts<'_>, sample: &[usize], numbers: &FxHashMap<Key, usize>) -> Vec<Vec<usize>> {
    let (index, mut neighbours) = (Index::of(texts), vec![Vec::new(); numbers.len()]);
    for note in sample.iter().map(|&row| index.read(texts, row)) {
        let document = &note.document;
        for sentence in document.sentences() {
            let number = |token: usize| numbers.get(&document.tokens()[token].form()).copied();
            let words: Vec<usize> =
                sentence.filter(|&token| document.negation(token).is_none()).filter_map(number).collect();
            for (place, &word) in words.iter().enumerate() {
                for &later in words[place + 1..].iter().take(REACH) {
                    neighbours[later].push(word);
                    neighbours[word].push(numbers.len() + later);
                }
            }
        }
    }
    neighbours
}

/// Positive pointwise mutual information, less for pairs seen only a few times, in rows of length 1.
fn association(neighbours: Vec<Vec<usize>>) -> Vec<Column> {
    let mut totals = vec![0.0f32; 2 * neighbours.len()];
    neighbours.iter().flatten().for_each(|&neighbour| totals[neighbour] += 1.0);
    let all: f32 = totals.iter().sum();
    let profile = |mut own: Vec<usize>| {
        own.sort_unstable();
        let information = |times: &[usize]| {
            let (count, expected) = (times.len() as f32, own.len() as f32 * totals[times[0]] / all);
            (times[0], count.ln() * (count / expected).ln().max(0.0))
        };
        let profile: Column = own.chunk_by(|x, y| x == y).map(information).collect();
        let length = profile.moments()[1].sqrt() as f32;
        profile.iter().map(|(neighbour, value)| (neighbour, value / length)).collect()
    };
    neighbours.into_par_iter().map(profile).collect()
}
