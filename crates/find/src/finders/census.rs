//! Every term of any number of notes, counted a run of notes at a time.

use std::sync::Arc;

use noteshift_core::{Error, Progress, Property, Result, Texts};
use noteshift_text::Key;
use rustc_hash::FxHashMap;

use super::terms;

/// An index takes some 60 bytes for each byte of text.
const RUN_BYTES: usize = 2 << 20;
/// Beyond this many terms, the rarest so far are forgotten.
const MOST_TERMS: usize = 2_000_000;
const MOST_EXAMPLES: usize = 12;

/// How many units of each cell, such as the patients of each month, use each word and short phrase.
///
/// [`Terms`](super::Terms) proposes only what a sample shows. This sees a rare term in all the notes, in bounded memory.
pub struct Census<'a> {
    texts: Vec<&'a str>,
    terms: Vec<(Key, Uses)>,
}

#[derive(Default)]
struct Uses {
    is_phrase: bool,
    /// Cells, each with its count.
    counts: Vec<(u32, u32)>,
    examples: Vec<u32>,
    last_unit: usize,
    total: usize,
}

impl Uses {
    fn add(&mut self, row: usize, cell: u32, unit: usize) {
        match self.counts.last_mut().filter(|last| last.0 == cell) {
            Some(_) if self.last_unit == unit => return,
            Some(last) => last.1 += 1,
            None => self.counts.push((cell, 1)),
        }
        (self.last_unit, self.total) = (unit, self.total + 1);
        // Later notes take ever fewer of the places, so the examples span all the uses.
        if self.examples.len() < MOST_EXAMPLES {
            self.examples.push(row as u32);
        } else if self.total.is_multiple_of(self.total.div_ceil(MOST_EXAMPLES)) {
            self.examples[row % MOST_EXAMPLES] = row as u32;
        }
    }
}

/// Splits texts into runs that are small enough to index at once, and gives the rows of each.
pub fn runs(texts: &[&str]) -> Vec<std::ops::Range<usize>> {
    let (mut runs, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (row, text) in texts.iter().enumerate() {
        bytes += text.len();
        if bytes >= RUN_BYTES || row + 1 == texts.len() {
            runs.push(start..row + 1);
            (start, bytes) = (row + 1, 0);
        }
    }
    runs
}

impl<'a> Census<'a> {
    /// Counts the terms that at least `fewest` units use. Each note is a text, its cell and its unit. Those of one cell
    /// must be together, and within it those of one unit. `progress` advances by a step for each note.
    pub fn take(notes: &[(&'a str, u32, usize)], fewest: usize, progress: &dyn Progress) -> Result<Self> {
        let texts: Vec<&str> = notes.iter().map(|note| note.0).collect();
        let mut terms: FxHashMap<Key, Uses> = FxHashMap::default();
        for run in runs(&texts) {
            Error::check_cancelled(progress)?;
            for (is_phrase, entry) in terms::entries(&Texts::new(texts[run.clone()].to_vec())) {
                let uses = terms.entry(entry.key).or_insert_with(|| Uses { is_phrase, ..Uses::default() });
                let rows = entry.column.rows().iter().map(|&row| run.start + row as usize);
                rows.for_each(|row| uses.add(row, notes[row].1, notes[row].2));
            }
            let mut rarest = 1;
            while terms.len() > MOST_TERMS {
                terms.retain(|_, uses| uses.total > rarest);
                rarest += 1;
            }
            progress.advance(run.len() as u64);
        }
        let mut terms: Vec<_> = terms.into_iter().filter(|(_, uses)| uses.total >= fewest).collect();
        terms.sort_unstable_by_key(|(key, _)| *key);
        Ok(Self { texts, terms })
    }

    /// For each term, the cells that have it, each with its number of units.
    pub fn counts(&self) -> Vec<&[(u32, u32)]> {
        self.terms.iter().map(|(_, uses)| &uses.counts[..]).collect()
    }

    /// Whether the term at a place of [`counts`](Self::counts) has several words.
    pub fn is_phrase(&self, place: usize) -> bool {
        self.terms.get(place).is_some_and(|(_, uses)| uses.is_phrase)
    }

    /// The term at a place of [`counts`](Self::counts). `None` if notes mostly negate it.
    pub fn term(&self, place: usize) -> Option<Arc<dyn Property>> {
        let (key, uses) = self.terms.get(place)?;
        let examples = Texts::new(uses.examples.iter().map(|&row| self.texts[row as usize]).collect());
        Some(Arc::clone(terms::plain(&examples, *key)?.candidate.property()))
    }
}

impl std::fmt::Debug for Census<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Census({} terms)", self.terms.len())
    }
}
