//! The notes that a trend reads, and their split into scouts and the rest.

use std::collections::HashSet;

use noteshift_core::{Corpus, Embeddings, Note, Period, Pool, Result, Side, Tally, Window};
use noteshift_math::rng;
use rand::seq::SliceRandom;

use super::calendar::Calendar;
use crate::Pipeline;

/// Keeps a test of many periods as quick as one of two, unless a single period may have more.
const MOST_NOTES_A_SIDE: usize = 1000;

/// Distinct notes of each period, in random order, so that the first few of any part are a fair draw from it.
pub(super) struct Sample<'a> {
    pub(super) rows: Vec<Row<'a>>,
    pub(super) embeddings: Embeddings,
    pub(super) periods: Vec<Period>,
    pub(super) tally: Tally,
    most_a_side: usize,
}

pub(super) struct Row<'a> {
    pub(super) note: &'a Note,
    pub(super) period: usize,
    /// The number of its group, or of its text if it has no group.
    pub(super) unit: usize,
    /// Whether it helps to choose the times to test, and so takes no part in the tests. A unit is never split.
    pub(super) is_scout: bool,
}

impl<'a> Sample<'a> {
    pub(super) fn draw(pipeline: &Pipeline, corpus: &'a Corpus, calendar: &Calendar, most: usize) -> Result<Self> {
        let mut rng = rng(pipeline.settings.seed, "trend sample");
        let mut periods: Vec<Period> = calendar.names.iter().map(|name| Period::new(name, 0, 0)).collect();
        let (mut tally, mut seen) = (Tally::of(corpus), HashSet::new());
        // Here a copy counts only if it is drawn from the same period.
        tally.duplicates = 0;
        let mut drawn = calendar.rows.clone();
        drawn.shuffle(&mut rng);
        drawn.retain(|&(row, period)| {
            periods[period].notes += 1;
            let is_drawn = periods[period].notes <= most;
            let is_kept = is_drawn && seen.insert((period, corpus.notes()[row].text()));
            periods[period].sampled += usize::from(is_kept);
            tally.duplicates += usize::from(is_drawn && !is_kept);
            is_kept
        });

        let notes: Vec<&Note> = drawn.iter().map(|&(row, _)| &corpus.notes()[row]).collect();
        let units = Note::units(notes.iter().copied());
        // Two periods leave nothing to choose.
        let mut is_scout: Vec<bool> =
            (0..=units.iter().copied().max().unwrap_or(0)).map(|unit| unit % 3 == 2 && periods.len() > 2).collect();
        is_scout.shuffle(&mut rng);
        let row = |((&note, &(_, period)), unit): ((&&'a Note, _), usize)| Row {
            note,
            period,
            unit,
            is_scout: is_scout[unit],
        };
        let rows = notes.iter().zip(&drawn).zip(units).map(row).collect();

        let texts: Vec<&str> = notes.iter().map(|note| note.text()).collect();
        let embeddings = pipeline.encode(&texts, |text| (None, drawn[text].0))?;
        tally.truncated = embeddings.truncated().iter().filter(|&&cut| cut).count();
        Ok(Self { rows, embeddings, periods, tally, most_a_side: most.max(MOST_NOTES_A_SIDE) })
    }

    /// The scouts, or the other notes, on one side of a window. Copies count once.
    pub(super) fn side(&self, window: Window, side: Side, scouts: bool) -> Vec<usize> {
        let mut seen = HashSet::new();
        let mut belongs = |row: &Row<'a>| {
            row.is_scout == scouts && window.periods(side).contains(&row.period) && seen.insert(row.note.text())
        };
        (0..self.rows.len()).filter(|&row| belongs(&self.rows[row])).take(self.most_a_side).collect()
    }

    /// The notes that test a window, or `None` if a side has none.
    pub(super) fn pool(&self, window: Window) -> Option<Pool<'a>> {
        let [a, b] = [Side::A, Side::B].map(|side| self.side(window, side, false));
        let embeddings = self.embeddings.select(&[&a[..], &b].concat());
        let note = |row: usize| self.rows[row].note;
        Pool::new(a.into_iter().map(note), b.into_iter().map(note), embeddings).ok()
    }
}
