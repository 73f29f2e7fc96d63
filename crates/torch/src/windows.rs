//! How notes are cut into windows, and windows gathered into batches.

use std::collections::BTreeMap;

use crate::error::{Error, Result};

/// `[CLS]` and `[SEP]`.
const SPECIALS: usize = 2;
/// Those and one token.
pub(crate) const SMALLEST_WINDOW: usize = SPECIALS + 1;
/// Notes are tokenised a group at a time, so that memory does not grow with their number.
const GROUP_BYTES: usize = 512 << 10;

/// How much of a note is read, and how much at once. Both count the frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) window: usize,
    pub(crate) max_tokens: Option<usize>,
    /// The tokens that every window has: the special ones and the prefix.
    pub(crate) frame: usize,
}

impl Limits {
    /// `trained` is the length that the model says it was made for, and `positions` the most that it can read.
    pub(crate) fn new(max_tokens: Option<usize>, trained: Option<usize>, positions: usize) -> Self {
        let single = max_tokens.filter(|&tokens| tokens <= positions);
        let window = single.or(trained).unwrap_or(positions).clamp(SMALLEST_WINDOW, positions);
        Self { window, max_tokens, frame: SPECIALS }
    }

    /// The same limits with a prefix of so many tokens in every window.
    pub(crate) fn with_prefix(self, tokens: usize) -> Result<Self> {
        let (frame, window) = (SPECIALS + tokens, self.window.min(self.max_tokens.unwrap_or(usize::MAX)));
        if frame >= window {
            let problem = format!("has {tokens} tokens, which leaves none for a note in a window of {window}");
            return Err(Error::setting("prefix", problem));
        }
        Ok(Self { frame, ..self })
    }

    pub(crate) fn check(max_tokens: Option<usize>) -> Result<()> {
        match max_tokens {
            Some(tokens) if tokens < SMALLEST_WINDOW => Err(Error::Setting {
                name: "max_tokens",
                problem: format!("must be at least {SMALLEST_WINDOW}, as it counts [CLS] and [SEP], not {tokens}"),
            }),
            _ => Ok(()),
        }
    }

    /// The most tokens of a note's own that are read.
    pub(crate) fn note_tokens(self) -> usize {
        self.max_tokens.map_or(usize::MAX, |tokens| tokens - self.frame)
    }

    /// The most tokens of a note's own in one window.
    pub(crate) fn step(self) -> usize {
        self.window - self.frame
    }

    /// The windows of all the notes. A blank note has one, with no ids.
    fn windows(self, notes: &[Vec<u32>]) -> impl Iterator<Item = Window<'_>> {
        notes.iter().enumerate().flat_map(move |(note, ids)| {
            let count = ids.len().div_ceil(self.step()).max(1);
            let all_tokens = (ids.len() + count * self.frame) as f32;
            (0..count).map(move |index| {
                let ids = &ids[index * self.step()..ids.len().min((index + 1) * self.step())];
                Window { note, ids, share: (ids.len() + self.frame) as f32 / all_tokens, is_last: index + 1 == count }
            })
        })
    }

    /// Those windows in batches of up to so many `tokens`, but for a window that has more by itself.
    ///
    /// Each batch takes the longest that still fits, or two that fill it exactly. So batches are full, equal lengths
    /// meet, and long ones go first.
    pub(crate) fn batches(self, notes: &[Vec<u32>], tokens: usize) -> Vec<Vec<Window<'_>>> {
        let mut left: BTreeMap<_, _> = self
            .windows(notes)
            .enumerate()
            .map(|(place, window)| ((window.ids.len() + self.frame, place), window))
            .collect();
        let mut batches = Vec::new();
        while let Some(((length, _), longest)) = left.pop_last() {
            let (mut batch, mut room) = (vec![longest], tokens.saturating_sub(length));
            while let Some((&fitting, _)) = left.range(..(room + 1, 0)).next_back() {
                let of = |length: usize| left.range((length, 0)..(length + 1, 0)).map(|(&key, _)| key);
                let completes = |key: &(usize, usize)| key.0 == room || of(room - key.0).any(|other| other != *key);
                let mut longer = (room.div_ceil(2)..=fitting.0).rev().filter_map(|length| of(length).next_back());
                let key = longer.find(completes).unwrap_or(fitting);
                batch.extend(left.remove(&key));
                room -= key.0;
            }
            batches.push(batch);
        }
        batches
    }
}

pub(crate) struct Window<'a> {
    pub(crate) note: usize,
    /// Without the frame.
    pub(crate) ids: &'a [u32],
    /// Its share of the tokens in all the note's windows.
    pub(crate) share: f32,
    pub(crate) is_last: bool,
}

pub(crate) fn groups<'a, 'b>(texts: &'a [&'b str]) -> impl Iterator<Item = &'a [&'b str]> {
    split_by_size(texts, GROUP_BYTES, |text| text.len() + 1)
}

/// Consecutive parts whose sizes add up to at most `budget`. An item over the budget is a part by itself.
pub(crate) fn split_by_size<T>(
    mut items: &[T],
    budget: usize,
    size: impl Fn(&T) -> usize,
) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = items.iter().take_while(|item| {
            total += size(item);
            total <= budget
        });
        let count = fitting.count().max(1);
        items.split_off(..count)
    })
}
