//! Which of any number of notes mention each thing that several do.
//!
//! Most phrases are in one note. A first reading counts them in a table of fixed size, where a clash can only count too
//! many. The second lists the notes of those that reached the threshold, and so misses nothing and counts exactly.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use noteshift_core::{Column, Progress, Result, Texts};
use noteshift_text::Key;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Index, Read, Source};
use crate::rule::Measure;

/// Beyond so many entries of one source, the rarest are left out.
const MOST_TERMS: usize = 500_000;
const MOST_OTHERS: usize = 50_000;
const BYTES_FOR_A_COUNTER: usize = 8;
const MOST_COUNTERS: usize = 1 << 28;

/// Something that several notes mention.
pub(crate) struct Entry {
    pub(crate) key: Key,
    /// The notes that mention it.
    pub(crate) column: Arc<Column>,
}

#[derive(Default)]
pub(crate) struct Postings {
    entries: [Vec<Entry>; Source::ALL.len()],
    /// For each measure, the rows that have it and their numbers.
    numbers: FxHashMap<Key, (Vec<u32>, Vec<f64>)>,
}

impl Postings {
    /// What at least `fewest` notes mention, and with every source what twice as many measure. `progress` advances by two
    /// steps for each note.
    pub(crate) fn gather(
        index: &Index,
        texts: &Texts<'_>,
        sources: &[Source],
        fewest: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let tally = Tally::new(texts, fewest);
        let counted = Vec::from_iter(sources.iter().copied().filter(|own| own.is_open() && !own.is_part_of_terms()));
        let count = |read: &Read| {
            let keys = tally.look_up(read, &counted);
            keys.into_iter().filter(|(_, is_common)| !is_common).for_each(|((_, key), _)| tally.add(key));
        };
        index.scan(texts, progress, count, |_| ())?;

        let is_measured = sources == Source::ALL;
        let find = |read: &Read| {
            let mut keys = tally.look_up(read, sources);
            keys.retain(|&((source, _), is_common)| is_common || !source.is_open());
            (keys, if is_measured { Measure::all_in(read) } else { Vec::new() })
        };
        let mut postings = Self::default();
        let shard_count = rayon::current_num_threads().next_power_of_two().min(8);
        let mut shards = vec![FxHashMap::<(Source, Key), Vec<u32>>::default(); shard_count];
        index.scan(texts, progress, find, |run| {
            shards.par_iter_mut().enumerate().for_each(|(shard, rows)| {
                for (row, (keys, _)) in run {
                    let own = keys
                        .iter()
                        .map(|own| &own.0)
                        .filter(|(_, key)| (hash(*key) >> 32) as usize & (shard_count - 1) == shard);
                    own.for_each(|&key| rows.entry(key).or_default().push(*row));
                }
            });
            for (row, &(key, number)) in run.iter().flat_map(|(row, found)| found.1.iter().map(move |own| (*row, own)))
            {
                let (rows, numbers) = postings.numbers.entry(key).or_default();
                rows.push(row);
                numbers.push(number);
            }
        })?;

        postings.numbers.retain(|_, (rows, _)| rows.len() >= 2 * fewest);
        postings.numbers.shrink_to_fit();
        for ((source, key), mut rows) in shards.into_iter().flatten() {
            if rows.len() >= fewest || source.is_part_of_terms() {
                rows.shrink_to_fit();
                postings.entries[source as usize].push(Entry { key, column: Arc::new(Column::ones(rows)) });
            }
        }
        for (entries, source) in postings.entries.iter_mut().zip(Source::ALL) {
            if !source.is_part_of_terms() {
                keep_commonest(entries, if source == Source::Terms { MOST_TERMS } else { MOST_OTHERS });
            }
            entries.sort_unstable_by_key(|entry| entry.key);
        }
        Ok(postings)
    }

    /// Ordered by key.
    pub(crate) fn entries(&self, source: Source) -> &[Entry] {
        &self.entries[source as usize]
    }

    pub(crate) fn column(&self, source: Source, key: Key) -> Option<&Arc<Column>> {
        let entries = self.entries(source);
        Some(&entries[entries.binary_search_by_key(&key, |entry| entry.key).ok()?].column)
    }

    /// The keys of all that is measured, in order.
    pub(crate) fn measures(&self) -> Vec<Key> {
        let mut keys = Vec::from_iter(self.numbers.keys().copied());
        keys.sort_unstable();
        keys
    }

    /// The rows that have a measure, and their numbers.
    pub(crate) fn numbers(&self, measure: Key) -> Option<(&[u32], &[f64])> {
        self.numbers.get(&measure).map(|(rows, numbers)| (&rows[..], &numbers[..]))
    }
}

fn keep_commonest(entries: &mut Vec<Entry>, most: usize) {
    if entries.len() > most {
        entries.select_nth_unstable_by_key(most, |entry| (std::cmp::Reverse(entry.column.rows().len()), entry.key));
        entries.truncate(most);
    }
}

fn hash(key: Key) -> u64 {
    FxBuildHasher.hash_one(key)
}

/// Counts up to a threshold. Keys share counters.
struct Tally {
    counters: Vec<AtomicU8>,
    enough: u8,
}

impl Tally {
    fn new(texts: &Texts<'_>, enough: usize) -> Self {
        let bytes: usize = texts.rows().iter().map(|text| text.len()).sum();
        let counters = (bytes / BYTES_FOR_A_COUNTER).next_power_of_two().min(MOST_COUNTERS);
        Self { counters: (0..counters).map(|_| 0.into()).collect(), enough: enough.try_into().unwrap_or(u8::MAX) }
    }

    fn counter(&self, key: Key) -> &AtomicU8 {
        &self.counters[hash(key) as usize & (self.counters.len() - 1)]
    }

    fn add(&self, key: Key) {
        // It fails when the counter is full.
        let _ = self.counter(key).fetch_update(Relaxed, Relaxed, |count| (count < self.enough).then(|| count + 1));
    }

    /// Each key of a note, and whether its count is full.
    fn look_up(&self, note: &Read, sources: &[Source]) -> Vec<((Source, Key), bool)> {
        let mut keys = Vec::with_capacity(sources.iter().map(|&source| note.mentions(source).len()).sum());
        sources.iter().for_each(|&source| keys.extend(note.keys(source).map(|key| ((source, key), false))));
        // In a loop with no branch, the misses of the cache overlap.
        keys.iter_mut().for_each(|((_, key), is_full)| *is_full = self.counter(*key).load(Relaxed) >= self.enough);
        keys
    }
}
