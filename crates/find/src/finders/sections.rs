//! Section headings.

use noteshift_core::{Candidate, FindingKind, Span, Texts};
use noteshift_text::{Document, Key};

use crate::index::{Entry, Index, Mention, Source, fewest_notes, one_line};

finder!(
    /// Proposes each heading that several notes have.
    Sections,
    "sections",
    propose
);

struct HeadingSource;

impl Source for HeadingSource {
    fn mentions(document: &Document<'_>) -> Vec<(Key, Span)> {
        document.headings().map(|heading| (heading.key, document.span(heading.tokens))).collect()
    }
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let index = Index::<HeadingSource>::of(texts);
    let define = |label: &str| format!("The note has the heading “{label}”, in any letter case.");
    let section = |entry: &Entry| {
        Mention::<HeadingSource>::candidate(entry, FindingKind::Section, index.spelling(texts, entry, one_line), define)
    };
    index.entries(fewest_notes(texts)).iter().map(section).collect()
}
