//! Numbers, known by the words around them.

mod sites;
mod units;

use noteshift_core::{Candidate, Span, Texts};
use noteshift_text::{Document, Key};
use serde::{Deserialize, Serialize};

use self::sites::{Part, Site, sites};
use self::units::Unit;
use crate::index::{Index, Read, commonest};
use crate::rule::{Measure, Measurement, Words, key_of, median};

finder!(
    /// Proposes the size of the number in each context that several notes have, such as "# mg", "pain #/10" or
    /// "weight # kg". Ages are left to [`Times`](crate::Times).
    Numbers,
    "numbers",
    propose
);

/// What a number measures.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Context {
    words: Words,
    /// Whether the words come before the number.
    named: bool,
    part: Part,
    /// The unit that values are converted to.
    unit: Option<String>,
}

impl Context {
    pub(crate) fn has_unit(&self) -> bool {
        self.unit.is_some()
    }

    fn unit(&self) -> Option<Unit> {
        self.unit.as_deref().and_then(Unit::named)
    }

    pub(crate) fn key(&self) -> Key {
        key(self.words.key(), self.named, self.part, self.unit())
    }

    /// Takes a number from the base unit of its kind to this context's.
    pub(crate) fn converter(&self) -> impl Fn(f64) -> f64 + use<> {
        let unit = self.unit();
        move |value| unit.map_or(value, |unit| unit.of_base(value))
    }
}

fn key(words: Key, is_named: bool, part: Part, unit: Option<Unit>) -> Key {
    let key = words.then(Key::of(if is_named { "before" } else { "after" })).then(Key::of(&blanked(part)));
    unit.map_or(key, |unit| key.then(unit.kind))
}

fn blanked(part: Part) -> String {
    match part {
        Part::Whole => "#".to_owned(),
        Part::First => "#/…".to_owned(),
        Part::Second => "…/#".to_owned(),
        Part::OutOf(top) => format!("#/{top}"),
    }
}

/// A number in one context, in the base unit of its kind.
#[derive(Clone)]
pub(crate) struct Found {
    key: Key,
    value: f64,
    span: Span,
}

impl Found {
    fn at(document: &Document<'_>, site: &Site) -> Self {
        let unit = site.unit.as_deref().and_then(Unit::named);
        Self {
            key: key(key_of(&document.tokens()[site.words.clone()]), site.is_named(), site.part, unit),
            value: unit.map_or(site.value, |unit| unit.to_base(site.value)),
            span: document.span(site.tokens()),
        }
    }
}

/// A note's numbers, ordered by key.
pub(crate) fn found(document: &Document<'_>) -> Vec<Found> {
    let mut found: Vec<Found> = sites(document).iter().map(|site| Found::at(document, site)).collect();
    found.sort_by_key(|found| found.key);
    found
}

fn middle(found: &[Found]) -> Measurement {
    median(found.iter().map(|found| (found.value, found.span)).collect())
}

/// A note's middle number in a context, in the base unit.
pub(crate) fn measure(note: &Read, key: Key) -> Measurement {
    let found = note.numbers();
    middle(&found[found.partition_point(|found| found.key < key)..found.partition_point(|found| found.key <= key)])
}

/// The same for each context that it has.
pub(crate) fn all_in(note: &Read) -> impl Iterator<Item = (Key, f64)> {
    note.numbers().chunk_by(|x, y| x.key == y.key).filter_map(|found| Some((found[0].key, middle(found)?.0)))
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let candidate = |&key: &Key, notes: &[&Read]| {
        let site_in = |note: &&Read| {
            measure(note, key)?;
            sites(&note.document).into_iter().find(|site| Found::at(&note.document, site).key == key)
        };
        let examples = Vec::from_iter(notes.iter().filter_map(|note| Some((&note.document, site_in(note)?))));
        let is_year =
            |site: &Site| site.unit.is_none() && site.value.fract() == 0.0 && (1900.0..2100.0).contains(&site.value);
        let (document, site) = examples
            .first()
            .filter(|_| 2 * examples.iter().filter(|(_, site)| is_year(site)).count() < examples.len())?;

        let unit = commonest(examples.iter().filter_map(|(_, site)| site.unit.clone()));
        let (words, number) = (document.slice(site.words.clone()).to_lowercase(), blanked(site.part));
        let shown_unit = unit.as_ref().map(|unit| format!(" {}", unit.replace("°c", "°C").replace("°f", "°F")));
        let label = match site.is_named() {
            true => format!("{words} {number}{}", shown_unit.unwrap_or_default()),
            false => format!("{number} {}", crate::index::one_line(&words)),
        };
        let words = Words::of(document.text(), &document.tokens()[site.words.clone()]);
        let context = Context { words, named: site.is_named(), part: site.part, unit };
        Measure::Number(context).candidate(texts, |_| label)
    };
    let index = Index::of(texts);
    let postings = index.postings(texts);
    let rows = |&key: &Key| postings.numbers(key).map(|measured| measured.rows.read()).unwrap_or_default();
    index.with_examples(texts, &postings.measures(), rows, candidate).into_iter().flatten().collect()
}
