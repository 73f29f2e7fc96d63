//! What the user asked to have followed: segments, phrases and scores. Every row is read for these.

use std::collections::BTreeMap;

use noteshift_core::{Note, cell_value};
use noteshift_text::{Document, Token};
use rayon::prelude::*;

use super::{Observed, Place, patients};
use crate::FEWEST_PATIENTS;
use crate::series::{Kind, Series};
use crate::summary::Value;

impl Observed<'_> {
    pub(super) fn add_segments(&mut self, columns: &[String], is_stand_in: &[bool]) {
        let mut segments: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for column in columns {
            for (row, note) in self.notes.iter().enumerate() {
                let value = note.attribute(column).and_then(cell_value).unwrap_or("(none)");
                segments.entry(format!("{column} = {value}")).or_default().push(row);
            }
        }
        for (name, rows) in segments {
            let patients = patients(rows.iter().map(|&row| self.notes[row]));
            let series = Series::new(Kind::Segment, &name);
            self.summary.segments.add(&series, rows.len(), patients >= FEWEST_PATIENTS);
            let places: Vec<Place> = rows.iter().map(|&row| (row, self.opening(row))).collect();
            if patients >= FEWEST_PATIENTS {
                let flawed: Vec<Place> = places.iter().copied().filter(|&(row, _)| is_stand_in[row]).collect();
                let share = Value::share(flawed.len(), rows.len(), patients);
                self.measure(Series::new(Kind::SegmentFlaw, &name), Some(share), flawed);
                self.measure_length(Kind::SegmentLength, &name, rows.into_iter().filter(|&row| !is_stand_in[row]));
            }
            self.places.insert(series, places);
        }
    }

    /// A phrase is its words in a row, in any letter case and whatever stands between them.
    pub(super) fn add_watched(&mut self, phrases: &[String], is_stand_in: &[bool]) {
        let rows: Vec<usize> = (0..self.notes.len()).filter(|&row| !is_stand_in[row]).collect();
        if phrases.is_empty() || rows.is_empty() {
            return;
        }
        let wanted: Vec<Document<'_>> = phrases.iter().map(|phrase| Document::new(phrase)).collect();
        let uses = |&row: &usize| {
            let note = Document::new(self.notes[row].text());
            let place = |phrase: &Document<'_>| {
                let length = phrase.tokens().len();
                let is_same = |(found, own): (&Token, &Token)| {
                    // All numbers have one form, and "type 2" is not "type 1".
                    found.form() == own.form() && found.number(note.text()) == own.number(phrase.text())
                };
                let start =
                    note.tokens().windows(length).position(|run| run.iter().zip(phrase.tokens()).all(is_same))?;
                Some((row, note.span(start..start + length)))
            };
            wanted.iter().map(place).collect()
        };
        let uses: Vec<Vec<Option<Place>>> = rows.par_iter().map(uses).collect();
        let patients = patients(rows.iter().map(|&row| self.notes[row]));
        for (index, phrase) in phrases.iter().enumerate() {
            let places: Vec<Place> = uses.iter().filter_map(|own| own[index]).collect();
            let share = Value::share(places.len(), rows.len(), patients);
            self.measure(Series::new(Kind::Watch, phrase), Some(share), places);
        }
    }

    pub(super) fn add_scores(&mut self, column: &str) {
        let score = |row: usize| ((row, self.opening(row)), score(self.notes[row], column));
        let rows: Vec<(Place, Option<f64>)> = (0..self.notes.len()).map(score).collect();
        self.measure_flaw(Series::UNSCORED, rows.iter().filter(|row| row.1.is_none()).map(|row| row.0).collect());
        let scores = rows.into_iter().filter_map(|(place, score)| Some((place, score?)));
        self.measure_mean(Series::new(Kind::Score, column), scores.collect());
    }
}

pub(super) fn score(note: &Note, column: &str) -> Option<f64> {
    cell_value(note.attribute(column)?)?.replace(',', ".").parse().ok().filter(|score: &f64| score.is_finite())
}
