//! Every term of any number of notes, counted in each cell of a table.

use std::sync::Arc;

use noteshift_core::{Progress, Property, Result, Texts};
use rayon::prelude::*;

use super::terms;
use crate::index::{Entry, Index, Postings, Source, Uses, Wanted};

/// Notes that have been read take some twenty times the room of their text.
const RUN_BYTES: usize = 2 << 20;

/// How many units of each cell, such as the patients of each month, use each word and short phrase.
pub struct Census {
    terms: Vec<Counted>,
}

struct Counted {
    property: Arc<dyn Property>,
    is_phrase: bool,
    /// Cells, each with its count.
    counts: Vec<(u32, u32)>,
}

/// Splits texts into runs that are small enough to be read and held at once, and gives the rows of each.
pub fn runs(texts: &Texts<'_>) -> Vec<std::ops::Range<usize>> {
    texts.runs(RUN_BYTES)
}

impl Census {
    /// Counts the terms that at least `fewest` units use, but not those that notes mostly negate. Each note is a text, its
    /// cell and its unit. Those of one cell must be together, and within it those of one unit. `progress` advances by two
    /// steps for each note.
    pub fn take(notes: &[(&str, u32, usize)], fewest: usize, progress: &dyn Progress) -> Result<Self> {
        let texts = Texts::new(notes.iter().map(|note| note.0).collect());
        let (index, source) = (Index::of(&texts), Source::Terms);
        let postings = Postings::gather(&index, &texts, Wanted::TERMS, fewest, progress)?;
        let count = |uses: &Uses<'_>| {
            let mut units =
                Vec::from_iter(uses.entry.column.read().iter().map(|(row, _)| (notes[row].1, notes[row].2)));
            units.dedup();
            let property =
                Arc::clone(terms::plain(&postings, uses).filter(|_| units.len() >= fewest)?.candidate.property());
            let counts = units.chunk_by(|x, y| x.0 == y.0).map(|units| (units[0].0, units.len() as u32)).collect();
            Some(Counted { is_phrase: property.label().contains(' '), property, counts })
        };
        let of_entry = |entry, notes: &[&_]| count(&Uses { entry, source, notes });
        let terms = index.with_examples(&texts, postings.entries(source), Entry::rows, of_entry);
        Ok(Self { terms: terms.into_par_iter().flatten().collect() })
    }

    /// For each term, the cells that have it, each with its number of units.
    pub fn counts(&self) -> Vec<&[(u32, u32)]> {
        self.terms.iter().map(|term| &term.counts[..]).collect()
    }

    /// Whether the term at a place of [`counts`](Self::counts) has several words.
    pub fn is_phrase(&self, place: usize) -> bool {
        self.terms.get(place).is_some_and(|term| term.is_phrase)
    }

    /// The term at a place of [`counts`](Self::counts).
    pub fn term(&self, place: usize) -> Option<Arc<dyn Property>> {
        self.terms.get(place).map(|term| Arc::clone(&term.property))
    }
}

impl std::fmt::Debug for Census {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Census({} terms)", self.terms.len())
    }
}
