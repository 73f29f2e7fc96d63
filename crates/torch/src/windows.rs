//! How notes are cut into windows, and windows gathered into batches.

use std::cmp::Reverse;

use crate::error::{Error, Result};

/// `[CLS]` and `[SEP]`.
pub(crate) const FRAME: usize = 2;
/// The frame and one token.
pub(crate) const SMALLEST_WINDOW: usize = FRAME + 1;
/// Enough to keep the matrix kernels busy, and few enough that the activations stay small.
const BATCH_TOKENS: usize = 2048;
/// Notes are tokenised a group at a time, so that memory does not grow with their number.
const GROUP_BYTES: usize = 512 << 10;

/// How much of a note is read, and how much at once. Both count the frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) window: usize,
    pub(crate) max_tokens: Option<usize>,
}

impl Limits {
    /// `trained` is the length that the model says it was made for, and `positions` the most that it can read.
    pub(crate) fn new(max_tokens: Option<usize>, trained: Option<usize>, positions: usize) -> Self {
        let single = max_tokens.filter(|&tokens| tokens <= positions);
        Self { window: single.or(trained).unwrap_or(positions).clamp(SMALLEST_WINDOW, positions), max_tokens }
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
        self.max_tokens.map_or(usize::MAX, |tokens| tokens - FRAME)
    }

    /// The windows of all the notes, longest first so that equal lengths meet. A blank note has one, with no ids.
    pub(crate) fn windows(self, notes: &[Vec<u32>]) -> Vec<Window<'_>> {
        let step = self.window - FRAME;
        let mut windows = Vec::new();
        for (note, ids) in notes.iter().enumerate() {
            let count = ids.len().div_ceil(step).max(1);
            let all_tokens = ids.len() + count * FRAME;
            windows.extend((0..count).map(|index| {
                let ids = &ids[index * step..ids.len().min((index + 1) * step)];
                Window { note, ids, share: (ids.len() + FRAME) as f32 / all_tokens as f32, is_last: index + 1 == count }
            }));
        }
        // The sort is stable, so each note's windows stay in order.
        windows.sort_by_key(|window| Reverse(window.ids.len()));
        windows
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

pub(crate) fn batches<'a, 'b>(windows: &'a [Window<'b>]) -> impl Iterator<Item = &'a [Window<'b>]> {
    split_by_size(windows, BATCH_TOKENS, |window| window.ids.len() + FRAME)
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
