//! The cells that make a note.

use noteshift_core::{Note, cell_value, is_missing};

use super::columns::Layout;
use crate::Place;

pub(super) struct Row {
    pub(super) place: Place,
    pub(super) id: String,
    pub(super) text: String,
    pub(super) group: Option<String>,
    /// In the order in which they were asked for.
    pub(super) attributes: Vec<Option<String>>,
}

impl Row {
    /// `number` counts the rows of all the files that are read together.
    pub(super) fn new<'c>(layout: &Layout, place: Place, number: u64, cell: impl Fn(usize) -> &'c str) -> Self {
        let id = match layout.id.map(&cell) {
            // A bare number could be another row's id.
            Some(id) if is_missing(id) => format!("row {number}"),
            Some(id) => id.to_owned(),
            None => number.to_string(),
        };
        let filled = |&column: &usize| Some(cell(column)).filter(|value| !value.trim().is_empty()).map(str::to_owned);
        Self {
            place,
            id,
            text: cell(layout.text).to_owned(),
            group: layout.group.map(&cell).and_then(cell_value).map(str::to_owned),
            attributes: layout.attributes.iter().map(filled).collect(),
        }
    }

    pub(super) fn into_note(self, attribute_names: &[String]) -> Note {
        let note = self.group.into_iter().fold(Note::new(self.id, self.text), Note::with_group);
        let attributes = attribute_names.iter().zip(self.attributes).filter_map(|(name, value)| Some((name, value?)));
        attributes.fold(note, |note, (name, value)| note.with_attribute(name, value))
    }
}
