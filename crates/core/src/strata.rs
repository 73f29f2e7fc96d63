//! Which notes are alike.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use crate::{AdjustedColumn, Note};

/// A rule that puts any note in a stratum. A [`Pool`](crate::Pool) that has one compares a note only with its like.
///
/// ```
/// use noteshift_core::{Note, Strata};
///
/// let by_ward = Strata::new(|note| note.attribute("ward").map(str::to_lowercase));
/// let notes = ["ICU", "maternity", "icu"].map(|ward| Note::new("1", "Well.").with_attribute("ward", ward));
/// assert_eq!(by_ward.number(&notes), [0, 1, 0]);
/// ```
#[derive(Clone)]
pub struct Strata {
    rule: Arc<dyn Fn(&Note) -> u64 + Send + Sync>,
    columns: Vec<AdjustedColumn>,
}

impl Strata {
    /// Notes are alike when `key` gives them equal values.
    pub fn new<K: Hash>(key: impl Fn(&Note) -> K + Send + Sync + 'static) -> Self {
        let rule = move |note: &Note| BuildHasherDefault::<DefaultHasher>::new().hash_one(key(note));
        Self { rule: Arc::new(rule), columns: Vec::new() }
    }

    /// Records the columns that the rule reads, for results to tell.
    #[must_use]
    pub fn with_columns(self, columns: Vec<AdjustedColumn>) -> Self {
        Self { columns, ..self }
    }

    /// The columns that the rule reads, if they were recorded.
    pub fn columns(&self) -> &[AdjustedColumn] {
        &self.columns
    }

    /// A note's stratum. The number means nothing by itself, and is not for storing.
    pub fn of(&self, note: &Note) -> u64 {
        (self.rule)(note)
    }

    /// Numbers each note's stratum from 0, in order of first appearance.
    pub fn number<'a>(&self, notes: impl IntoIterator<Item = &'a Note>) -> Vec<usize> {
        let mut numbers = HashMap::new();
        let number = |note| {
            let next = numbers.len();
            *numbers.entry(self.of(note)).or_insert(next)
        };
        notes.into_iter().map(number).collect()
    }
}

impl fmt::Debug for Strata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Strata").field(&self.columns).finish()
    }
}
