//! How many notes have each key, in a table of fixed size.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use noteshift_core::Texts;
use noteshift_text::Key;
use rustc_hash::FxBuildHasher;

use super::{Read, Source};

const BYTES_FOR_A_COUNTER: usize = 8;
const MOST_COUNTERS: usize = 1 << 28;

pub(super) fn hash(key: Key) -> u64 {
    FxBuildHasher.hash_one(key)
}

/// Counts up to a threshold. Keys share counters.
pub(super) struct Tally {
    counters: Vec<AtomicU8>,
    enough: u8,
}

impl Tally {
    pub(super) fn new(texts: &Texts<'_>, enough: usize) -> Self {
        let bytes: usize = (0..texts.len()).map(|row| texts.bytes(row)).sum();
        let counters = (bytes / BYTES_FOR_A_COUNTER).next_power_of_two().min(MOST_COUNTERS);
        Self { counters: (0..counters).map(|_| 0.into()).collect(), enough: enough.try_into().unwrap_or(u8::MAX) }
    }

    fn counter(&self, key: Key) -> &AtomicU8 {
        &self.counters[hash(key) as usize & (self.counters.len() - 1)]
    }

    pub(super) fn add(&self, key: Key) {
        // It fails when the counter is full.
        let _ = self.counter(key).fetch_update(Relaxed, Relaxed, |count| (count < self.enough).then(|| count + 1));
    }

    /// Each key of a note, and whether its count is full.
    pub(super) fn look_up(&self, note: &Read, sources: &[Source]) -> Vec<((Source, Key), bool)> {
        let mut keys = Vec::with_capacity(sources.iter().map(|&source| note.mentions(source).len()).sum());
        sources.iter().for_each(|&source| keys.extend(note.keys(source).map(|key| ((source, key), false))));
        // In a loop with no branch, the misses of the cache overlap.
        keys.iter_mut().for_each(|((_, key), is_full)| *is_full = self.counter(*key).load(Relaxed) >= self.enough);
        keys
    }
}
