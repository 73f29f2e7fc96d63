//! Which of any number of notes mention each thing that several do.
//!
//! Most phrases are in one note. A first reading counts them in a table of fixed size, where a clash can only count too
//! many. The second lists the notes of those that reached the threshold, and so misses nothing and counts exactly.

use noteshift_core::{Progress, Result, Tape, Texts};
use noteshift_text::Key;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::tally::{Tally, hash};
use super::{Entry, Index, Numbers, Read, Source};
use crate::rule::Measure;

/// Beyond so many entries of a source other than terms, the rarest are left out. Their words are still terms, and all of
/// those stay, since an arrival may be the rarest.
const MOST_ENTRIES: usize = 50_000;

/// What is to be gathered.
pub(crate) struct Wanted {
    sources: &'static [Source],
    measures: bool,
}

impl Wanted {
    pub(crate) const ALL: Self = Self { sources: &Source::ALL, measures: true };
    pub(crate) const TERMS: Self = Self { sources: &[Source::Terms, Source::DeniedTerms], measures: false };
}

#[derive(Default)]
pub(crate) struct Postings {
    entries: [Vec<Entry>; Source::ALL.len()],
    numbers: FxHashMap<Key, Numbers>,
}

impl Postings {
    /// What at least `fewest` notes mention, and what twice as many measure. `progress` advances by two steps for each
    /// note.
    pub(crate) fn gather(
        index: &Index,
        texts: &Texts<'_>,
        Wanted { sources, measures }: Wanted,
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

        let scratch = texts.scratch();
        let find = |read: &Read| {
            let mut keys = tally.look_up(read, sources);
            keys.retain(|&((source, _), is_common)| is_common || !source.is_open());
            (keys, if measures { Measure::all_in(read) } else { Vec::new() })
        };
        let mut postings = Self::default();
        let shard_count = rayon::current_num_threads().next_power_of_two().min(8);
        let mut shards = vec![FxHashMap::<(Source, Key), Tape<u32>>::default(); shard_count];
        index.scan(texts, progress, find, |run| {
            shards.par_iter_mut().enumerate().for_each(|(shard, rows)| {
                for (row, (keys, _)) in run {
                    let own = keys
                        .iter()
                        .map(|own| &own.0)
                        .filter(|(_, key)| (hash(*key) >> 32) as usize & (shard_count - 1) == shard);
                    own.for_each(|&key| rows.entry(key).or_default().push(*row, scratch));
                }
            });
            for (row, &(key, number)) in run.iter().flat_map(|(row, found)| found.1.iter().map(move |own| (*row, own)))
            {
                let measured = postings.numbers.entry(key).or_default();
                measured.rows.push(row, scratch);
                measured.numbers.push(number, scratch);
            }
        })?;

        postings.numbers.retain(|_, measured| measured.rows.count() >= 2 * fewest);
        postings.numbers.shrink_to_fit();
        let common = (shards.into_par_iter().flat_map_iter(|shard| shard))
            .filter(|((source, _), rows)| rows.count() >= fewest || source.is_part_of_terms());
        let entries: Vec<_> = common.map(|((source, key), rows)| (source, Entry::new(key, rows))).collect();
        entries.into_iter().for_each(|(source, entry)| postings.entries[source as usize].push(entry));
        for (entries, source) in postings.entries.iter_mut().zip(Source::ALL) {
            if source != Source::Terms && !source.is_part_of_terms() {
                keep_commonest(entries);
            }
            entries.sort_unstable_by_key(|entry| entry.key);
        }
        Ok(postings)
    }

    /// Ordered by key.
    pub(crate) fn entries(&self, source: Source) -> &[Entry] {
        &self.entries[source as usize]
    }

    pub(crate) fn entry(&self, source: Source, key: Key) -> Option<&Entry> {
        let entries = self.entries(source);
        Some(&entries[entries.binary_search_by_key(&key, |entry| entry.key).ok()?])
    }

    /// The keys of all that is measured, in order.
    pub(crate) fn measures(&self) -> Vec<Key> {
        let mut keys = Vec::from_iter(self.numbers.keys().copied());
        keys.sort_unstable();
        keys
    }

    pub(crate) fn numbers(&self, measure: Key) -> Option<&Numbers> {
        self.numbers.get(&measure)
    }
}

fn keep_commonest(entries: &mut Vec<Entry>) {
    if entries.len() > MOST_ENTRIES {
        entries.select_nth_unstable_by_key(MOST_ENTRIES, |entry| (std::cmp::Reverse(entry.column.count()), entry.key));
        entries.truncate(MOST_ENTRIES);
    }
}
