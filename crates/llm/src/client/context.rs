//! Tells when a server has dropped the start of a prompt, which Ollama shows only through its count of tokens.

use noteshift_core::ChatRequest;
use serde_json::Value;

use crate::{Error, tokens};

/// No server cuts a prompt to fewer tokens than this. A lower count is a placeholder, or leaves out cached tokens.
const SMALLEST_CUT: usize = 500;
/// Sizes of context, and their halves, are multiples of one of these.
const ROUND_SIZES: [usize; 2] = [512, 500];
/// A cut prompt's count is this near to the size, or to its half.
const SLACK: usize = 4;
const FEWEST_ADDED: usize = 8;

/// What a server says that it read and wrote.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    read: usize,
    written: usize,
    is_ollama: bool,
}

impl Usage {
    /// `None` if the completion has no count that could show a cut.
    pub(super) fn of(completion: &Value) -> Option<Self> {
        let count = |name: &str| usize::try_from(completion["usage"][name].as_u64()?).ok();
        Some(Self {
            read: count("prompt_tokens").filter(|&read| read >= SMALLEST_CUT)?,
            written: count("completion_tokens").unwrap_or(0),
            is_ollama: completion["system_fingerprint"] == "fp_ollama",
        })
    }

    /// Fails if the model could not see the whole of `request` while it answered.
    ///
    /// An estimate of the tokens sent shows only a deep cut. So when the count may be the server's limit, `ask` sends
    /// the prompt again with words added at its end: a count that does not grow with them has reached the limit.
    pub(super) fn check(
        self,
        request: &ChatRequest,
        ask: impl FnOnce(&ChatRequest) -> Result<Option<Self>, Error>,
    ) -> Result<(), Error> {
        let (read, sent) = (self.read, tokens::at_least(&request.system) + tokens::at_least(&request.user));
        if read < sent * 3 / 4 {
            return Err(Error::PromptCut { read, sent });
        }
        // No text has more tokens than bytes, so a higher count is not that of a part of it.
        if read > request.system.len() + request.user.len() || !self.may_be_at_limit() {
            return Ok(());
        }
        // The answer needs room too, or the start is dropped while it is written.
        let added = self.written.min(read).max(FEWEST_ADDED);
        let mut longer =
            ChatRequest::new(request.system.as_str(), format!("{}{}", request.user.as_str(), " word".repeat(added)));
        longer.max_tokens = Some(1);
        match ask(&longer) {
            Ok(Some(again)) if again.read + SLACK < read + added => {
                Err(Error::PromptCut { read, sent: sent.max(read + self.written.clamp(1, read)) })
            }
            // A server that refuses what is too long cuts nothing.
            Ok(_) | Err(Error::PromptTooLong { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Ollama's context may have any size. Behind a gateway that hides it, a round count is the only sign.
    fn may_be_at_limit(self) -> bool {
        self.is_ollama || ROUND_SIZES.iter().any(|size| (self.read + SLACK) % size <= 2 * SLACK)
    }
}
