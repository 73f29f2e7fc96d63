//! Numbers, known by the words around them.

mod sites;
mod units;

use std::sync::Arc;

use noteshift_core::{Candidate, Span, Texts};
use noteshift_text::{Document, Key};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::sites::{Part, Site, sites};
use self::units::Unit;
use crate::index::{Documents, Entry, commonest, fewest_notes};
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
struct Found {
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

/// Each note's numbers, ordered by key.
fn found(texts: &Texts<'_>) -> Arc<Vec<Vec<Found>>> {
    let read = |document: &Document<'_>| {
        let mut found: Vec<Found> = sites(document).iter().map(|site| Found::at(document, site)).collect();
        found.sort_by_key(|found| found.key);
        found
    };
    texts.shared(|| Documents::of(texts).0.par_iter().map(read).collect())
}

fn with_key(found: &[Found], key: Key) -> &[Found] {
    &found[found.partition_point(|found| found.key < key)..found.partition_point(|found| found.key <= key)]
}

pub(crate) fn measure(texts: &Texts<'_>, row: usize, context: &Context) -> Measurement {
    let (found, unit) = (found(texts), context.unit.as_deref().and_then(Unit::named));
    let numbers = with_key(&found[row], key(context.words.key(), context.named, context.part, unit)).iter();
    median(numbers.map(|found| (unit.map_or(found.value, |unit| unit.of_base(found.value)), found.span)).collect())
}

fn propose(texts: &Texts<'_>) -> Vec<Candidate> {
    let (documents, found) = (Documents::of(texts), found(texts));
    let candidate = |entry: &Entry| {
        let site_in = |row: usize| {
            let document = &documents.0[row];
            Some((document, sites(document).into_iter().find(|site| Found::at(document, site).key == entry.key)?))
        };
        let examples: Vec<(&Document<'_>, Site)> = entry.some_rows().filter_map(site_in).collect();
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
        Measure::Number(context).candidate(texts, entry.column.iter().map(|(row, _)| row), |_| label)
    };
    let keys = found.iter().map(|found| found.iter().map(|found| found.key));
    Entry::all(keys, 2 * fewest_notes(texts)).par_iter().filter_map(candidate).collect()
}
