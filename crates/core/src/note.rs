//! Notes, sets of notes, and the two sides of a comparison.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::{GroupedBy, Markup, Quote, Scratch, Text};

/// One of the two sets being compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The first set.
    A,
    /// The second set.
    B,
}

impl Side {
    /// The opposite side.
    pub fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::A => "A",
            Self::B => "B",
        })
    }
}

/// One note. Offsets point into its text, which is as it came, unless a reader took [markup](Self::markup) off it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    id: String,
    body: Text,
    markup: Option<Markup>,
    group: Option<String>,
    attributes: BTreeMap<String, Quote>,
}

impl Note {
    /// A note with no group and no attributes.
    pub fn new(id: impl Into<String>, text: impl Into<Quote>) -> Self {
        Self { id: id.into(), body: Text::new(text.into()), markup: None, group: None, attributes: BTreeMap::new() }
    }

    /// Puts the note in a group, such as its patient. Notes of one group are not treated as independent.
    pub fn with_group(mut self, group: impl Into<String>) -> Self {
        self.group = Some(group.into());
        self
    }

    /// Adds a named value from the note's record, such as a date.
    pub fn with_attribute(mut self, name: impl Into<String>, value: impl Into<Quote>) -> Self {
        self.attributes.insert(name.into(), value.into());
        self
    }

    /// Records that the note arrived in markup, and that its text is what a person would see of that.
    pub fn with_markup(mut self, markup: Markup) -> Self {
        self.markup = Some(markup);
        self
    }

    /// Moves its text out of memory, if `scratch` takes it.
    #[must_use]
    pub fn set_aside(self, scratch: &Arc<dyn Scratch>) -> Self {
        Self { body: self.body.set_aside(scratch), ..self }
    }

    /// The identifier.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The text. One that was [set aside](Self::set_aside) comes back into memory for good.
    pub fn text(&self) -> &str {
        self.body.lend()
    }

    /// The text, to be read for a while or compared, wherever it is.
    pub fn body(&self) -> &Text {
        &self.body
    }

    /// The markup that was taken off the text, if any.
    pub fn markup(&self) -> Option<Markup> {
        self.markup
    }

    /// The group, if any.
    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    /// The value of an attribute, if the note has it.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(Quote::as_str)
    }

    /// Whether the text is empty or only white space.
    pub fn is_blank(&self) -> bool {
        self.body.is_blank()
    }

    /// Numbers each note's independent unit from 0, in order of first appearance. A unit is a group, or the ungrouped
    /// notes that share one text.
    pub fn units<'a>(notes: impl IntoIterator<Item = &'a Self>) -> Vec<usize> {
        let mut numbers = HashMap::new();
        let number = |note: &'a Self| {
            let next = numbers.len();
            *numbers.entry(note.group().ok_or(note.body())).or_insert(next)
        };
        notes.into_iter().map(number).collect()
    }
}

/// Notes in their source's order. Blank notes stay in, so that whoever skips them can count them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Corpus {
    name: Option<String>,
    notes: Vec<Note>,
    grouped_by: GroupedBy,
    has_row_ids: bool,
    warnings: Vec<String>,
}

impl Corpus {
    /// A corpus with no name.
    pub fn new(notes: Vec<Note>) -> Self {
        Self { notes, ..Self::default() }
    }

    /// Names the corpus for messages and reports.
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Records what put the notes into their groups, for results to tell.
    pub fn with_grouped_by(mut self, grouped_by: GroupedBy) -> Self {
        self.grouped_by = grouped_by;
        self
    }

    /// Records whether the ids are only the numbers of rows, and so mean nothing in another file.
    pub fn with_row_ids(mut self, has_row_ids: bool) -> Self {
        self.has_row_ids = has_row_ids;
        self
    }

    /// Adds a doubt about the source, which results repeat. It must hold no note text.
    pub fn with_warning(mut self, warning: impl Into<String>) -> Self {
        self.warnings.push(warning.into());
        self
    }

    /// A corpus of other notes from the same source, such as some of these.
    pub fn with_notes(&self, notes: impl IntoIterator<Item = Note>) -> Self {
        Self {
            name: self.name.clone(),
            notes: notes.into_iter().collect(),
            grouped_by: self.grouped_by.clone(),
            has_row_ids: self.has_row_ids,
            warnings: self.warnings.clone(),
        }
    }

    /// What put the notes into their groups.
    pub fn grouped_by(&self) -> &GroupedBy {
        &self.grouped_by
    }

    /// Whether the ids are only the numbers of rows.
    pub fn has_row_ids(&self) -> bool {
        self.has_row_ids
    }

    /// The doubts that arose in reading the notes.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The name, such as the file that it was read from.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The notes.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The text of every note.
    pub fn texts(&self) -> Vec<&str> {
        self.notes.iter().map(Note::text).collect()
    }

    /// The number of notes.
    pub fn len(&self) -> usize {
        self.notes.len()
    }

    /// Whether there are no notes.
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }
}

impl FromIterator<Note> for Corpus {
    fn from_iter<I: IntoIterator<Item = Note>>(notes: I) -> Self {
        Self::new(notes.into_iter().collect())
    }
}
