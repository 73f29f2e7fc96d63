//! How a period's rows arrived.

use std::collections::BTreeMap;

use noteshift_core::{Note, Texts};
use noteshift_find::inspect_feed;
use rustc_hash::FxHashSet;

use super::{Observed, Place};
use crate::series::{Kind, Series};
use crate::summary::Value;

impl Observed<'_> {
    /// Adds the volume and the flaws, and tells which rows are blank or canned.
    pub(super) fn add_feed(&mut self) -> Vec<bool> {
        let rows = self.notes.len();
        let volume = Value::new(rows as f64, self.summary.segments.patients as f64, 1.0);
        self.measure(Series::only(Kind::Volume), Some(volume), Vec::new());

        let mut flaws = self.inspect();
        let mut is_stand_in: Vec<bool> = self.notes.iter().map(|note| note.is_blank()).collect();
        let opening = |row: usize| (row, self.opening(row));
        flaws.insert(Series::BLANK.to_owned(), (0..rows).filter(|&row| is_stand_in[row]).map(opening).collect());
        flaws.get(Series::CANNED).into_iter().flatten().for_each(|&(row, _)| is_stand_in[row] = true);
        let mut seen = FxHashSet::default();
        let repeats = (0..rows).filter(|&row| !is_stand_in[row] && !seen.insert(self.notes[row].text().trim()));
        flaws.insert(Series::REPEATED.to_owned(), repeats.map(opening).collect());

        flaws.into_iter().for_each(|(name, places)| self.measure_flaw(&name, places));
        is_stand_in
    }

    pub(super) fn measure_flaw(&mut self, name: &str, mut places: Vec<Place>) {
        places.sort_unstable();
        places.dedup_by_key(|place| place.0);
        self.measure(Series::new(Kind::Flaw, name), self.summary.segments.share(places.len()), places);
    }

    /// The rows with each sort of flaw. All stubs are one sort, and so are all cuts.
    fn inspect(&mut self) -> BTreeMap<String, Vec<Place>> {
        // A flaw is found only if some note that could have it does not, so the other side is one long, sound note.
        let longest = self.notes.iter().map(|note| note.text().len()).max().unwrap_or(0);
        let sound = Note::new("", "sound\n".repeat(longest / 3 + 20));
        let feed = inspect_feed(&self.notes, &[&sound]);

        let mut found = Vec::new();
        for flaw in feed.flaws() {
            let property = flaw.property();
            let Some(name) = property.rule().and_then(|rule| Some(rule.json()["flaw"].as_str()?.to_owned())) else {
                continue;
            };
            let place = |(row, _): (usize, f32)| {
                let spans = property.read(&Texts::new(vec![self.notes[row].text()]), 0).spans;
                (row, spans.first().copied().filter(|_| name != Series::CANNED).unwrap_or(self.opening(row)))
            };
            let strengths = flaw.strengths();
            let flawed = strengths.iter().filter(|&(row, strength)| strength > 0.0 && row < self.notes.len());
            let places: Vec<Place> = flawed.map(place).collect();
            found.push((name, property.label(), places));
        }
        // The commonest of a sort gives its title. That of a stub would quote it.
        found.sort_by_key(|(_, _, places)| places.len());
        let mut flaws: BTreeMap<String, Vec<Place>> = BTreeMap::new();
        for (name, label, places) in found {
            if name != Series::CANNED {
                self.titles.insert(Series::new(Kind::Flaw, &name), label.to_string());
            }
            flaws.entry(name).or_default().extend(places);
        }
        flaws
    }
}
