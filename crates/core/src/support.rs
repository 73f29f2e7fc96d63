//! How many patients stand behind a figure, which decides whether it may be shared.

use std::collections::HashMap;

use crate::{Note, Unit, cell_value};

/// Whom some notes are about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Headcount {
    /// Their distinct groups, which are patients if [`Tally::knows_patients`](crate::Tally::knows_patients).
    pub groups: usize,
    /// The notes that have no group, or only that of their own id.
    pub ungrouped: usize,
}

impl Headcount {
    /// Some groups, and some notes that have none.
    pub fn new(groups: usize, ungrouped: usize) -> Self {
        Self { groups, ungrouped }
    }

    /// Counts the groups of some notes.
    pub fn of<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let (sizes, ungrouped) = group_sizes(notes);
        Self::new(sizes.len(), ungrouped)
    }

    /// The number of equal groups that would blend as well. One patient with most of the notes decides their mean.
    fn effective<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let (sizes, ungrouped) = group_sizes(notes);
        let (sum, squares) = sizes.iter().fold((0, 0), |(sum, squares), size| (sum + size, squares + size * size));
        Self::new(sum * sum / usize::max(squares, 1), ungrouped)
    }
}

fn group_sizes<'a>(notes: impl IntoIterator<Item = &'a Note>) -> (Vec<usize>, usize) {
    let (mut sizes, mut ungrouped) = (HashMap::new(), 0);
    for note in notes {
        // A reader ties rows that have one id and no patient into the group `id …`.
        let is_patient = |group: &&str| group.strip_prefix("id ").is_none_or(|id| Some(id) != cell_value(note.id()));
        match note.group().filter(is_patient) {
            Some(group) => *sizes.entry(group).or_default() += 1,
            None => ungrouped += 1,
        }
    }
    (sizes.into_values().collect(), ungrouped)
}

/// Who stands behind a share or a mean. The default is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Support {
    /// Those with a note that has the property. For a mean, a group with more than its share of the notes lowers this.
    pub with: Headcount,
    /// Those with a note that lacks it. A mean has none.
    pub without: Headcount,
}

impl Support {
    /// Those who have a property, and those who lack it.
    pub fn new(with: Headcount, without: Headcount) -> Self {
        Self { with, without }
    }

    /// Who stands behind the mean of these notes' values.
    pub fn of<'a>(unit: Unit, values: impl Iterator<Item = (&'a Note, f64)> + Clone) -> Self {
        let notes = |keep: fn(f64) -> bool| values.clone().filter_map(move |(note, value)| keep(value).then_some(note));
        match unit {
            Unit::Share => {
                Self::new(Headcount::of(notes(|value| value > 0.0)), Headcount::of(notes(|value| value < 1.0)))
            }
            Unit::Mean => Self::new(Headcount::effective(notes(|_| true)), Headcount::default()),
        }
    }
}
