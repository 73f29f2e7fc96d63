//! A form's fields and their short answers, as in "Smoker: No".

use std::ops::Range;

use crate::{Class, Document, Gap, Token};

const LONGEST_NAME: usize = 4;
const LONGEST_ANSWER: usize = 2;
const YES: [&str; 6] = ["yes", "y", "true", "present", "positive", "pos"];
const NO: [&str; 11] = ["no", "n", "false", "absent", "negative", "neg", "none", "nil", "never", "denies", "denied"];

/// A name, a colon or the like, and an answer of a word or two.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// The tokens of its name.
    pub name: Range<usize>,
    /// The tokens of its answer, which follow the name.
    pub answer: Range<usize>,
}

impl Document<'_> {
    /// The fields, in order.
    pub fn fields(&self) -> impl Iterator<Item = Field> + '_ {
        (1..self.tokens().len()).filter_map(|answer| Form { text: self.text(), tokens: self.tokens() }.field(answer))
    }
}

/// Puts a stop between fields whose line breaks were lost, so that nothing reaches from one into the next.
pub(crate) fn separate(text: &str, tokens: &mut [Token]) {
    for answer in 1..tokens.len() {
        if let Some(name) = (Form { text, tokens }).run_on_name(answer) {
            tokens[name].gap = Gap::Stop;
        }
    }
}

/// Negates the name of each field that is answered with a no.
pub(crate) fn negate(text: &str, tokens: &mut [Token]) {
    for answer in 1..tokens.len() {
        let form = Form { text, tokens };
        if let Some(field) = form.field(answer).filter(|field| field.answer.len() == 1 && form.is_among(answer, &NO)) {
            field.name.for_each(|word| tokens[word].negation_offset = (answer - word) as i8);
        }
    }
}

struct Form<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

impl Form<'_> {
    /// What stands between a token and the one before it.
    fn before(&self, index: usize) -> &str {
        let start = self.tokens.get(index).map_or(self.text.len(), |token| token.span().start());
        &self.text[self.tokens[index - 1].span().end()..start]
    }

    fn is_among(&self, index: usize, words: &[&str]) -> bool {
        words.iter().any(|word| self.tokens[index].text(self.text).eq_ignore_ascii_case(word))
    }

    fn is_yes_or_no(&self, index: usize) -> bool {
        self.is_among(index, &YES) || self.is_among(index, &NO)
    }

    /// Whether what stands before a token is the mark between a name and its answer.
    fn is_prompted(&self, index: usize) -> bool {
        let between = self.before(index);
        match between.trim_matches([' ', '\t', '\u{a0}']) {
            ":" | "：" | "=" => true,
            "?" | "-" | "–" | ":\n" | ":\r\n" | "?\n" | "?\r\n" => {
                between.len() > 1 && index < self.tokens.len() && self.is_yes_or_no(index)
            }
            _ => false,
        }
    }

    fn is_word(&self, index: usize) -> bool {
        matches!(self.tokens[index].class(), Class::Word | Class::Function | Class::Negator | Class::Pronoun)
    }

    /// The words that run up to `end`, if they are few enough to be a name. A question is named by its last few.
    fn name_before(&self, end: usize) -> Option<Range<usize>> {
        let opens = |&index: &usize| self.tokens[index].gap() != Gap::Space || !self.is_word(index - 1);
        let first = end.saturating_sub(LONGEST_NAME);
        let start = (first..end).rev().find(opens).or(self.before(end).contains('?').then_some(first))?;
        self.is_word(end - 1).then_some(start..end)
    }

    fn field(&self, answer: usize) -> Option<Field> {
        if self.tokens[answer].is_spaced || !self.is_prompted(answer) {
            return None;
        }
        let more = self.tokens[answer + 1..].iter().take(LONGEST_ANSWER).take_while(|next| next.gap() == Gap::Space);
        let end = answer + 1 + more.count();
        let is_answer = end - answer <= LONGEST_ANSWER
            && (answer..end).all(|index| self.is_word(index))
            && !self.before(end).trim_start().starts_with(':');
        Some(Field { name: self.name_before(answer).filter(|_| is_answer)?, answer: answer..end })
    }

    /// Where the name before `answer` starts, if it runs on from the field before: after a wide space, or after a yes or no.
    fn run_on_name(&self, answer: usize) -> Option<usize> {
        if self.tokens[answer].is_spaced || !self.is_prompted(answer) {
            return None;
        }
        let is_capital = |index: usize| self.tokens[index].text(self.text).starts_with(char::is_uppercase);
        let follows_answer = |index: usize| index > 1 && self.is_prompted(index - 1) && self.is_yes_or_no(index - 1);
        let words = (answer.saturating_sub(LONGEST_NAME).max(1)..answer).rev();
        words.take_while(|&index| self.tokens[index].gap() == Gap::Space).find(|&index| {
            let is_one_name = (index + 1 == answer || is_capital(index)) && !(index + 1..answer).any(is_capital);
            self.before(index).contains("  ")
                || self.before(index).contains('\t')
                || (follows_answer(index) && is_one_name)
        })
    }
}
