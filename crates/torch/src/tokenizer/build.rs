//! From a model's files to its tokenizer.

use std::collections::BTreeMap;

use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::{BertNormalizer, Lowercase, NormalizerWrapper, Sequence};
use tokenizers::pre_tokenizers::PreTokenizerWrapper;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::processors::bert::BertProcessing;
use tokenizers::{AddedToken, Result, Tokenizer};

use crate::vocabulary::{Format, Vocabulary};

pub(super) fn build(vocabulary: &Vocabulary) -> Result<Tokenizer> {
    let &Vocabulary { lowercase, strip_accents, split_chinese, .. } = vocabulary;
    let bert = |clean_text| BertNormalizer::new(clean_text, split_chinese, Some(strip_accents), lowercase);
    let (mut tokenizer, lowercases) = match &vocabulary.format {
        Format::Lines { added } => return word_piece(&vocabulary.contents, added, bert(true)),
        Format::Merges { merges, added } => (byte_pairs(&vocabulary.contents, merges, added)?, false),
        Format::Json { lowercases } => (Tokenizer::from_bytes(&vocabulary.contents)?, *lowercases),
    };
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
    if let (Some(&PreTokenizerWrapper::ByteLevel(own)), Some(adds)) =
        (tokenizer.get_pre_tokenizer(), vocabulary.add_prefix_space)
    {
        tokenizer.with_pre_tokenizer(Some(own.add_prefix_space(adds)));
    }
    Ok(tokenizer)
}

/// BERT's original tokenizer, from a `vocab.txt`.
fn word_piece(entries: &str, added: &BTreeMap<u32, String>, normalizer: BertNormalizer) -> Result<Tokenizer> {
    let mut tokenizer = Tokenizer::new(WordPiece::builder().vocab(WordPiece::read_bytes(entries.as_bytes())?).build()?);
    tokenizer.with_normalizer(Some(normalizer))?.with_pre_tokenizer(Some(BertPreTokenizer));
    complete(
        tokenizer,
        ["[UNK]", "[SEP]", "[CLS]", "[PAD]", "[MASK]"].map(|token| AddedToken::from(token, true)),
        added,
    )
}

/// RoBERTa's, from a `vocab.json` and a `merges.txt`.
fn byte_pairs(entries: &str, merges: &str, added: &BTreeMap<u32, String>) -> Result<Tokenizer> {
    let pair = |line: &str| line.split_once(' ').map(|(first, second)| (first.to_owned(), second.to_owned()));
    let merges: Option<_> = merges.lines().filter(|line| !line.starts_with("#version")).map(pair).collect();
    let merges = merges.ok_or("a line of its merges.txt is not a pair")?;
    let model = BPE::builder().vocab_and_merges(serde_json::from_str::<Vocab>(entries)?, merges).build()?;
    let (mut tokenizer, bytes) = (Tokenizer::new(model), ByteLevel::default().add_prefix_space(false));
    tokenizer.with_pre_tokenizer(Some(bytes)).with_decoder(Some(bytes));
    let special = |token| AddedToken::from(token, true).lstrip(token == "<mask>");
    complete(tokenizer, ["<unk>", "</s>", "<s>", "<pad>", "<mask>"].map(special), added)
}

/// Adds the special tokens, of which the unknown, the closing and the opening one come first, and `added_tokens.json`.
fn complete(mut tokenizer: Tokenizer, specials: [AddedToken; 5], added: &BTreeMap<u32, String>) -> Result<Tokenizer> {
    let entry = |AddedToken { content, .. }: &AddedToken| {
        tokenizer.token_to_id(content).map(|id| (content.clone(), id)).ok_or(format!("it has no {content}"))
    };
    entry(&specials[0])?;
    let frame = BertProcessing::new(entry(&specials[1])?, entry(&specials[2])?);
    let specials: Vec<_> = specials.into_iter().filter(|token| entry(token).is_ok()).collect();
    tokenizer.with_post_processor(Some(frame)).add_special_tokens(specials)?;
    let is_new = |token: &&String| tokenizer.token_to_id(token).is_none();
    let new: Vec<_> = added.values().filter(is_new).map(|token| AddedToken::from(token, false)).collect();
    tokenizer.add_tokens(new)?;
    match added.iter().find(|&(&id, token)| tokenizer.token_to_id(token) != Some(id)) {
        Some((id, _)) => Err(format!("the id {id} in added_tokens.json does not follow on from its entries").into()),
        None => Ok(tokenizer),
    }
}
