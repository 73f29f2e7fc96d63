//! Notes as weighted words.

use noteshift_text::{Document, Key, Token};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A note's TF-IDF vector, of length 1.
#[derive(Clone)]
pub(super) struct Bag {
    pub(super) entries: Vec<(u32, f32)>,
    /// How many different words it has, and how many of those no other reference note has.
    pub(super) words: usize,
    pub(super) new_words: usize,
}

/// The words that several reference notes have.
pub(super) struct Vocabulary {
    /// How many notes have each word, and its column if that is more than one.
    words: FxHashMap<Key, (u32, Option<u32>)>,
    notes: usize,
    columns: u32,
}

impl Vocabulary {
    /// The vocabulary of the reference, and its notes.
    pub(super) fn learn(texts: &[&str]) -> (Self, Vec<Bag>) {
        let counted: Vec<_> = texts.par_iter().map(|text| counts(text)).collect();
        let mut vocabulary = Self { words: FxHashMap::default(), notes: texts.len(), columns: 0 };
        for (word, _) in counted.iter().flatten() {
            let (notes, column) = vocabulary.words.entry(*word).or_default();
            *notes += 1;
            if *notes == 2 {
                *column = Some(vocabulary.columns);
                vocabulary.columns += 1;
            }
        }
        let bags = counted.par_iter().map(|counts| vocabulary.bag(counts, 1)).collect();
        (vocabulary, bags)
    }

    pub(super) fn len(&self) -> usize {
        self.columns as usize
    }

    pub(super) fn read(&self, texts: &[&str]) -> Vec<Bag> {
        texts.par_iter().map(|text| self.bag(&counts(text), 0)).collect()
    }

    /// `own` is 1 for a note that the vocabulary has counted.
    fn bag(&self, counts: &[(Key, usize)], own: u32) -> Bag {
        let (mut entries, mut new_words) = (Vec::new(), 0);
        for (word, count) in counts {
            let (notes, column) = self.words.get(word).copied().unwrap_or_default();
            let rarity = 1.0 + ((1 + self.notes) as f32 / (1 + notes) as f32).ln();
            entries.extend(column.map(|column| (column, (1.0 + (*count as f32).ln()) * rarity)));
            new_words += usize::from(notes == own);
        }
        let length = entries.iter().map(|(_, x)| x * x).sum::<f32>().sqrt();
        entries.iter_mut().for_each(|(_, x)| *x /= length);
        Bag { entries, words: counts.len(), new_words }
    }
}

/// Each word as it is written, in any letter case, since that is what most models read.
fn counts(text: &str) -> Vec<(Key, usize)> {
    let mut words: Vec<Key> = Document::new(text).tokens().iter().map(Token::form).collect();
    words.sort_unstable();
    words.chunk_by(|x, y| x == y).map(|uses| (uses[0], uses.len())).collect()
}
