//! Servers that cut a long input, and show it only in their count of tokens, as TEI and Ollama do.
//!
//! That count is for a whole request, so it cannot tell whether one input of several was cut. But a cut input has no
//! room for more: if the count grows in full when a tail is put on every input, each was read to its end.

use noteshift_core::Progress;

use super::pieces::{MOST_BYTES_PER_TOKEN, Piece};
use super::{EmbeddingClient, SPECIAL_TOKENS};
use crate::Error;

/// Words that take as many tokens after any text.
const TAIL: &str = " a a a a a a";

/// Where a server cuts.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// The most tokens that it reads of an input.
    pub(super) tokens: usize,
    /// The tokens of [`TAIL`].
    tail: usize,
}

impl Cut {
    /// A token has at least one byte, so a short piece needs no check.
    pub(super) fn may_reach(self, piece: &Piece<'_>) -> bool {
        piece.text.len() + SPECIAL_TOKENS >= self.tokens
    }
}

impl EmbeddingClient {
    /// The cut, if a piece could reach it. The first request is a filler with more tokens than any piece can have.
    pub(super) fn find_cut(&self, progress: &dyn Progress) -> Result<Option<Cut>, Error> {
        if let Some(&known) = self.cut.get() {
            return Ok(known);
        }
        let words = MOST_BYTES_PER_TOKEN * self.context_tokens;
        let cut = match self.count(&["a ".repeat(words).trim_end()]) {
            Ok(Some(tokens)) if tokens < words => {
                let counts = self.count(&["a"])?.zip(self.count(&[&format!("a{TAIL}")])?);
                Some(Cut { tokens, tail: counts.map_or(0, |(bare, longer)| longer.saturating_sub(bare)) })
            }
            Ok(Some(_)) | Err(Error::PromptTooLong { .. } | Error::Rejected { .. }) => None,
            Ok(None) => {
                progress.warn(
                    "the embedding server does not count tokens, so it could cut a note unseen; set the context size \
                     (--embed-context) well within the model's",
                );
                None
            }
            Err(error) => return Err(error),
        };
        Ok(*self.cut.get_or_init(|| cut))
    }

    /// Whether it can be shown that the server read all of each input, when it counted `tokens` in all.
    pub(super) fn were_read_whole(&self, inputs: &[&str], tokens: usize, cut: Cut) -> Result<bool, Error> {
        if tokens < cut.tokens || cut.tail == 0 {
            return Ok(tokens < cut.tokens);
        }
        let longer: Vec<String> = inputs.iter().map(|input| format!("{input}{TAIL}")).collect();
        match self.count(&Vec::from_iter(longer.iter().map(String::as_str))) {
            Err(error) if super::is_about_size(&error) => Ok(false),
            counted => Ok(counted? == Some(tokens + inputs.len() * cut.tail)),
        }
    }

    fn count(&self, inputs: &[&str]) -> Result<Option<usize>, Error> {
        Ok(self.exchange(inputs)?.tokens)
    }
}
