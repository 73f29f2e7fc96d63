//! A note as inputs that fit the model.

use crate::tokens;

/// By [`tokens::estimate`]. Since a real token has at least one byte, it bounds the real tokens of a piece too.
pub(super) const MOST_BYTES_PER_TOKEN: usize = 4;
/// A server that cannot take this many tokens cannot embed a note.
const FEWEST_TOKENS: usize = 4;
/// Servers refuse an empty input, so a blank note is sent as this.
const BLANK: &str = ".";

/// Part of the note in `row`. It has no `Debug`, since it holds note text.
pub(super) struct Piece<'a> {
    pub(super) row: usize,
    pub(super) text: &'a str,
}

impl Piece<'_> {
    /// The same text in pieces of about half the size, unless those would be tiny.
    pub(super) fn shorter(&self) -> Option<Vec<Self>> {
        let most_tokens = tokens::estimate(self.text) * 3 / 5;
        (most_tokens >= FEWEST_TOKENS).then(|| of(self.row, self.text, most_tokens))
    }
}

/// All of `text`, in at least one piece. A piece ends at white space if there is any in its second half.
pub(super) fn of(row: usize, text: &str, most_tokens: usize) -> Vec<Piece<'_>> {
    let mut rest = Some(text.trim()).filter(|text| !text.is_empty()).unwrap_or(BLANK);
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let fits = tokens::prefix(rest, most_tokens);
        let gap = fits.rfind(char::is_whitespace).filter(|&gap| fits.len() < rest.len() && gap > fits.len() / 2);
        let (text, after) = rest.split_at(gap.unwrap_or(fits.len()));
        pieces.push(Piece { row, text: text.trim_end() });
        rest = after.trim_start();
    }
    pieces
}
