//! A text with its tokens.

use std::borrow::Cow;
use std::ops::Range;

use noteshift_core::Span;

use crate::token::Revision;
use crate::{Class, Gap, Key, Token, codes, field, negation, token};

/// A text read once into tokens, from which its sentences, terms and sections follow. All offsets point into the text
/// as it came.
#[derive(Clone)]
pub struct Document<'a> {
    text: Cow<'a, str>,
    tokens: Vec<Token>,
}

/// One use of a word or a two-word phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// Equal for all uses of the term. A negated term has a key of its own.
    pub key: Key,
    /// The tokens of its words.
    pub tokens: Range<usize>,
    /// The tokens of the negation that reaches it, if any.
    pub negation: Option<Range<usize>>,
}

impl Term {
    /// Its tokens, with those of its negation and all between.
    pub fn extent(&self) -> Range<usize> {
        let negation = self.negation.as_ref().unwrap_or(&self.tokens);
        negation.start.min(self.tokens.start)..negation.end.max(self.tokens.end)
    }
}

impl<'a> Document<'a> {
    /// Reads a text.
    pub fn new(text: &'a str) -> Self {
        let mut tokens = token::tokenize(text, Revision::Second);
        codes::mark(text, &mut tokens);
        field::separate(text, &mut tokens);
        negation::mark(&mut tokens);
        field::negate(text, &mut tokens);
        Self { text: text.into(), tokens }
    }

    /// Reads a text as [`Revision::First`] does.
    pub(crate) fn of_first_revision(text: &'a str) -> Self {
        let mut tokens = token::tokenize(text, Revision::First);
        negation::mark(&mut tokens);
        Self { text: text.into(), tokens }
    }

    /// The same document with its own copy of the text.
    pub fn into_owned(mut self) -> Document<'static> {
        self.tokens.shrink_to_fit();
        Document { text: self.text.into_owned().into(), tokens: self.tokens }
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The words, numbers and redaction marks.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The span of a run of tokens.
    ///
    /// # Panics
    /// If the run is empty or out of range.
    pub fn span(&self, tokens: Range<usize>) -> Span {
        self.tokens[tokens.start].span().join(self.tokens[tokens.end - 1].span())
    }

    /// The text of a run of tokens.
    ///
    /// # Panics
    /// If the run is empty or out of range.
    pub fn slice(&self, tokens: Range<usize>) -> &str {
        let span = self.span(tokens);
        &self.text[span.start()..span.end()]
    }

    /// The tokens of each sentence, heading or list item.
    pub fn sentences(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        self.tokens.chunk_by(|_, next| next.gap() != Gap::Stop).scan(0, |start, sentence| {
            *start += sentence.len();
            Some(*start - sentence.len()..*start)
        })
    }

    /// The tokens of the negation that reaches a token, if any.
    pub fn negation(&self, token: usize) -> Option<Range<usize>> {
        let offset = self.tokens.get(token)?.negation_offset;
        let start = token.checked_add_signed(offset.into())?;
        (offset != 0).then(|| start..start + negation::trigger_length(&self.tokens[start..]).unwrap_or(1))
    }

    /// Each pronoun and word of meaning, and each phrase of two words of meaning, as in "chest pain" or "shortness of breath".
    pub fn terms(&self) -> impl Iterator<Item = Term> + '_ {
        const NO: Key = Key::of("no");
        const OF: Key = Key::of("of");
        let is_word = |index: usize| {
            self.tokens[index].class() == Class::Word && negation::trigger_length(&self.tokens[index..]).is_none()
        };
        let is_term = move |&index: &usize| is_word(index) || self.tokens[index].class() == Class::Pronoun;
        (0..self.tokens.len()).filter(is_term).flat_map(move |last| {
            let term = |first: usize, key: Key| {
                let negation = self.negation(first);
                Term { key: if negation.is_some() { NO.then(key) } else { key }, tokens: first..last + 1, negation }
            };
            let joined = |index: usize| (self.tokens[index].gap() == Gap::Space).then(|| index - 1);
            let first = joined(last)
                .and_then(|before| if self.tokens[before].key() == OF { joined(before) } else { Some(before) });
            let key = self.tokens[last].key();
            let phrase = first
                .filter(|&first| is_word(first) && is_word(last) && self.negation(first) == self.negation(last))
                .map(|first| term(first, self.tokens[first].key().then(key)));
            [Some(term(last, key)), phrase].into_iter().flatten()
        })
    }
}

impl std::fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Document({} tokens)", self.tokens.len())
    }
}
