//! Text to token ids.

use std::collections::BTreeMap;
use std::path::PathBuf;

use noteshift_core::Span;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::{BertNormalizer, Lowercase, NormalizerWrapper, Sequence};
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;
use tokenizers::{AddedToken, Model};

use crate::error::{Error, Result};
use crate::vocabulary::{Format, Vocabulary};

/// The tokenizer needs many bytes for each byte of text, so a long note goes in pieces of about this size.
const PIECE_BYTES: usize = 16 << 10;
/// A stretch this long with no space or line break is cut anyway.
const LONGEST_PIECE_BYTES: usize = 1 << 20;

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    path: PathBuf,
    /// The ids that open and close a window: `[CLS]` and `[SEP]`.
    frame: [u32; 2],
}

impl Tokenizer {
    /// Builds a tokenizer whose ids are all below `rows`, the size of the model's embedding table.
    pub(crate) fn new(vocabulary: &Vocabulary, rows: usize) -> Result<Self> {
        let path = vocabulary.path.clone();
        let (inner, frame) = build(vocabulary).map_err(|error| Error::file(&path, error))?;
        if let Some(id) = inner.get_vocab(true).into_values().chain(frame).max().filter(|&id| id as usize >= rows) {
            return Err(Error::file(&path, format!("it has the token id {id}, but the model has {rows} embeddings")));
        }
        Ok(Self { inner, path, frame })
    }

    /// The first `limit` ids of a text, without the frame, and whether it has more.
    pub(crate) fn ids(&self, text: &str, limit: usize) -> Result<(Vec<u32>, bool)> {
        let mut ids = Vec::new();
        let mut rest = text;
        while !rest.is_empty() && ids.len() <= limit {
            let piece;
            (piece, rest) = rest.split_at(piece_length(rest));
            let encoding = self.inner.encode_fast(piece, false).map_err(|error| Error::file(&self.path, error))?;
            ids.extend(encoding.get_ids());
        }
        let truncated = ids.len() > limit;
        ids.truncate(limit);
        Ok((ids, truncated))
    }

    /// For each of the first `limit` tokens of a text, the whole word that it is a piece of.
    pub(crate) fn words(&self, text: &str, limit: usize) -> Result<Vec<Span>> {
        let mut words = Vec::new();
        let mut start = 0;
        while start < text.len() && words.len() < limit {
            let piece = &text[start..start + piece_length(&text[start..])];
            let encoding = self.inner.encode(piece, false).map_err(|error| Error::file(&self.path, error))?;
            let tokens: Vec<_> = encoding.get_word_ids().iter().zip(encoding.get_offsets()).collect();
            for word in tokens.chunk_by(|x, y| x.0 == y.0) {
                let (from, to) = (word[0].1.0, word[word.len() - 1].1.1);
                let span = Span::new(text.floor_char_boundary(start + from), text.ceil_char_boundary(start + to));
                words.extend(std::iter::repeat_n(span, word.len()));
            }
            start += piece.len();
        }
        words.truncate(limit);
        Ok(words)
    }

    /// A token's entry in the vocabulary.
    pub(crate) fn entry(&self, id: u32) -> String {
        self.inner.id_to_token(id).unwrap_or_default()
    }

    /// A `tokenizer.json` with every choice, casing included, built in.
    pub(crate) fn to_json(&self) -> Result<String> {
        self.inner.to_string(false).map_err(|error| Error::file(&self.path, error))
    }

    /// A window's ids as the model reads them.
    pub(crate) fn framed(&self, ids: &[u32]) -> impl Iterator<Item = u32> {
        let [open, close] = self.frame;
        [open].into_iter().chain(ids.iter().copied()).chain([close])
    }
}

/// Cuts before white space, which no token spans.
fn piece_length(text: &str) -> usize {
    let longest = text.floor_char_boundary(LONGEST_PIECE_BYTES);
    (PIECE_BYTES..longest).find(|&index| matches!(text.as_bytes()[index], b' ' | b'\n')).unwrap_or(longest)
}

fn build(vocabulary: &Vocabulary) -> tokenizers::Result<(tokenizers::Tokenizer, [u32; 2])> {
    let &Vocabulary { lowercase, strip_accents, split_chinese, .. } = vocabulary;
    let bert = |clean_text| BertNormalizer::new(clean_text, split_chinese, Some(strip_accents), lowercase);
    let tokenizer = match &vocabulary.format {
        Format::Lines { added } => word_piece(&vocabulary.contents, added, bert(true))?,
        Format::Json { lowercases } => {
            let mut tokenizer = tokenizers::Tokenizer::from_bytes(&vocabulary.contents)?;
            // The file's own limit and padding are leftovers of training, which Python overrides on every call.
            tokenizer.with_padding(None).with_truncation(None)?;
            let normalizer: Option<NormalizerWrapper> = match tokenizer.get_normalizer().cloned() {
                Some(NormalizerWrapper::BertNormalizer(own)) => Some(bert(own.clean_text).into()),
                own if lowercase && !lowercases => {
                    Some(Sequence::new([Lowercase.into()].into_iter().chain(own).collect()).into())
                }
                own => own,
            };
            tokenizer.with_normalizer(normalizer)?;
            tokenizer
        }
    };
    let frame = tokenizer.encode_fast("", true)?.get_ids().try_into();
    Ok((tokenizer, frame.map_err(|_| "it must put one special token before a text and one after it")?))
}

/// BERT's original tokenizer, from a `vocab.txt`.
fn word_piece(
    entries: &str,
    added: &BTreeMap<u32, String>,
    normalizer: BertNormalizer,
) -> tokenizers::Result<tokenizers::Tokenizer> {
    let model = WordPiece::builder().vocab(WordPiece::read_bytes(entries.as_bytes())?).build()?;
    let entry =
        |token: &str| model.token_to_id(token).map(|id| (token.to_owned(), id)).ok_or(format!("it has no {token}"));
    entry("[UNK]")?;
    let frame = BertProcessing::new(entry("[SEP]")?, entry("[CLS]")?);
    let specials: Vec<_> = ["[UNK]", "[SEP]", "[CLS]", "[PAD]", "[MASK]"]
        .into_iter()
        .filter(|token| entry(token).is_ok())
        .map(|token| AddedToken::from(token, true))
        .collect();

    let mut tokenizer = tokenizers::Tokenizer::new(model);
    tokenizer.with_normalizer(Some(normalizer))?;
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer)).with_post_processor(Some(frame));
    tokenizer.add_special_tokens(specials)?;
    let is_new = |token: &&String| tokenizer.token_to_id(token).is_none();
    let new: Vec<_> = added.values().filter(is_new).map(|token| AddedToken::from(token, false)).collect();
    tokenizer.add_tokens(new)?;
    match added.iter().find(|&(&id, token)| tokenizer.token_to_id(token) != Some(id)) {
        Some((id, _)) => Err(format!("the id {id} in added_tokens.json does not follow on from its entries").into()),
        None => Ok(tokenizer),
    }
}
