//! The notes that a model is scored on.

use noteshift_core::{Corpus, Error, Labelled, OutcomeError, Result, Task};
use noteshift_eval::outcome::{LabelColumn, Skipped};

/// Reference notes, which are like those that a model learned from, and other sets to compare with them. Each is known
/// by its corpus's name.
#[derive(Clone, Debug)]
pub struct TestSets {
    /// The reference comes first.
    pub(crate) sets: Vec<Labelled>,
    /// The set that was coded in ICD-9, and the one that was mapped to it.
    pub(crate) codings: Option<[usize; 2]>,
    /// What was left out in making the sets.
    pub(crate) remarks: Vec<String>,
}

impl TestSets {
    /// All must be of one task.
    pub fn new(reference: Labelled, others: impl IntoIterator<Item = Labelled>) -> Result<Self> {
        let sets: Vec<Labelled> = [reference].into_iter().chain(others).collect();
        if sets.iter().any(|notes| notes.task() != sets[0].task()) {
            return Err(OutcomeError::other_task(sets[0].task()).into());
        }
        Ok(Self { sets, codings: None, remarks: Vec::new() })
    }

    /// Labels notes from a column, for the task of a model that is already trained.
    pub fn for_task(task: &Task, column: &LabelColumn, reference: &Corpus, others: &[Corpus]) -> Result<Self> {
        let corpora = noteshift_text::tie_copies(&[reference].into_iter().chain(others).collect::<Vec<_>>());
        let read = corpora.iter().map(|corpus| column.read_for(task, corpus));
        let read: Vec<(Labelled, Skipped)> = read.collect::<Result<_>>()?;
        let remarks = remarks(&read);
        Ok(Self { sets: read.into_iter().map(|(notes, _)| notes).collect(), codings: None, remarks })
    }

    /// Adds sentences on what was left out in making the sets, which a report repeats as warnings.
    #[must_use]
    pub fn with_remarks(mut self, remarks: impl IntoIterator<Item = String>) -> Self {
        self.remarks.extend(remarks);
        self
    }

    /// Has a report also compare the set that was mapped to ICD-9 with the one that was coded in it. The reference is
    /// set 0.
    pub fn with_codings(self, coded: usize, mapped: usize) -> Result<Self> {
        if coded.max(mapped) >= self.sets.len() {
            return Err(Error::setting("codings", format!("must be among the {} sets", self.sets.len())));
        }
        Ok(Self { codings: Some([coded, mapped]), ..self })
    }

    /// The task.
    pub fn task(&self) -> &Task {
        self.sets[0].task()
    }

    pub(crate) fn name(&self, index: usize) -> String {
        let unnamed = || if index == 0 { "reference".to_owned() } else { format!("set {index}") };
        self.sets[index].corpus().name().map_or_else(unnamed, str::to_owned)
    }
}

/// The doubts about each set's source, and a sentence for each that lost notes.
pub(crate) fn remarks(read: &[(Labelled, Skipped)]) -> Vec<String> {
    let mut doubts: Vec<String> = read.iter().flat_map(|(notes, _)| notes.corpus().warnings()).cloned().collect();
    // The sets that one file was divided into all have its warnings.
    doubts.sort_unstable();
    doubts.dedup();
    let loss = |(notes, skipped): &(Labelled, Skipped)| {
        format!("{} in {}: left out {skipped}.", notes.task().name(), notes.corpus().name().unwrap_or("a set of notes"))
    };
    doubts.into_iter().chain(read.iter().filter(|(_, skipped)| *skipped != Skipped::default()).map(loss)).collect()
}

pub(crate) fn renamed(notes: &Labelled, name: impl Into<String>) -> Result<Labelled> {
    Labelled::new(notes.task().clone(), notes.corpus().clone().with_name(name), notes.labels().to_vec())
}
