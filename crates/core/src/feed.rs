//! How the notes of two sides arrived.

use std::ops::Range;

use crate::{Candidate, Note, Side};

/// Every row of both sides, blanks and copies included, and the flaws that some of them have.
#[derive(Clone, Debug)]
pub struct Feed<'a> {
    notes: Vec<&'a Note>,
    count_a: usize,
    flaws: Vec<Candidate>,
}

impl<'a> Feed<'a> {
    /// Each of `flaws` has a strength for the rows of `a`, then for those of `b`.
    pub fn new(a: &[&'a Note], b: &[&'a Note], flaws: Vec<Candidate>) -> Self {
        Self { notes: [a, b].concat(), count_a: a.len(), flaws }
    }

    /// Every row.
    pub fn notes(&self) -> &[&'a Note] {
        &self.notes
    }

    /// The rows of one side.
    pub fn rows(&self, side: Side) -> Range<usize> {
        match side {
            Side::A => 0..self.count_a,
            Side::B => self.count_a..self.notes.len(),
        }
    }

    /// The flaws, such as being blank or cut short, whichever side has them.
    pub fn flaws(&self) -> &[Candidate] {
        &self.flaws
    }
}
