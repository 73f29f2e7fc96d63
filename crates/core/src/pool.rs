//! The two sides of a comparison, taken together.

use std::sync::Arc;

use crate::{Embeddings, Error, Feed, Note, Result, Side, Strata, Texts};

/// The notes of A followed by the notes of B, each with its embedding. Neither side is empty.
///
/// Clones share the embeddings, and all that stages have worked out from the texts.
#[derive(Clone, Debug)]
pub struct Pool<'a> {
    notes: Vec<&'a Note>,
    count_a: usize,
    texts: Arc<Texts<'a>>,
    embeddings: Arc<Embeddings>,
    feed: Option<Feed<'a>>,
    strata: Option<Strata>,
}

impl<'a> Pool<'a> {
    /// Pools two sides. `embeddings` has a row for each note of `a`, then for each note of `b`.
    pub fn new(
        a: impl IntoIterator<Item = &'a Note>,
        b: impl IntoIterator<Item = &'a Note>,
        embeddings: Embeddings,
    ) -> Result<Self> {
        let mut notes: Vec<_> = a.into_iter().collect();
        let count_a = notes.len();
        notes.extend(b);
        if count_a == 0 {
            return Err(Error::empty_side(Side::A, None));
        }
        if count_a == notes.len() {
            return Err(Error::empty_side(Side::B, None));
        }
        Error::check_shape("embeddings", notes.len(), embeddings.len())?;
        let texts = Texts::of_notes(notes.iter().copied());
        Ok(Self { notes, count_a, texts: texts.into(), embeddings: embeddings.into(), feed: None, strata: None })
    }

    /// Adds the rows that these notes were taken from, so that a change in how they arrive is tested too.
    #[must_use]
    pub fn with_feed(self, feed: Feed<'a>) -> Self {
        Self { feed: Some(feed), ..self }
    }

    /// Has every stage compare a note, or a row of the feed, only with those of its own stratum. `None` undoes that.
    #[must_use]
    pub fn with_strata(self, strata: impl Into<Option<Strata>>) -> Self {
        Self { strata: strata.into(), ..self }
    }

    /// Which notes are alike, if only those are to be compared.
    pub fn strata(&self) -> Option<&Strata> {
        self.strata.as_ref()
    }

    /// The rows that the notes were taken from, if they were given.
    pub fn feed(&self) -> Option<&Feed<'a>> {
        self.feed.as_ref()
    }

    /// Every row that a side arrived with: those of the [feed](Self::feed), or without one its notes.
    pub fn arrived(&self, side: Side) -> &[&'a Note] {
        self.feed.as_ref().map_or_else(|| &self.notes[self.rows(side)], |feed| &feed.notes()[feed.rows(side)])
    }

    /// Every note. An index into this slice is a *row* of the pool.
    pub fn notes(&self) -> &[&'a Note] {
        &self.notes
    }

    /// The text of every row.
    pub fn texts(&self) -> &Texts<'a> {
        &self.texts
    }

    /// The embedding of every row.
    pub fn embeddings(&self) -> &Embeddings {
        &self.embeddings
    }

    /// The side that a row came from.
    pub fn side(&self, row: usize) -> Side {
        if row < self.count_a { Side::A } else { Side::B }
    }

    /// The rows of one side.
    pub fn rows(&self, side: Side) -> std::ops::Range<usize> {
        match side {
            Side::A => 0..self.count_a,
            Side::B => self.count_a..self.notes.len(),
        }
    }

    /// The pool of the rows for which `keep` is true, with the same strata and no feed. It is an error to leave a side empty.
    pub fn filter(&self, keep: impl Fn(usize) -> bool) -> Result<Self> {
        let rows: Vec<usize> = (0..self.notes.len()).filter(|&row| keep(row)).collect();
        let (a, b) = rows.split_at(rows.partition_point(|&row| row < self.count_a));
        let note = |&row: &usize| self.notes[row];
        let pool = Self::new(a.iter().map(note), b.iter().map(note), self.embeddings.select(&rows))?;
        Ok(pool.with_strata(self.strata.clone()))
    }
}
