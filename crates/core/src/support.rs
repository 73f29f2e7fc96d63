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
        let patients = Patients::of(notes);
        patients.count(0..patients.numbers.len())
    }
}

/// Whose each of some notes is, so that many figures can be given their support.
#[derive(Clone, Debug)]
pub struct Patients {
    numbers: Vec<Option<u32>>,
    count: usize,
}

impl Patients {
    /// Numbers the groups of some notes.
    pub fn of<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let mut known = HashMap::new();
        let number = |note: &'a Note| {
            // A reader ties rows that have one id and no patient into the group `id …`.
            let is_patient =
                |group: &&str| group.strip_prefix("id ").is_none_or(|id| Some(id) != cell_value(note.id()));
            let next = known.len() as u32;
            Some(*known.entry(note.group().filter(is_patient)?).or_insert(next))
        };
        let numbers = notes.into_iter().map(number).collect();
        Self { numbers, count: known.len() }
    }

    /// Who stands behind the mean of some values, each after its note's place.
    ///
    /// # Panics
    /// If there is no note at one of the places.
    pub fn support(&self, unit: Unit, values: impl Iterator<Item = (usize, f64)> + Clone) -> Support {
        let rows = |keep: fn(f64) -> bool| values.clone().filter_map(move |(row, value)| keep(value).then_some(row));
        match unit {
            Unit::Share => Support::new(self.count(rows(|value| value > 0.0)), self.count(rows(|value| value < 1.0))),
            Unit::Mean => Support::new(self.effective(rows(|_| true)), Headcount::default()),
        }
    }

    fn count(&self, rows: impl Iterator<Item = usize>) -> Headcount {
        let (sizes, ungrouped) = self.sizes(rows);
        Headcount::new(sizes.iter().filter(|&&size| size > 0).count(), ungrouped)
    }

    /// The number of equal groups that would blend as well. One patient with most of the notes decides their mean.
    fn effective(&self, rows: impl Iterator<Item = usize>) -> Headcount {
        let (sizes, ungrouped) = self.sizes(rows);
        let (sum, squares) = sizes.iter().fold((0, 0), |(sum, squares), size| (sum + size, squares + size * size));
        Headcount::new(sum * sum / usize::max(squares, 1), ungrouped)
    }

    fn sizes(&self, rows: impl Iterator<Item = usize>) -> (Vec<usize>, usize) {
        let (mut sizes, mut ungrouped) = (vec![0; self.count], 0);
        rows.for_each(|row| *self.numbers[row].map_or(&mut ungrouped, |patient| &mut sizes[patient as usize]) += 1);
        (sizes, ungrouped)
    }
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
        Patients::of(values.clone().map(|own| own.0)).support(unit, values.map(|own| own.1).enumerate())
    }
}
