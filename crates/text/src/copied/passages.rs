//! The text that notes have in common, by which notes have it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Key;

/// Texts are compared in runs of this many words, which two writers seldom share by chance.
const RUN: usize = 8;
/// Bounds the memory. Past it only the start of each text is read.
const MOST_WORDS: usize = 1 << 24;
const FEWEST_WORDS_READ: usize = 64;

/// All the text that is in exactly these notes. It need not be in one piece.
pub(super) struct Passage {
    /// At least two, ascending.
    pub(super) holders: Vec<usize>,
    /// Its different runs of words.
    pub(super) runs: usize,
    /// The words that it accounts for in a holder, on average. A word goes to the commonest run that covers it, so a
    /// value in a template's slot is one word and not eight.
    pub(super) words: f32,
}

pub(super) struct Shared {
    pub(super) passages: Vec<Passage>,
    /// How many words of each text were read.
    pub(super) lengths: Vec<usize>,
}

impl Shared {
    pub(super) fn among(texts: &[&str]) -> Self {
        let most = (MOST_WORDS / texts.len().max(1)).max(FEWEST_WORDS_READ);
        let words: Vec<Vec<Key>> = texts.par_iter().map(|text| words(text).take(most).collect()).collect();
        let lengths: Vec<usize> = words.iter().map(Vec::len).collect();
        let mut runs: Vec<(Key, u32, u32)> = words.into_par_iter().enumerate().flat_map_iter(runs_of).collect();
        runs.par_sort_unstable();

        let (mut passages, mut numbers) = (Vec::new(), FxHashMap::default());
        // For each word, the passage of the run that starts there.
        let mut starts: Vec<Vec<Option<u32>>> = lengths.iter().map(|&length| vec![None; length]).collect();
        for places in runs.chunk_by(|x, y| x.0 == y.0).filter(|places| places[0].1 != places[places.len() - 1].1) {
            let mut holders: Vec<usize> = places.iter().map(|&(_, text, _)| text as usize).collect();
            holders.dedup();
            let number = *numbers.entry(holders).or_insert_with_key(|holders: &Vec<usize>| {
                passages.push(Passage { holders: holders.clone(), runs: 0, words: 0.0 });
                passages.len() - 1
            });
            passages[number].runs += 1;
            places.iter().for_each(|&(_, text, at)| starts[text as usize][at as usize] = Some(number as u32));
        }

        let mut words = vec![0usize; passages.len()];
        for starts in &starts {
            for word in 0..starts.len() {
                let covering = starts[word.saturating_sub(RUN - 1)..=word].iter().flatten().map(|&x| x as usize);
                if let Some(commonest) = covering.max_by_key(|&number| passages[number].holders.len()) {
                    words[commonest] += 1;
                }
            }
        }
        for (passage, words) in passages.iter_mut().zip(words) {
            passage.words = words as f32 / passage.holders.len() as f32;
        }
        Self { passages, lengths }
    }
}

fn words(text: &str) -> impl Iterator<Item = Key> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).map(Key::of)
}

/// Each run, with its text and its place there.
fn runs_of((text, words): (usize, Vec<Key>)) -> impl Iterator<Item = (Key, u32, u32)> {
    (0..(words.len() + 1).saturating_sub(RUN)).map(move |at| {
        (words[at + 1..at + RUN].iter().fold(words[at], |key, &word| key.then(word)), text as u32, at as u32)
    })
}
