//! Text to token ids.

mod build;
mod known;

use std::path::PathBuf;

use noteshift_core::Span;
use tokenizers::Encoding;

use self::known::KnownWords;
use crate::error::{Error, Result};
use crate::vocabulary::Vocabulary;

/// The tokenizer needs many bytes for each byte of text, so a long note goes in pieces of about this size.
const PIECE_BYTES: usize = 16 << 10;
/// A stretch this long with no space or line break is cut anyway.
const LONGEST_PIECE_BYTES: usize = 1 << 20;

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    path: PathBuf,
    /// The ids that open and close a window, such as `[CLS]` and `[SEP]`.
    specials: [u32; 2],
    prefix: String,
    /// Without any white space at its end, which many tokenizers join to the next word.
    prefix_ids: Vec<u32>,
    known: Option<KnownWords>,
}

impl Tokenizer {
    /// Builds a tokenizer whose ids are all below `rows`, the size of the model's embedding table.
    pub(crate) fn new(vocabulary: &Vocabulary, rows: usize, prefix: &str) -> Result<Self> {
        let path = vocabulary.path.clone();
        let unusable = |error| Error::file(&path, error);
        let inner = build::build(vocabulary).map_err(unusable)?;
        let specials: Result<[u32; 2], _> = inner.encode_fast("", true).map_err(unusable)?.get_ids().try_into();
        let specials =
            specials.map_err(|_| Error::file(&path, "it must put one special token before a text and one after it"))?;
        if let Some(id) = inner.get_vocab(true).into_values().chain(specials).max().filter(|&id| id as usize >= rows) {
            return Err(Error::file(&path, format!("it has the token id {id}, but the model has {rows} embeddings")));
        }
        let prefix_ids = inner.encode_fast(prefix.trim_end(), false).map_err(unusable)?.get_ids().to_vec();
        Ok(Self { known: KnownWords::of(&inner), inner, path, specials, prefix: prefix.to_owned(), prefix_ids })
    }

    /// The first `limit` ids of a text, without the frame, and whether it has more.
    pub(crate) fn ids(&self, text: &str, limit: usize) -> Result<(Vec<u32>, bool)> {
        let mut ids = Vec::new();
        for (start, piece) in pieces(text) {
            let (found, skipped) = self.encode(start, piece, |text| self.only_ids(text), Vec::as_slice)?;
            ids.extend(&found[skipped.0..]);
            if ids.len() > limit {
                ids.truncate(limit);
                return Ok((ids, true));
            }
        }
        Ok((ids, false))
    }

    /// For each of the first `limit` tokens of a text, the whole word that it is a piece of. A space's is empty.
    pub(crate) fn words(&self, text: &str, limit: usize) -> Result<Vec<Span>> {
        let mut words = Vec::new();
        for (start, piece) in pieces(text) {
            let (encoding, skipped) =
                self.encode(start, piece, |text| self.inner.encode(text, false), Encoding::get_ids)?;
            let place = |offset: usize| start + offset.saturating_sub(skipped.1);
            let spans = encoding.get_offsets().iter().map(|&(from, to)| trimmed(text, place(from), place(to)));
            let tokens: Vec<_> = encoding.get_word_ids().iter().zip(spans).skip(skipped.0).collect();
            // SentencePiece splits only at white space.
            let is_mark = |span: Span| span.slice(text).is_some_and(|s| s.bytes().all(|b| b.is_ascii_punctuation()));
            for word in tokens.chunk_by(|x, y| x.0 == y.0 && is_mark(x.1) == is_mark(y.1)) {
                let whole = word[0].1.join(word[word.len() - 1].1);
                words.extend(std::iter::repeat_n(trimmed(text, whole.start(), whole.end()), word.len()));
            }
            if words.len() >= limit {
                break;
            }
        }
        words.truncate(limit);
        Ok(words)
    }

    fn only_ids(&self, text: &str) -> tokenizers::Result<Vec<u32>> {
        let ids = |text: &str| Ok(self.inner.encode_fast(text, false)?.get_ids().to_vec());
        self.known.as_ref().map_or_else(|| ids(text), |known| known.ids(text, ids))
    }

    /// A piece's tokens, and how many tokens and bytes at their start are the prefix's.
    ///
    /// A text's first piece is tokenised together with the prefix, as in Python, unless a token would join the two.
    fn encode<T>(
        &self,
        start: usize,
        piece: &str,
        by: impl Fn(&str) -> tokenizers::Result<T>,
        ids: impl Fn(&T) -> &[u32],
    ) -> Result<(T, (usize, usize))> {
        let encode = |text: &str| by(text).map_err(|error| Error::file(&self.path, error));
        if start == 0 && !self.prefix.is_empty() {
            let tokens = encode(&format!("{}{piece}", self.prefix))?;
            if ids(&tokens).starts_with(&self.prefix_ids) {
                return Ok((tokens, (self.prefix_ids.len(), self.prefix.len())));
            }
        }
        Ok((encode(piece)?, (0, 0)))
    }

    /// The text that a token stands for.
    pub(crate) fn entry(&self, id: u32) -> String {
        self.inner.decode(&[id], false).unwrap_or_default()
    }

    /// A `tokenizer.json` with every choice, casing included, built in.
    pub(crate) fn to_json(&self) -> Result<String> {
        self.inner.to_string(false).map_err(|error| Error::file(&self.path, error))
    }

    pub(crate) fn prefix_tokens(&self) -> usize {
        self.prefix_ids.len()
    }

    /// The tokens at a window's start that sentence-transformers takes for the prompt: none if there is no prefix.
    pub(crate) fn prompt_tokens(&self) -> Result<usize> {
        let alone = self.ids("", usize::MAX)?.0.len();
        Ok(if self.prefix.is_empty() { 0 } else { 1 + self.prefix_ids.len() + alone })
    }

    /// A window's ids as the model reads them.
    pub(crate) fn framed(&self, ids: &[u32]) -> impl Iterator<Item = u32> {
        let [open, close] = self.specials;
        [open].into_iter().chain(self.prefix_ids.iter().copied()).chain(ids.iter().copied()).chain([close])
    }
}

/// Each piece of a text, of which there is at least one, and where it starts.
fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let from = |start: usize| (start, &text[start..start + piece_length(&text[start..])]);
    std::iter::successors(Some(from(0)), move |(start, piece)| {
        Some(start + piece.len()).filter(|&end| end < text.len()).map(from)
    })
}

/// Cuts where white space starts, which no token spans. A space is best, since some tokenizers would add one.
fn piece_length(text: &str) -> usize {
    let longest = text.floor_char_boundary(LONGEST_PIECE_BYTES);
    let before = |gaps: &[u8], end: usize| {
        (PIECE_BYTES..end).find(|&at| gaps.contains(&text.as_bytes()[at]) && !text[..at].ends_with(char::is_whitespace))
    };
    before(b" ", longest.min(2 * PIECE_BYTES)).or_else(|| before(b" \n", longest)).unwrap_or(longest)
}

/// The whole characters from `start` to `end`, without white space on either side.
fn trimmed(text: &str, start: usize, end: usize) -> Span {
    let end = text.ceil_char_boundary(end);
    let rest = text[text.floor_char_boundary(start).min(end)..end].trim_start();
    Span::new(end - rest.len(), end - rest.len() + rest.trim_end().len())
}
