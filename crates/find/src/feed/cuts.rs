//! The lengths at which notes were cut off.

use rustc_hash::FxHashMap;

use super::flaw::{CUT_SLACK, Flaw, LengthUnit};

/// No system stores less of a note, and short notes share lengths by chance.
const SHORTEST_CUT: usize = 30;
/// A pile of notes is compared with this many lengths on each side of it.
const NEIGHBOURS: usize = 15;
/// A cut has at least this many times the notes that those lengths would give it.
const PILE: usize = 4;

/// Where a text stops.
#[derive(Clone, Copy)]
pub(super) struct End {
    characters: usize,
    bytes: usize,
    /// Its last character, with any digit as 0.
    last: Option<char>,
}

impl End {
    pub(super) fn of(whole: &str) -> Self {
        // A cut may leave dots, or a mark such as "[truncated]".
        let marked = whole.strip_suffix(']').and_then(|text| text.rsplit_once('['));
        let text = marked.map_or(whole, |(text, _)| text.trim_end());
        let text = text.strip_suffix("...").or(text.strip_suffix('…')).unwrap_or(text).trim_end();
        let last = text.chars().next_back().map(|last| if last.is_numeric() { '0' } else { last });
        Self { characters: whole.chars().count(), bytes: whole.len(), last }
    }
}

/// A length, and the last character of a note that has it.
type Stop = (usize, Option<char>);

/// A cut at each length where at least `fewest` of some distinct texts pile up, and stop anywhere.
pub(super) fn cuts(ends: &[End], fewest: usize) -> Vec<Flaw> {
    let in_characters = piles(ends.iter().map(|end| (end.characters, end.last)).collect(), fewest);
    // In plain ASCII the two are one cut.
    let is_new = |&(at, notes): &(usize, usize)| {
        !in_characters.iter().any(|&(other, as_many)| other.abs_diff(at) <= NEIGHBOURS && as_many >= notes)
    };
    let in_bytes = piles(ends.iter().map(|end| (end.bytes, end.last)).collect(), fewest).into_iter().filter(is_new);
    let in_bytes: Vec<Flaw> = in_bytes.map(|(at, _)| Flaw::Cut { at, unit: LengthUnit::Bytes }).collect();
    in_characters.iter().map(|&(at, _)| Flaw::Cut { at, unit: LengthUnit::Characters }).chain(in_bytes).collect()
}

/// Each such length, with its number of notes.
fn piles(mut by_length: Vec<Stop>, fewest: usize) -> Vec<(usize, usize)> {
    by_length.sort_unstable_by_key(|&(length, _)| length);
    let between = |low: usize, high: usize| {
        &by_length[by_length.partition_point(|note| note.0 < low)..by_length.partition_point(|note| note.0 <= high)]
    };
    let pile_at = |same: &[Stop]| {
        let at = Some(same[0].0).filter(|&at| at >= SHORTEST_CUT)?;
        let (pile, below, above) = (
            between(at - CUT_SLACK, at),
            between(at - CUT_SLACK - NEIGHBOURS, at - CUT_SLACK - 1),
            between(at + 1, at + NEIGHBOURS),
        );
        let is_peak = 2 * same.len() >= between(at - CUT_SLACK, at + CUT_SLACK).len();
        let stands_out = pile.len() * NEIGHBOURS >= PILE * (CUT_SLACK + 1) * (1 + below.len().max(above.len()));
        (same.len() >= fewest && is_peak && stands_out && stop_anywhere(same)).then_some((at, pile.len()))
    };
    by_length.chunk_by(|x, y| x.0 == y.0).filter_map(pile_at).collect()
}

/// Notes that fill in one template share a length too, but they end alike, or with a full stop.
fn stop_anywhere(notes: &[Stop]) -> bool {
    let mut endings: FxHashMap<Option<char>, usize> = FxHashMap::default();
    notes.iter().for_each(|&(_, last)| *endings.entry(last).or_default() += 1);
    endings.len() > 2 && endings.values().all(|&count| 2 * count < notes.len())
}
