//! Tests of following notes through time.

mod changes;
mod columns;
mod dates;
mod feed;
mod onsets;
mod real_data;
mod validity;

use noteshift::synth::Ward;
use noteshift::trend::Timeline;
use noteshift::{Corpus, Detection, Detector, Note, Pipeline, Pool, Progress, Result, Trend};

/// A year of notes from each ward, starting in 2001.
fn history(wards: &[Ward], notes_a_year: usize, seed: u64) -> Corpus {
    let mut notes = Vec::new();
    for (ward, year) in wards.iter().zip(2001..) {
        let written = ward.notes(notes_a_year, 10_000 * seed + year);
        notes.extend(written.notes().iter().map(|note| dated(note.id(), note.text(), year)));
    }
    Corpus::new(notes)
}

fn dated(id: &str, text: &str, date: impl ToString) -> Note {
    Note::new(id, text).with_attribute("date", date.to_string())
}

fn follow(notes: &Corpus) -> Trend {
    Pipeline::builder().build().unwrap().trend(notes, &Timeline::new("date")).unwrap()
}

/// The first period after each change.
fn changes(trend: &Trend) -> Vec<&str> {
    trend.changes.iter().map(|change| trend.periods[change.window.boundary].name.as_str()).collect()
}

/// A detector made of a function from the notes to a p-value.
struct Stated<F>(F);

impl<F: Fn(&Pool<'_>) -> f64 + Send + Sync> Detector for Stated<F> {
    fn name(&self) -> &str {
        "stated"
    }

    fn detect(&self, pool: &Pool<'_>, _: u64, _: &dyn Progress) -> Result<Detection> {
        Ok(Detection::new(self.0(pool)))
    }
}
