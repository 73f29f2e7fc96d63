//! Most of a note's words have been seen before, and looking one up is many times quicker than tokenising it.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use tokenizers::normalizers::NormalizerWrapper;
use tokenizers::pre_tokenizers::PreTokenizerWrapper;
use tokenizers::{Result, Tokenizer};

/// These bound the memory to about 10 MB. The common words come early.
const MOST_WORDS: usize = 1 << 16;
const LONGEST_WORD_BYTES: usize = 24;

/// The ids of what lies between two spaces.
#[derive(Default)]
pub(super) struct KnownWords(RwLock<HashMap<Box<str>, Vec<u32>>>);

impl KnownWords {
    /// Only for BERT's kind of tokenizer, which drops spaces and looks across none.
    pub(super) fn of(tokenizer: &Tokenizer) -> Option<Self> {
        let is_fit = matches!(tokenizer.get_normalizer(), Some(NormalizerWrapper::BertNormalizer(_)))
            && matches!(tokenizer.get_pre_tokenizer(), Some(PreTokenizerWrapper::BertPreTokenizer(_)))
            && !tokenizer.get_added_tokens_decoder().values().any(|token| token.content.contains(char::is_whitespace));
        is_fit.then(Self::default)
    }

    /// The ids of a text, whose new words go to `tokenise`.
    pub(super) fn ids(&self, text: &str, tokenise: impl Fn(&str) -> Result<Vec<u32>>) -> Result<Vec<u32>> {
        let (mut ids, mut new) = (Vec::new(), Vec::new());
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let words: Vec<_> = text.split(' ').map(|word| (word, known.get(word).cloned())).collect();
        let has_room = known.len() < MOST_WORDS;
        drop(known);
        for (word, found) in words {
            let is_new = found.is_none();
            let found = found.map_or_else(|| tokenise(word), Ok)?;
            ids.extend(&found);
            if is_new && has_room && word.len() <= LONGEST_WORD_BYTES {
                new.push((word.into(), found));
            }
        }
        if !new.is_empty() {
            self.0.write().unwrap_or_else(PoisonError::into_inner).extend(new);
        }
        Ok(ids)
    }
}

#[cfg(test)]
mod tests {
    use tokenizers::AddedToken;

    use super::*;

    fn bert() -> Tokenizer {
        Tokenizer::from_bytes(include_bytes!("../../tests/fixtures/sentence/tokenizer.json")).unwrap()
    }

    #[test]
    fn words_get_the_ids_of_the_whole_text_both_new_and_known() {
        let tokenizer = bert();
        let whole = |text: &str| Ok(tokenizer.encode_fast(text, false)?.get_ids().to_vec());
        let known = KnownWords::of(&tokenizer).unwrap();
        let text =
            format!("  The Fe\u{301}ver, the \u{301}fever\n\t[SEP] [ SEP ] a[SEP]b 发 烧 😷 \0 {} ", "a".repeat(200));
        for _ in 0..2 {
            assert_eq!(known.ids(&text, whole).unwrap(), whole(&text).unwrap());
        }
        assert_eq!(known.ids("the The", |_| Err("not remembered".into())).unwrap(), whole("the The").unwrap());
    }

    #[test]
    fn a_token_with_a_space_in_it_rules_this_out() {
        let mut tokenizer = bert();
        tokenizer.add_tokens([AddedToken::from("chest pain", false)]).unwrap();
        assert!(KnownWords::of(&tokenizer).is_none());
    }
}
