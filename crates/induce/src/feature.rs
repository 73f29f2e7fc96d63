//! What is known about a note from its record.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use noteshift_core::{Corpus, Note, cell_value, is_missing};

use crate::Error;

const YES: [&str; 4] = ["true", "t", "yes", "y"];
const NO: [&str; 4] = ["false", "f", "no", "n"];

type Function = dyn Fn(&Note) -> Option<f64> + Send + Sync;

/// A value for each note, from one of its attributes or from a function. It is binary if every value is 0 or 1.
///
/// As text it is `COLUMN`, `COLUMN=VALUE` or `COLUMN~VALUE`. Values match in any letter case, spaces round them aside.
#[derive(Clone)]
pub struct Feature {
    name: String,
    description: String,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Column(String),
    Equals(String, String),
    ListHolds(String, String),
    Function(Arc<Function>),
}

impl Feature {
    /// An attribute of numbers, or of true and false, or yes and no. A [placeholder](is_missing) is missing.
    pub fn column(column: &str) -> Self {
        Self { name: column.into(), description: format!("\"{column}\""), source: Source::Column(column.into()) }
    }

    /// Whether an attribute equals `value`. A [placeholder](is_missing) is missing, unless it is `value`.
    pub fn equals(column: &str, value: &str) -> Self {
        let source = Source::Equals(column.into(), folded(value));
        Self { name: format!("{column}={value}"), description: format!("\"{value}\" as their \"{column}\""), source }
    }

    /// Whether an attribute's `;`-separated list holds `value`. An empty cell is an empty list.
    pub fn list_holds(column: &str, value: &str) -> Self {
        let source = Source::ListHolds(column.into(), folded(value));
        Self { name: format!("{column}~{value}"), description: format!("\"{value}\" among their \"{column}\""), source }
    }

    /// A caller's own feature. `None`, NaN and infinity are missing.
    pub fn from_fn(name: &str, value: impl Fn(&Note) -> Option<f64> + Send + Sync + 'static) -> Self {
        Self { name: name.into(), description: format!("\"{name}\""), source: Source::Function(Arc::new(value)) }
    }

    /// Names the feature for a language model, where a column's name would mean little: "death in hospital".
    #[must_use]
    pub fn with_description(mut self, description: impl Into<String>) -> Self {
        self.description = description.into();
        self
    }

    /// The name that results record.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The attribute that notes must carry, unless the feature is a function.
    pub fn attribute(&self) -> Option<&str> {
        match &self.source {
            Source::Column(column) | Source::Equals(column, _) | Source::ListHolds(column, _) => Some(column),
            Source::Function(_) => None,
        }
    }

    /// Whether every value in `corpus` is 0 or 1.
    pub fn is_binary(&self, corpus: &Corpus) -> Result<bool, Error> {
        Ok(are_binary(self.values(corpus)?.into_iter().flatten()))
    }

    pub(crate) fn description(&self) -> &str {
        &self.description
    }

    /// The value of each note, or `None` where it is missing.
    pub(crate) fn values(&self, corpus: &Corpus) -> Result<Vec<Option<f64>>, Error> {
        let value = |(row, note): (usize, &Note)| {
            let cell = self.attribute().and_then(|column| note.attribute(column)).map(folded).unwrap_or_default();
            Ok(match &self.source {
                Source::Function(function) => function(note).filter(|value| value.is_finite()),
                Source::ListHolds(_, wanted) => Some(f64::from(cell.split(';').any(|item| item.trim() == wanted))),
                Source::Equals(_, wanted) if same(&cell, wanted) => Some(1.0),
                _ if is_missing(&cell) => None,
                Source::Equals(..) => Some(0.0),
                Source::Column(_) => {
                    Some(number(&cell).ok_or_else(|| Error::Value { feature: self.name.clone(), row: row + 1 })?)
                }
            })
        };
        corpus.notes().iter().enumerate().map(value).collect()
    }
}

pub(crate) fn are_binary(mut values: impl Iterator<Item = f64>) -> bool {
    values.all(|value| value == 0.0 || value == 1.0)
}

fn folded(cell: &str) -> String {
    cell.trim().to_lowercase()
}

fn same(cell: &str, wanted: &str) -> bool {
    cell == wanted || cell_value(cell).is_some_and(|value| Some(value) == cell_value(wanted))
}

fn number(cell: &str) -> Option<f64> {
    match cell {
        _ if YES.contains(&cell) => Some(1.0),
        _ if NO.contains(&cell) => Some(0.0),
        _ => cell.parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

impl FromStr for Feature {
    type Err = noteshift_core::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, rest) = text.split_at(text.find(['=', '~']).unwrap_or(text.len()));
        match (column.trim(), rest.split_at_checked(1).map(|(sign, value)| (sign, value.trim()))) {
            ("", _) | (_, Some((_, ""))) => Err(Self::Err::setting(
                "feature",
                format!("must be COLUMN, COLUMN=VALUE or COLUMN~VALUE, not `{text}`"),
            )),
            (column, None) => Ok(Self::column(column)),
            (column, Some(("=", value))) => Ok(Self::equals(column, value)),
            (column, Some((_, value))) => Ok(Self::list_holds(column, value)),
        }
    }
}

impl fmt::Debug for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Feature").field(&self.name).finish()
    }
}
