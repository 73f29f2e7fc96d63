//! The notes that a trend reads, and their split into scouts and the rest.

use std::collections::{HashMap, HashSet};

use noteshift_core::ndarray::Array2;
use noteshift_core::{Corpus, Embeddings, Headcount, Note, Period, Pool, Result, Side, Support, Tally, Window};
use noteshift_math::{Rng, rng};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::calendar::Calendar;
use crate::Pipeline;

/// Keeps a test of many periods as quick as one of two, unless a single period may have more.
const MOST_NOTES_A_SIDE: usize = 1000;
/// A text that this many rows have is a stub, and each of them may be another patient's.
const FEWEST_ROWS_OF_A_STUB: usize = 5;

/// Rows of each period, blanks and copies included. They are in random order, so that the first few of any part are a
/// fair draw from it.
pub(super) struct Sample<'a> {
    pub(super) rows: Vec<Row<'a>>,
    /// One for each distinct text, then one of zeros for blank rows.
    embeddings: Embeddings,
    pub(super) periods: Vec<Period>,
    pub(super) tally: Tally,
    is_scout: Vec<bool>,
    most_a_side: usize,
}

pub(super) struct Row<'a> {
    pub(super) note: &'a Note,
    pub(super) period: usize,
    embedding: usize,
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

impl<'a> Sample<'a> {
    pub(super) fn draw(pipeline: &Pipeline, corpus: &'a Corpus, calendar: &Calendar, most: usize) -> Result<Self> {
        let mut rng = rng(pipeline.settings().seed, "trend sample");
        let stubs = stubs(corpus);
        let stands_alone = |note: &Note| note.is_blank() || stubs.contains(note.text());
        let drawn = draw(corpus, calendar, most, stands_alone, &mut rng);
        let units = Note::units(drawn.iter().map(|&(row, _)| &corpus.notes()[row]));
        let mut unit_count = units.iter().max().map_or(0, |last| last + 1);

        let (mut periods, mut tally) = (periods(corpus, calendar), Tally::of(corpus));
        // Here a copy counts only if it is drawn from the same period.
        tally.duplicates = 0;
        let (mut numbers, mut distinct, mut seen, mut rows) = (HashMap::new(), Vec::new(), HashSet::new(), Vec::new());
        for (&(row, period), unit) in drawn.iter().zip(units) {
            let note = &corpus.notes()[row];
            let is_read = !note.is_blank() && seen.insert((period, note.text()));
            periods[period].sampled += usize::from(is_read);
            tally.duplicates += usize::from(!note.is_blank() && !is_read);
            if is_read && !numbers.contains_key(note.text()) {
                numbers.insert(note.text(), distinct.len());
                distinct.push(row);
            }
            let is_own_unit = note.group().is_none() && stands_alone(note);
            unit_count += usize::from(is_own_unit);
            let feed_unit = if is_own_unit { unit_count - 1 } else { unit };
            rows.push(Row { note, period, embedding: 0, text_unit: is_read.then_some(unit), feed_unit });
        }
        rows.iter_mut().for_each(|row| row.embedding = *numbers.get(row.note.text()).unwrap_or(&distinct.len()));
        // Two periods leave nothing to choose.
        let mut is_scout: Vec<bool> = (0..unit_count).map(|unit| unit % 3 == 2 && periods.len() > 2).collect();
        is_scout.shuffle(&mut rng);

        let texts: Vec<&str> = distinct.iter().map(|&row| corpus.notes()[row].text()).collect();
        let embeddings = pipeline.encode(&texts, |text| (None, distinct[text]))?;
        tally.truncated = embeddings.truncated().iter().filter(|&&cut| cut).count();
        let zeros = Embeddings::new(Array2::zeros((1, embeddings.width())))?;
        let (embeddings, most_a_side) = (embeddings.concat(&zeros)?, most.max(MOST_NOTES_A_SIDE));
        Ok(Self { rows, embeddings, periods, tally, is_scout, most_a_side })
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
        self.embeddings.select(&Vec::from_iter(rows.into_iter().map(|row| row.embedding)))
    }

    /// The notes that test a window, with their feed, or `None` if a side has no rows.
    pub(super) fn pool(&self, window: Window) -> Option<Pool<'a>> {
        let feed = [Side::A, Side::B].map(|side| self.side(window, side, Aspect::Feed, false));
        let mut text = [Side::A, Side::B].map(|side| self.side(window, side, Aspect::Text, false));
        // A side of blank rows still has a feed to test, and a pool needs a note on each side.
        for (text, feed) in text.iter_mut().zip(&feed).filter(|(text, _)| text.is_empty()) {
            text.extend(feed.first());
        }
        let notes = |rows: &Vec<&Row<'a>>| -> Vec<&'a Note> { rows.iter().map(|row| row.note).collect() };
        let pool = Pool::new(notes(&text[0]), notes(&text[1]), self.embeddings(text.iter().flatten())).ok()?;
        Some(pool.with_feed(noteshift_find::inspect_feed(&notes(&feed[0]), &notes(&feed[1]))))
    }
}

fn stubs(corpus: &Corpus) -> HashSet<&str> {
    let mut rows: HashMap<&str, usize> = HashMap::new();
    corpus.notes().iter().for_each(|note| *rows.entry(note.text()).or_default() += 1);
    rows.into_iter().filter_map(|(text, rows)| (rows >= FEWEST_ROWS_OF_A_STUB).then_some(text)).collect()
}

/// At most `most` rows of each period. A row is drawn with its copies, or a small sample would seem to have none.
fn draw(
    corpus: &Corpus,
    calendar: &Calendar,
    most: usize,
    stands_alone: impl Fn(&Note) -> bool,
    rng: &mut Rng,
) -> Vec<(usize, usize)> {
    let (mut drawn, mut turns) = (calendar.rows.clone(), HashMap::new());
    drawn.sort_by_cached_key(|&(row, _)| {
        let (note, turn): (_, u64) = (&corpus.notes()[row], rng.random());
        if stands_alone(note) { turn } else { *turns.entry(note.text()).or_insert(turn) }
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
