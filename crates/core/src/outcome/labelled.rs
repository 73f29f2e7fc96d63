//! Notes whose outcome is known.

use ndarray::Array2;

use crate::{Corpus, Error, Note, OutcomeError, Result, Task, TaskKind};

/// Notes, with their groups, and the labels that each has in one task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labelled {
    task: Task,
    corpus: Corpus,
    labels: Vec<Vec<usize>>,
}

impl Labelled {
    /// `labels` lists, for each note, the indices of the labels that it has: exactly one in a multi-class task, and
    /// `[0]` or none in a binary one.
    pub fn new(task: Task, corpus: Corpus, mut labels: Vec<Vec<usize>>) -> Result<Self> {
        Error::check_shape("lists of labels", corpus.len(), labels.len())?;
        for (row, labels) in labels.iter_mut().enumerate() {
            labels.sort_unstable();
            labels.dedup();
            let is_unknown = labels.last().is_some_and(|&last| last >= task.labels().len());
            if is_unknown || (task.kind() == TaskKind::MultiClass && labels.len() != 1) {
                return Err(OutcomeError::UnfitLabels { task: task.name().to_owned(), row: row + 1 }.into());
            }
        }
        Ok(Self { task, corpus, labels })
    }

    /// A [binary task](Task::binary), from whether each note has the outcome.
    pub fn binary(name: impl Into<String>, corpus: Corpus, outcomes: impl IntoIterator<Item = bool>) -> Result<Self> {
        let labels = outcomes.into_iter().map(|has| if has { vec![0] } else { Vec::new() }).collect();
        Self::new(Task::binary(name), corpus, labels)
    }

    /// The task.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The notes.
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// For each note, the labels that it has, ascending.
    pub fn labels(&self) -> &[Vec<usize>] {
        &self.labels
    }

    /// The number of notes.
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether there are no notes.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// For each label, how many notes have it.
    pub fn positives(&self) -> Vec<usize> {
        let mut counts = vec![0; self.task.labels().len()];
        self.labels.iter().flatten().for_each(|&label| counts[label] += 1);
        counts
    }

    /// A row for each note and a column for each label: 1 where the note has the label, otherwise 0.
    pub fn targets(&self) -> Array2<f32> {
        let mut targets = Array2::zeros((self.len(), self.task.labels().len()));
        for (mut row, labels) in targets.outer_iter_mut().zip(&self.labels) {
            labels.iter().for_each(|&label| row[label] = 1.0);
        }
        targets
    }

    /// The given rows, in the given order.
    ///
    /// # Panics
    /// If a row is out of range.
    pub fn select(&self, rows: &[usize]) -> Self {
        let corpus = self.corpus.with_notes(rows.iter().map(|&row| self.corpus.notes()[row].clone()));
        Self { task: self.task.clone(), corpus, labels: rows.iter().map(|&row| self.labels[row].clone()).collect() }
    }

    /// The rows of each independent unit, in order of first appearance. A unit is a group, or the ungrouped notes that
    /// share one text.
    pub fn units(&self) -> Vec<Vec<usize>> {
        let mut units: Vec<Vec<usize>> = Vec::new();
        for (row, unit) in Note::units(self.corpus.notes()).into_iter().enumerate() {
            units.resize(units.len().max(unit + 1), Vec::new());
            units[unit].push(row);
        }
        units
    }
}
