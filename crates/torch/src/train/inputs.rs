//! Notes as a network takes them.

use noteshift_core::{Progress, Span, task};
use rayon::prelude::*;

use super::Network;
use crate::error::Result;
use crate::windows::Limits;
use crate::workers::Shared;

/// The frozen levels' states are kept for all the notes if they fit in this, and otherwise computed at each use.
const MOST_KEPT_BYTES: usize = 4 << 30;

/// One note.
#[derive(Clone)]
pub(crate) struct Tokens {
    /// Its windows end to end, each in its frame.
    pub(super) ids: Vec<u32>,
    /// The places in `ids` that a head sees: never none, so a blank note shows its frame.
    pub(super) shown: Vec<u32>,
    pub(crate) truncated: bool,
}

impl Tokens {
    /// Reads a text, and shows a head all of its tokens but those that touch a `hidden` span.
    fn read(network: &Network, text: &str, hidden: &[Span]) -> Result<Self> {
        let (own, truncated) = network.tokenizer.ids(text, network.limits.note_tokens())?;
        if own.is_empty() {
            let shown = vec![0, network.limits.frame as u32 - 1];
            return Ok(Self { ids: network.tokenizer.framed(&[]).collect(), shown, truncated });
        }
        let (step, frame) = (network.limits.step(), network.limits.frame);
        let ids = own.chunks(step).flat_map(|window| network.tokenizer.framed(window)).collect();
        let mut shown: Vec<usize> = (0..own.len()).collect();
        if !hidden.is_empty() {
            let words = network.tokenizer.words(text, own.len())?;
            let is_open = |&token: &usize| !hidden.iter().any(|span| span.overlaps(words[token]));
            if shown.iter().any(is_open) {
                shown.retain(is_open);
            }
        }
        let shown = shown.into_iter().map(|token| (token + token / step * frame + frame - 1) as u32).collect();
        Ok(Self { ids, shown, truncated })
    }

    /// The id of each token that a head sees.
    pub(crate) fn shown_ids(&self) -> impl Iterator<Item = u32> {
        self.shown.iter().map(|&place| self.ids[place as usize])
    }

    /// For each token that a head sees, its word in the note's `text`. A blank note has none.
    pub(crate) fn words(&self, network: &Network, text: &str) -> Result<Vec<Span>> {
        let words = network.tokenizer.words(text, network.limits.note_tokens())?;
        let Limits { window, frame, .. } = network.limits;
        let token = |place: usize| (place - place / window * frame).checked_sub(frame - 1);
        Ok(self.shown.iter().filter_map(|&place| words.get(token(place as usize)?).copied()).collect())
    }
}

/// Notes, and their states below some level of a network.
#[derive(Clone)]
pub(crate) struct Inputs {
    pub(crate) notes: Vec<Tokens>,
    /// The first level that is still to be computed.
    pub(super) level: usize,
    /// For each note, `[ids, width]`. Empty at level 0.
    pub(super) states: Vec<Shared>,
}

impl Inputs {
    pub(crate) fn read(network: &Network, texts: &[&str], hidden: impl Fn(&str) -> Vec<Span> + Sync) -> Result<Self> {
        let notes = texts.par_iter().map(|text| Tokens::read(network, text, &hidden(text))).collect::<Result<_>>()?;
        Ok(Self { notes, level: 0, states: Vec::new() })
    }

    /// The same notes with every level computed that stays frozen when the last `layers` train.
    pub(crate) fn frozen(&self, network: &Network, layers: usize, progress: &dyn Progress) -> Result<Self> {
        let level = network.first_trained(layers);
        let rows = self.rows();
        let bytes = self.tokens(&rows) * network.config.width * network.backend.kind.elt_size_in_bytes();
        if level <= self.level.max(1) || bytes > MOST_KEPT_BYTES {
            return Ok(self.clone());
        }
        let keep = |_, states: tch::Tensor| Ok(Shared::new(states.f_to_device(tch::Device::Cpu)?));
        let states = task(progress, "Running the frozen layers", rows.len(), || {
            network.map_up_to(level, self, &rows, progress, keep)
        })?;
        Ok(Self { notes: self.notes.clone(), level, states })
    }

    pub(crate) fn rows(&self) -> Vec<usize> {
        (0..self.notes.len()).collect()
    }

    pub(super) fn tokens(&self, rows: &[usize]) -> usize {
        rows.iter().map(|&row| self.notes[row].ids.len()).sum()
    }

    pub(crate) fn truncated(&self) -> usize {
        self.notes.iter().filter(|note| note.truncated).count()
    }

    pub(crate) fn warn_if_truncated(&self, network: &Network, progress: &dyn Progress) {
        if let (cut @ 1.., Some(limit)) = (self.truncated(), network.limits.max_tokens) {
            let all = self.notes.len();
            progress.warn(&format!(
                "training reads only the first {limit} tokens of {cut} of the {all} notes; `max_tokens` sets this"
            ));
        }
    }
}
