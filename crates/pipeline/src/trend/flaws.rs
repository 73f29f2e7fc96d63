//! The feed's flaws, period by period.

use std::collections::HashSet;
use std::sync::Arc;

use noteshift_core::{Note, Property, Reading, Texts};

use super::rows::Row;

/// Some rows, by period.
pub(super) struct Batches<'a> {
    notes: Vec<Vec<&'a Note>>,
    texts: Vec<Texts<'a>>,
    /// Each row's period, and its place there.
    places: Vec<(usize, usize)>,
}

impl<'a> Batches<'a> {
    pub(super) fn of<'r>(rows: impl IntoIterator<Item = &'r Row<'a>>, periods: usize) -> Self
    where
        'a: 'r,
    {
        let (mut notes, mut places) = (vec![Vec::new(); periods], Vec::new());
        for row in rows {
            places.push((row.period, notes[row.period].len()));
            notes[row.period].push(row.note);
        }
        let texts = notes.iter().map(|notes| Texts::of_notes(notes.iter().copied())).collect();
        Self { notes, texts, places }
    }

    /// The flaws of all the rows, and of each two neighbouring periods: one period's stub or cut is lost among the rest.
    pub(super) fn flaws(&self) -> Vec<Arc<dyn Property>> {
        let (all, mut seen) = (self.notes.concat(), HashSet::new());
        let sides = self.notes.windows(2).map(|pair| (&pair[0][..], &pair[1][..])).chain([(&all[..], &[][..])]);
        let flaws = sides.flat_map(|(a, b)| noteshift_find::inspect_feed(a, b).flaws().to_vec());
        flaws.map(|flaw| flaw.property().clone()).filter(|flaw| seen.insert(flaw.label().to_string())).collect()
    }

    /// A flaw in each row. A row is a repeat only of its own period's.
    pub(super) fn read(&self, flaw: &dyn Property) -> impl Iterator<Item = Reading> {
        self.places.iter().map(move |&(period, row)| flaw.read(&self.texts[period], row))
    }
}
