//! A long list of numbers, of which only the end need be in memory.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::Scratch;

/// Each run that is set aside is this much longer than the last, so that a long list is read in few and a short one
/// holds little.
const STEP: usize = 256;
const LONGEST_RUN: usize = 64 * STEP;

/// A list that grows at its end and is read whole. With a [`Scratch`], it keeps all but its latest numbers there.
#[derive(Clone, Default)]
pub struct Tape<T> {
    aside: Option<Box<Runs>>,
    latest: Vec<T>,
}

#[derive(Clone)]
struct Runs {
    scratch: Arc<dyn Scratch>,
    /// The place and length of each.
    runs: Vec<(u64, usize)>,
    len: usize,
}

impl<T: Pod> Tape<T> {
    /// A list of these numbers.
    pub fn of(numbers: Vec<T>, scratch: Option<&Arc<dyn Scratch>>) -> Self {
        let mut tape = Self { aside: None, latest: numbers };
        tape.set_aside(scratch);
        tape
    }

    /// Adds a number.
    #[inline]
    pub fn push(&mut self, number: T, scratch: Option<&Arc<dyn Scratch>>) {
        self.latest.push(number);
        if self.latest.len().is_multiple_of(STEP) {
            self.set_aside(scratch);
        }
    }

    fn set_aside(&mut self, scratch: Option<&Arc<dyn Scratch>>) {
        let runs = self.aside.as_ref().map_or(0, |aside| aside.runs.len());
        if self.latest.len() >= LONGEST_RUN.min(STEP * (runs + 1))
            && let Some(scratch) = self.aside.as_ref().map(|aside| &aside.scratch).or(scratch).cloned()
            && let Some(place) = scratch.put(cast_slice(&self.latest))
        {
            let aside = self.aside.get_or_insert_with(|| Runs { scratch, runs: Vec::new(), len: 0 }.into());
            aside.runs.push((place, self.latest.len()));
            aside.len += std::mem::take(&mut self.latest).len();
        }
    }

    /// How many numbers it has.
    pub fn count(&self) -> usize {
        self.aside.as_ref().map_or(0, |aside| aside.len) + self.latest.len()
    }

    /// All its numbers, for a while.
    pub fn read(&self) -> Cow<'_, [T]> {
        let Some(aside) = &self.aside else { return Cow::Borrowed(&self.latest) };
        let mut numbers = vec![T::zeroed(); self.count()];
        let mut rest = &mut numbers[..];
        for &(place, len) in &aside.runs {
            let run;
            (run, rest) = rest.split_at_mut(len);
            aside.scratch.get(place, cast_slice_mut(run));
        }
        rest.copy_from_slice(&self.latest);
        numbers.into()
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.aside.is_none()
    }

    pub(crate) fn shrunk(mut self) -> Self {
        self.latest.shrink_to_fit();
        self
    }

    pub(crate) fn into_vec(self) -> Vec<T> {
        if self.is_in_memory() { self.latest } else { self.read().into_owned() }
    }
}

impl<T: Pod> fmt::Debug for Tape<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tape({})", self.count())
    }
}
