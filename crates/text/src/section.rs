//! Headings and the sections under them, found by their shape and not from a list.

use std::ops::Range;

use noteshift_core::Span;

use crate::{Class, Document, Gap, Key};

const MOST_WORDS: usize = 6;

/// A heading, such as `Chief Complaint:` or a line in capitals.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// Equal for the same words in any letter case.
    pub key: Key,
    /// Its tokens.
    pub tokens: Range<usize>,
}

/// A part of a note. A note's sections cover all of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// The heading, which text before the first one lacks.
    pub heading: Option<Span>,
    /// All that follows, up to the next heading.
    pub body: Span,
}

impl Document<'_> {
    /// The headings: a few words before a colon that open a line or sentence, or that are in capitals; or a few words
    /// in capitals alone on a line.
    pub fn headings(&self) -> impl Iterator<Item = Heading> + '_ {
        self.sentences().filter_map(|sentence| {
            let tokens = self.heading_in(sentence)?;
            let key = self.tokens()[tokens.clone()].iter().fold(Key::of("heading"), |key, token| key.then(token.key()));
            Some(Heading { key, tokens })
        })
    }

    /// The sections, in order.
    pub fn sections(&self) -> Vec<Section> {
        let mut sections = Vec::new();
        let mut open = (None, 0);
        for heading in self.headings().map(|heading| self.span(heading.tokens)) {
            if heading.start() > 0 {
                sections.push(Section { heading: open.0, body: Span::new(open.1, heading.start()) });
            }
            open = (Some(heading), heading.end() + usize::from(self.text()[heading.end()..].starts_with(':')));
        }
        sections.push(Section { heading: open.0, body: Span::new(open.1, self.text().len()) });
        sections
    }

    fn heading_in(&self, sentence: Range<usize>) -> Option<Range<usize>> {
        let span = self.span(sentence.clone());
        let (before, after) = (&self.text()[..span.start()], &self.text()[span.end()..]);
        let in_capitals = |tokens: Range<usize>| !self.slice(tokens).contains(char::is_lowercase);
        let is_title = |tokens: &Range<usize>| {
            let classes = || self.tokens()[tokens.clone()].iter().map(|token| token.class());
            tokens.len() <= MOST_WORDS
                && classes().any(|class| class == Class::Word)
                && classes().all(|class| !matches!(class, Class::Number | Class::Figures | Class::Date | Class::Code))
        };
        let rest_of_line = after.trim_start_matches([' ', '\t', '*', ')']);
        let start_of_line = before.trim_end_matches([' ', '\t', '*', '#', '=', '-', '•']);
        let opens_line = start_of_line.is_empty() || start_of_line.ends_with(['\n', '\r']);

        if !rest_of_line.starts_with(':') {
            let alone = opens_line && (rest_of_line.is_empty() || rest_of_line.starts_with(['\n', '\r']));
            let marked = in_capitals(sentence.clone()) || before.ends_with("## ");
            return (alone && marked && span.end() - span.start() > 2).then_some(sentence).filter(is_title);
        }
        // Exports often put a comma, or nothing, where the line break before a heading was.
        let last_pause = sentence.clone().rfind(|&index| self.tokens()[index].gap() != Gap::Space)?;
        let capitals = (last_pause..sentence.end).rev().take_while(|&index| in_capitals(index..index + 1)).last();
        let opens_well = opens_line || self.slice(sentence.clone()).starts_with(char::is_uppercase);
        match capitals {
            Some(start) if start == last_pause || sentence.len() > MOST_WORDS => Some(start..sentence.end),
            _ => opens_well.then_some(sentence),
        }
        .filter(is_title)
    }
}
