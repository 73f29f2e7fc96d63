//! The text that notes have in common, by which notes have it.

use noteshift_core::Text;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Key;

/// Texts are compared in runs of this many words, which two writers seldom share by chance.
const RUN: usize = 8;
/// Bounds the memory. Past it only the start of each text is read.
const MOST_WORDS: usize = 1 << 24;
const FEWEST_WORDS_READ: usize = 64;
/// Runs are sorted in parts of about this many.
const RUNS_AT_ONCE: usize = 1 << 22;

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
    pub(super) fn among(texts: &[&Text]) -> Self {
        let most = (MOST_WORDS / texts.len().max(1)).max(FEWEST_WORDS_READ);
        let (lengths, runs): (Vec<usize>, Vec<Box<[Key]>>) =
            texts.par_iter().map(|text| runs_of(&text.read(), most)).unzip();

        let (mut passages, mut numbers) = (Vec::new(), FxHashMap::default());
        // For each word, one more than the passage of the run that starts there.
        let mut starts: Vec<Vec<u32>> = lengths.iter().map(|&length| vec![0; length]).collect();
        let parts = lengths.iter().sum::<usize>().div_ceil(RUNS_AT_ONCE) as u64;
        for part in 0..parts {
            let mut places: Vec<(Key, u32, u32)> = (runs.par_iter().enumerate())
                .flat_map_iter(|(text, runs)| runs.iter().zip(0..).map(move |(&run, at)| (run, text as u32, at)))
                .filter(|(run, ..)| ((run.bits() >> 32) * parts) >> 32 == part)
                .collect();
            places.par_sort_unstable();
            for places in places.chunk_by(|x, y| x.0 == y.0).filter(|places| places[0].1 != places[places.len() - 1].1)
            {
                let holders = || places.chunk_by(|x, y| x.1 == y.1).map(|own| own[0].1 as usize);
                let key = holders().fold(Key::of(""), |key, text| key.then(Key::from_bits(text as u64)));
                let number = *numbers.entry(key).or_insert_with(|| {
                    passages.push(Passage { holders: holders().collect(), runs: 0, words: 0.0 });
                    passages.len() - 1
                });
                passages[number].runs += 1;
                places.iter().for_each(|&(_, text, at)| starts[text as usize][at as usize] = number as u32 + 1);
            }
        }

        let mut words = vec![0usize; passages.len() + 1];
        let holders = Vec::from_iter([0].into_iter().chain(passages.iter().map(|passage| passage.holders.len())));
        for starts in &starts {
            for word in 0..starts.len() {
                let covering = starts[word.saturating_sub(RUN - 1)..=word].iter().map(|&start| start as usize);
                words[covering.max_by_key(|&start| holders[start]).unwrap_or(0)] += 1;
            }
        }
        for (passage, words) in passages.iter_mut().zip(words.into_iter().skip(1)) {
            passage.words = words as f32 / passage.holders.len() as f32;
        }
        Self { passages, lengths }
    }
}

/// The number of a text's words, up to `most`, and the run that starts at each.
fn runs_of(text: &str, most: usize) -> (usize, Box<[Key]>) {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words.take(most).map(Key::of));
    (words.len(), words.windows(RUN).map(|run| run[1..].iter().fold(run[0], |key, &word| key.then(word))).collect())
}
