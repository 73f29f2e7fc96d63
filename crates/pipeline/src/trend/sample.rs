//! The notes that a trend reads, and their split into scouts and the rest.

use std::collections::{HashMap, HashSet};

use noteshift_core::ndarray::Array2;
use noteshift_core::{Corpus, Embeddings, Headcount, Note, Period, Pool, Result, Side, Support, Window};
use noteshift_math::{Rng, rng};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::calendar::Calendar;
use super::rows::{Aspect, Row, Rows};
use crate::Pipeline;

/// Keeps a test of many periods as quick as one of two, unless a single period may have more.
const MOST_NOTES_A_SIDE: usize = 1000;

/// Rows of each period, blanks and copies included. They are in random order, so that the first few of any part are a
/// fair draw from it.
pub(super) struct Sample<'a> {
    pub(super) rows: Vec<Row<'a>>,
    /// One for each distinct text, then one of zeros for blank rows.
    embeddings: Embeddings,
    embedding_of: HashMap<&'a str, usize>,
    pub(super) periods: Vec<Period>,
    is_scout: Vec<bool>,
    most_a_side: usize,
}

impl<'a> Sample<'a> {
    pub(super) fn draw(pipeline: &Pipeline, all: &Rows<'a>, calendar: &Calendar, most: usize) -> Result<Self> {
        let mut rng = rng(pipeline.settings().seed, "trend sample");
        let (rows, units) = all.at(&draw(all, calendar, most, &mut rng));

        let (mut periods, mut embedding_of, mut distinct) = (periods(all.corpus, calendar), HashMap::new(), Vec::new());
        for row in rows.iter().filter(|row| row.unit(Aspect::Text).is_some()) {
            periods[row.period].sampled += 1;
            embedding_of.entry(row.note.text()).or_insert_with(|| {
                distinct.push(row);
                distinct.len() - 1
            });
        }
        // Two periods leave nothing to choose.
        let mut is_scout: Vec<bool> = (0..units).map(|unit| unit % 3 == 2 && periods.len() > 2).collect();
        is_scout.shuffle(&mut rng);

        let texts: Vec<&str> = distinct.iter().map(|row| row.note.text()).collect();
        let embeddings = pipeline.encode(&texts, |text| (None, distinct[text].place))?;
        let zeros = Embeddings::new(Array2::zeros((1, embeddings.width())))?;
        let (embeddings, most_a_side) = (embeddings.concat(&zeros)?, most.max(MOST_NOTES_A_SIDE));
        Ok(Self { rows, embeddings, embedding_of, periods, is_scout, most_a_side })
    }

    /// How many of the notes the encoder cut short.
    pub(super) fn truncated(&self) -> usize {
        self.embeddings.truncated().iter().filter(|&&cut| cut).count()
    }

    /// The rows that help to choose the times to test, or else those that test them. A unit is never split.
    pub(super) fn part(&self, aspect: Aspect, scouts: bool) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(move |row| row.unit(aspect).is_some_and(|unit| self.is_scout[unit] == scouts))
    }

    /// The [`part`](Self::part) on one side of a window. Copies count only for the feed.
    pub(super) fn side(&self, window: Window, side: Side, aspect: Aspect, scouts: bool) -> Vec<&Row<'a>> {
        let mut seen = HashSet::new();
        let belongs = |row: &&Row<'a>| {
            window.periods(side).contains(&row.period) && (aspect == Aspect::Feed || seen.insert(row.note.text()))
        };
        self.part(aspect, scouts).filter(belongs).take(self.most_a_side).collect()
    }

    pub(super) fn embeddings<'r>(&self, rows: impl IntoIterator<Item = &'r &'r Row<'r>>) -> Embeddings {
        let number =
            |row: &&Row<'_>| self.embedding_of.get(row.note.text()).copied().unwrap_or(self.embedding_of.len());
        self.embeddings.select(&Vec::from_iter(rows.into_iter().map(number)))
    }

    /// The notes that test a window, with their feed, or `None` if a side has no rows.
    pub(super) fn pool(&self, pipeline: &Pipeline, window: Window) -> Option<Pool<'a>> {
        let feed = [Side::A, Side::B].map(|side| self.side(window, side, Aspect::Feed, false));
        let mut text = [Side::A, Side::B].map(|side| self.side(window, side, Aspect::Text, false));
        // A side of blank rows still has a feed to test, and a pool needs a note on each side.
        for (text, feed) in text.iter_mut().zip(&feed).filter(|(text, _)| text.is_empty()) {
            text.extend(feed.first());
        }
        let notes = |rows: &Vec<&Row<'a>>| -> Vec<&'a Note> { rows.iter().map(|row| row.note).collect() };
        let pool = Pool::new(notes(&text[0]), notes(&text[1]), self.embeddings(text.iter().flatten())).ok()?;
        let pool = pool.with_feed(noteshift_find::inspect_feed(&notes(&feed[0]), &notes(&feed[1])));
        // Notes that all lack a column are alike in it.
        Some(pipeline.stratify(pool.clone()).unwrap_or(pool))
    }
}

/// At most `most` rows of each period. A row is drawn with its copies, or a small sample would seem to have none.
fn draw(all: &Rows<'_>, calendar: &Calendar, most: usize, rng: &mut Rng) -> Vec<(usize, usize)> {
    let (mut drawn, mut turns) = (calendar.rows.clone(), HashMap::new());
    drawn.sort_by_cached_key(|&(row, _)| {
        let (note, turn): (_, u64) = (&all.corpus.notes()[row], rng.random());
        if all.stands_alone(note) { turn } else { *turns.entry(note.text()).or_insert(turn) }
    });
    let mut counts = vec![0; calendar.names.len()];
    drawn.retain(|&(_, period)| {
        counts[period] += 1;
        counts[period] <= most
    });
    drawn
}

/// The periods, with nothing read yet.
fn periods(corpus: &Corpus, calendar: &Calendar) -> Vec<Period> {
    let mut rows = vec![[Vec::new(), Vec::new()]; calendar.names.len()];
    for &(row, period) in &calendar.rows {
        let note = &corpus.notes()[row];
        rows[period][usize::from(note.is_blank())].push(note);
    }
    let period = |(name, [written, blank]): (&String, [Vec<&Note>; 2])| {
        let mut period = Period::new(name, written.len(), 0);
        period.skipped = blank.len();
        period.support = Support::new(Headcount::of(written), Headcount::of(blank));
        period
    };
    calendar.names.iter().zip(rows).map(period).collect()
}
