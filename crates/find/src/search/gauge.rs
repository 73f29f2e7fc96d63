//! A known property, measured in any part of a pool.

use noteshift_core::{Figures, FindingKind, Interval, Note, Patients, Pool, Property, Side, Texts};
use noteshift_math::Design;

use super::present::Presenter;

/// A property that has been read in every note of a pool, or in every row of its feed if it is a flaw.
///
/// ```
/// use noteshift_core::{Encoder, Note, Pool, Silent, Verdict};
/// use noteshift_find::{Gauge, Search};
///
/// let text = |row| format!("Bed {row}: {}", if row < 40 { "well" } else { "well, rash" });
/// let notes: Vec<Note> = (0..80).map(|row| Note::new(row.to_string(), text(row))).collect();
/// let embeddings = noteshift_text::Lexical::new().encode(&notes.iter().map(Note::text).collect::<Vec<_>>(), &Silent)?;
/// let pool = Pool::new(&notes[..40], &notes[40..], embeddings)?;
/// let findings = Search::new(0.05)?.run(&pool, Verdict::Shifted, 0, &Silent)?;
///
/// let (in_even_beds, _interval) = Gauge::new(&pool, &findings.properties()[0]).among(|row| row % 2 == 0).unwrap();
/// assert_eq!([in_even_beds.value_a, in_even_beds.value_b], [0.0, 1.0]);
/// # Ok::<(), noteshift_core::Error>(())
/// ```
pub struct Gauge<'a> {
    property: &'a dyn Property,
    notes: &'a [&'a Note],
    design: Design,
    patients: Patients,
    /// Each note's value and strength.
    readings: Vec<(Option<f64>, f32)>,
}

impl<'a> Gauge<'a> {
    /// Reads `property` in the pool.
    pub fn new(pool: &'a Pool<'a>, property: &'a dyn Property) -> Self {
        let read = |notes: &'a [&'a Note], design: Design, texts: Vec<&Texts<'_>>| {
            let patients = Patients::of(notes.iter().copied());
            let presenter = Presenter { notes, design: &design, patients: &patients, texts };
            let readings = presenter.read(property, |reading| (reading.value, reading.strength));
            Self { property, notes, design, patients, readings }
        };
        let Some(feed) = pool.feed().filter(|_| property.kind() == FindingKind::Flaw) else {
            return read(pool.notes(), Design::of(pool), vec![pool.texts()]);
        };
        let design = Design::of_feed(feed, pool.strata());
        let [a, b] = [Side::A, Side::B].map(|side| Texts::of_notes(pool.arrived(side).iter().copied()));
        read(feed.notes(), design, vec![&a, &b])
    }

    /// The notes that it was read in: A's, then B's.
    pub fn notes(&self) -> &[&'a Note] {
        self.notes
    }

    /// Its strength in each of them.
    pub fn strengths(&self) -> impl Iterator<Item = f32> {
        self.readings.iter().map(|reading| reading.1)
    }

    /// Its figures in some rows of those notes, within the pool's strata, and an interval for A's less B's. `None` if a
    /// side has no value there.
    pub fn among(&self, is_wanted: impl Fn(usize) -> bool) -> Option<(Figures, Interval)> {
        let values = self.readings.iter().enumerate().map(|(row, reading)| reading.0.filter(|_| is_wanted(row)));
        Presenter { notes: self.notes, design: &self.design, patients: &self.patients, texts: Vec::new() }
            .measure(self.property, values)
    }
}

impl std::fmt::Debug for Gauge<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Gauge({}, {} notes)", self.property.kind(), self.notes.len())
    }
}
