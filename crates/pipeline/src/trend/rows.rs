//! Notes in their periods, and which of them are independent.

use std::collections::{HashMap, HashSet};

use noteshift_core::{Corpus, Note};

/// A text that this many rows have is a stub, and each of them may be another patient's.
const FEWEST_ROWS_OF_A_STUB: usize = 5;

pub(super) struct Row<'a> {
    pub(super) note: &'a Note,
    /// Its place in the corpus.
    pub(super) place: usize,
    pub(super) period: usize,
    /// The number of its group, or else of its text. A blank row or a copy within the period has none.
    text_unit: Option<usize>,
    /// The same, except that every row has one, and an ungrouped blank row or stub has its own.
    feed_unit: usize,
}

/// What is read of the rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aspect {
    /// What the notes say.
    Text,
    /// How they arrive.
    Feed,
}

impl Row<'_> {
    /// Its independent unit, if it counts for that aspect.
    pub(super) fn unit(&self, aspect: Aspect) -> Option<usize> {
        if aspect == Aspect::Feed { Some(self.feed_unit) } else { self.text_unit }
    }
}

/// A corpus, and its stubs.
pub(super) struct Rows<'a> {
    pub(super) corpus: &'a Corpus,
    stubs: HashSet<&'a str>,
}

impl<'a> Rows<'a> {
    pub(super) fn of(corpus: &'a Corpus) -> Self {
        let mut rows: HashMap<&str, usize> = HashMap::new();
        corpus.notes().iter().for_each(|note| *rows.entry(note.text()).or_default() += 1);
        let stubs = rows.into_iter().filter_map(|(text, rows)| (rows >= FEWEST_ROWS_OF_A_STUB).then_some(text));
        Self { corpus, stubs: stubs.collect() }
    }

    /// Whether a note's copies say nothing of whose it is.
    pub(super) fn stands_alone(&self, note: &Note) -> bool {
        note.is_blank() || self.stubs.contains(note.text())
    }

    /// The rows at some places of the corpus, each with its period, and how many units they have.
    pub(super) fn at(&self, places: &[(usize, usize)]) -> (Vec<Row<'a>>, usize) {
        let notes = self.corpus.notes();
        let units = Note::units(places.iter().map(|&(place, _)| &notes[place]));
        let (mut count, mut seen) = (units.iter().max().map_or(0, |last| last + 1), HashSet::new());
        let row = |(&(place, period), unit): (&(usize, usize), usize)| {
            let note = &notes[place];
            let is_read = !note.is_blank() && seen.insert((period, note.text()));
            let is_own_unit = note.group().is_none() && self.stands_alone(note);
            count += usize::from(is_own_unit);
            let feed_unit = if is_own_unit { count - 1 } else { unit };
            Row { note, place, period, text_unit: is_read.then_some(unit), feed_unit }
        };
        (places.iter().zip(units).map(row).collect(), count)
    }
}
