//! Reads every series off one period's notes.

mod feed;
mod harm;
mod measures;
mod questions;
mod wording;

use std::collections::BTreeMap;

use noteshift_core::{Encoder, Evidence, Headcount, Note, Progress, Result, Side, Span};
use noteshift_impact::Outlook;
use noteshift_text::{Document, Key};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::harm::learn_model;
use crate::series::{Kind, Series};
use crate::summary::{Centre, Summary, Tally, Value};
use crate::{FEWEST_PATIENTS, Settings};

/// More would not change a share by enough to matter.
const MOST_READ: usize = 5000;
const MOST_ENCODED: usize = 1000;
const SEGMENT_CEILINGS: usize = 256;

/// A row of the period, and a span of its text.
pub(crate) type Place = (usize, Span);

/// A period's summary, and what is known only while its notes are at hand.
pub(crate) struct Observed<'a> {
    pub(crate) summary: Summary,
    pub(crate) warnings: Vec<String>,
    pub(crate) outlook: Option<Outlook>,
    notes: Vec<&'a Note>,
    /// The rows that were read for their words.
    sample: Vec<usize>,
    /// Where each series shows, once for each row and by row.
    places: FxHashMap<Series, Vec<Place>>,
    /// Titles that say more than a series' own, and may be stored.
    titles: FxHashMap<Series, String>,
}

impl<'a> Observed<'a> {
    pub(crate) fn of(
        notes: Vec<&'a Note>,
        settings: &Settings,
        encoder: &dyn Encoder,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let ceilings = if settings.segments.is_empty() { 0 } else { SEGMENT_CEILINGS };
        let segments = Tally::new(notes.len(), patients(notes.iter().copied()), ceilings);
        let summary = Summary { measures: BTreeMap::new(), segments, wording: Tally::default(), centre: None };
        let (places, titles) = Default::default();
        let mut own = Self { summary, warnings: Vec::new(), outlook: None, notes, sample: Vec::new(), places, titles };

        let is_stand_in = own.add_feed();
        own.add_segments(&settings.segments, &is_stand_in);
        own.add_watched(&settings.watch, &is_stand_in);
        settings.prediction.iter().for_each(|column| own.add_scores(column));

        let drawn = draw(&own.notes, &is_stand_in, settings.seed);
        if drawn.len() < FEWEST_PATIENTS {
            own.warnings.push(format!("fewer than {FEWEST_PATIENTS} patients have notes, so no word was followed"));
            return Ok(own);
        }
        let encoded: Vec<&str> = drawn.iter().take(MOST_ENCODED).map(|&row| own.notes[row].text()).collect();
        own.summary.centre = Centre::of(&encoder.encode(&encoded, progress)?, &encoder.info());
        own.sample = drawn;
        own.sample.sort_unstable();
        let texts: Vec<&str> = own.sample.iter().map(|&row| own.notes[row].text()).collect();
        let documents: Vec<Document<'a>> = texts.par_iter().map(|text| Document::new(text)).collect();
        own.add_wording(&documents);
        own.add_style(&documents);
        own.add_numbers(texts)?;
        Ok(own)
    }

    /// A series' value, which is never a ceiling for a word or a segment.
    pub(crate) fn value(&self, series: &Series) -> Option<Value> {
        match self.summary.tally(series.kind) {
            Some(tally) => tally.share(self.places(series).len()),
            None => self.summary.value(series),
        }
    }

    pub(crate) fn places(&self, series: &Series) -> &[Place] {
        self.places.get(series).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn title(&self, series: &Series) -> String {
        self.titles.get(series).cloned().unwrap_or_else(|| series.title())
    }

    /// A few notes that show a series. For wording that fell, and for the notes as a whole, they are notes without it.
    pub(crate) fn evidence(&self, series: &Series, is_lacking: bool) -> Vec<Evidence> {
        const MOST: usize = 3;
        let mut places = self.places(series).to_vec();
        if is_lacking {
            let lacks = |row: &&usize| places.binary_search_by_key(*row, |place| place.0).is_err();
            places = self.sample.iter().filter(lacks).map(|&row| (row, self.opening(row))).collect();
        }
        let spread = places.iter().step_by(places.len().div_ceil(MOST).max(1));
        spread.filter_map(|&(row, span)| Evidence::new(Side::B, self.notes[row], span)).collect()
    }

    /// The commonest way that the notes write a series, on one line.
    pub(crate) fn commonest_text(&self, series: &Series) -> Option<String> {
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        let texts = self.places(series).iter().filter_map(|&(row, span)| span.slice(self.notes[row].text()));
        texts.for_each(|text| *votes.entry(text).or_default() += 1);
        Some(votes.into_iter().max_by_key(|&(_, votes)| votes)?.0.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn opening(&self, row: usize) -> Span {
        const BYTES: usize = 100;
        let text = self.notes[row].text();
        let end = text.floor_char_boundary(BYTES);
        Span::new(0, text[..end].rfind(char::is_whitespace).filter(|_| end < text.len()).unwrap_or(end))
    }

    fn measure(&mut self, series: Series, value: Option<Value>, places: Vec<Place>) {
        self.summary.measures.extend(value.map(|value| (series.clone(), value)));
        self.places.insert(series, places);
    }

    /// The mean of a number that some rows have. A mean of few patients would tell of them.
    fn measure_mean(&mut self, series: Series, numbers: Vec<(Place, f64)>) {
        let patients = patients(numbers.iter().map(|&((row, _), _)| self.notes[row]));
        let scale = series.kind.scale();
        let (places, scaled): (Vec<Place>, Vec<f64>) = numbers.into_iter().map(|(at, x)| (at, scale.apply(x))).unzip();
        let mean = Value::mean(&scaled).filter(|_| patients >= FEWEST_PATIENTS);
        self.measure(series, mean.map(|mean| Value::new(scale.undo(mean.value), patients as f64, mean.spread)), places);
    }

    fn measure_length(&mut self, kind: Kind, name: &str, rows: impl Iterator<Item = usize>) {
        let length = |row: usize| ((row, self.opening(row)), self.notes[row].text().split_whitespace().count() as f64);
        self.measure_mean(Series::new(kind, name), rows.map(length).collect());
    }
}

fn patients<'a>(notes: impl IntoIterator<Item = &'a Note>) -> usize {
    let headcount = Headcount::of(notes);
    headcount.groups + headcount.ungrouped
}

/// Rows with distinct texts and distinct patients, in an order that depends only on the texts and the seed. They are
/// independent, and a count of them is a count of patients.
fn draw(notes: &[&Note], is_stand_in: &[bool], seed: u64) -> Vec<usize> {
    let seed = Key::of(&seed.to_string());
    let mut rows: Vec<usize> = (0..notes.len()).filter(|&row| !is_stand_in[row]).collect();
    rows.sort_by_cached_key(|&row| Key::of(notes[row].text()).then(seed));
    let (mut texts, mut groups) = (FxHashSet::default(), FxHashSet::default());
    rows.retain(|&row| texts.insert(notes[row].text().trim()) && notes[row].group().is_none_or(|id| groups.insert(id)));
    rows.truncate(MOST_READ);
    rows
}
