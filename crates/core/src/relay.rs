//! Folds the progress of each chunk into one task.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Progress;

/// Hears an encoder work on one chunk, and passes that on in notes, whatever unit the encoder counts in.
pub struct Relay<'a> {
    outer: &'a dyn Progress,
    notes: u64,
    notes_reported: AtomicU64,
    steps: AtomicU64,
    steps_done: AtomicU64,
}

impl<'a> Relay<'a> {
    /// For a chunk of so many `notes`, within a task that `outer` has started.
    pub fn new(outer: &'a dyn Progress, notes: u64) -> Self {
        Self { outer, notes, notes_reported: 0.into(), steps: notes.into(), steps_done: 0.into() }
    }

    /// Reports whatever the encoder did not.
    pub fn complete(&self) {
        self.report(self.notes);
    }

    fn report(&self, notes_done: u64) {
        let before = self.notes_reported.fetch_max(notes_done, Relaxed);
        if notes_done > before {
            self.outer.advance(notes_done - before);
        }
    }
}

impl Progress for Relay<'_> {
    fn start(&self, _task: &str, total: u64) {
        self.steps.store(if total == 0 { self.notes } else { total }, Relaxed);
        self.steps_done.store(0, Relaxed);
    }

    fn advance(&self, steps: u64) {
        let done = self.steps_done.fetch_add(steps, Relaxed).saturating_add(steps);
        self.report((done.saturating_mul(self.notes) / self.steps.load(Relaxed)).min(self.notes));
    }

    fn warn(&self, message: &str) {
        self.outer.warn(message);
    }

    fn is_cancelled(&self) -> bool {
        self.outer.is_cancelled()
    }
}
