//! One note, read for all finders.

use std::sync::OnceLock;

use noteshift_core::Span;
use noteshift_text::{Document, Key};

use crate::finders::{formats, numbers, sections, templates, terms};

/// A sort of thing that notes mention.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Source {
    Terms,
    /// The uses of terms that a negation outside the term reaches.
    NegatedTerms,
    /// Of those, the terms that the note never affirms.
    DeniedTerms,
    Answers,
    Headings,
    Sentences,
    Habits,
    Symbols,
    Marks,
}

impl Source {
    pub(crate) const ALL: [Self; 9] = [
        Self::Terms,
        Self::NegatedTerms,
        Self::DeniedTerms,
        Self::Answers,
        Self::Headings,
        Self::Sentences,
        Self::Habits,
        Self::Symbols,
        Self::Marks,
    ];

    /// Whether it has keys without end, most of them in a note or two.
    pub(super) fn is_open(self) -> bool {
        !matches!(self, Self::Habits | Self::Symbols | Self::Marks)
    }

    /// Whether it holds some of the uses of [`Terms`](Self::Terms), and matters only for those that are common enough.
    pub(super) fn is_part_of_terms(self) -> bool {
        matches!(self, Self::NegatedTerms | Self::DeniedTerms)
    }
}

/// Each part is worked out when it is first needed.
#[derive(Clone)]
pub(crate) struct Read {
    pub(crate) document: Document<'static>,
    mentions: [OnceLock<Vec<(Key, Span)>>; Source::ALL.len()],
    numbers: OnceLock<Vec<numbers::Found>>,
}

impl Read {
    pub(super) fn new(text: &str) -> Self {
        Self { document: Document::new(text).into_owned(), mentions: Default::default(), numbers: OnceLock::new() }
    }

    /// Ordered by key.
    pub(crate) fn mentions(&self, source: Source) -> &[(Key, Span)] {
        self.mentions[source as usize].get_or_init(|| {
            let mut mentions = match source {
                Source::Terms => terms::all(&self.document),
                Source::NegatedTerms => terms::negated(&self.document),
                Source::DeniedTerms => terms::denied(self),
                Source::Answers => terms::answers(&self.document),
                Source::Headings => sections::headings(&self.document),
                Source::Sentences => templates::sentences(&self.document),
                Source::Habits => formats::habits(&self.document),
                Source::Symbols => formats::symbols(&self.document),
                Source::Marks => formats::marks(&self.document),
            };
            mentions.sort_unstable();
            mentions
        })
    }

    /// Each key once, in order.
    pub(crate) fn keys(&self, source: Source) -> impl Iterator<Item = Key> {
        self.mentions(source).chunk_by(|x, y| x.0 == y.0).map(|uses| uses[0].0)
    }

    pub(crate) fn spans(&self, source: Source, key: Key) -> impl Iterator<Item = Span> {
        let mentions = self.mentions(source);
        let first = mentions.partition_point(|mention| mention.0 < key);
        mentions[first..].iter().take_while(move |mention| mention.0 == key).map(|mention| mention.1)
    }

    /// Ordered by key.
    pub(crate) fn numbers(&self) -> &[numbers::Found] {
        self.numbers.get_or_init(|| numbers::found(&self.document))
    }
}
