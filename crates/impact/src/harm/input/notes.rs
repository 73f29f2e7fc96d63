//! Notes with a model's scores.

use noteshift_core::{Corpus, Error, Labelled, Note, Result, Task};

use super::SheetCount;

/// Notes, what a model scored them, and the labels of those whose outcome is known.
///
/// A score is any number that is higher for a likelier label. [`ScoreColumns`](crate::ScoreColumns) reads all this from
/// files.
#[derive(Clone)]
pub struct ScoredNotes {
    task: Task,
    corpus: Corpus,
    scores: Vec<Vec<f64>>,
    pub(super) labels: Vec<Option<Vec<usize>>>,
    pub(in crate::harm) skipped: usize,
    pub(in crate::harm) sheet: Option<SheetCount>,
    pub(in crate::harm) remarks: Vec<String>,
}

impl ScoredNotes {
    /// Notes with no labels. `scores` has a list for each of the task's labels, with a finite score for each note.
    pub fn new(task: Task, corpus: Corpus, scores: Vec<Vec<f64>>) -> Result<Self> {
        Error::check_shape("lists of scores", task.labels().len(), scores.len())?;
        scores.iter().try_for_each(|scores| Error::check_shape("scores", corpus.len(), scores.len()))?;
        if corpus.is_empty() || !scores.iter().flatten().all(|score| score.is_finite()) {
            return Err(Error::setting("scores", "must be finite, and of at least one note"));
        }
        let (labels, remarks) = (vec![None; corpus.len()], corpus.warnings().to_vec());
        Ok(Self { task, corpus, scores, labels, skipped: 0, sheet: None, remarks })
    }

    /// Notes that all have labels.
    pub fn labelled(notes: &Labelled, scores: Vec<Vec<f64>>) -> Result<Self> {
        let labels = notes.labels().iter().cloned().map(Some).collect();
        Ok(Self { labels, ..Self::new(notes.task().clone(), notes.corpus().clone(), scores)? })
    }

    /// Records the labels that the note in one row has, as [`Labelled::new`] takes them.
    pub fn with_labels(mut self, row: usize, labels: Vec<usize>) -> Result<Self> {
        let note = self.corpus.notes().get(row).ok_or_else(|| Error::setting("row", "is past the last note"))?;
        let checked = Labelled::new(self.task.clone(), Corpus::new(vec![note.clone()]), vec![labels])?;
        self.labels[row] = checked.labels().first().cloned();
        Ok(self)
    }

    /// The task.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The notes.
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// For each of the task's labels, each note's score.
    pub fn scores(&self) -> &[Vec<f64>] {
        &self.scores
    }

    /// For each note, whether it has one of the task's labels, if that is known.
    pub fn truth(&self, label: usize) -> Vec<Option<bool>> {
        self.labels.iter().map(|labels| labels.as_ref().map(|labels| labels.contains(&label))).collect()
    }

    /// How many notes' labels are known.
    pub fn labelled_count(&self) -> usize {
        self.labels.iter().flatten().count()
    }

    /// Numbers what is drawn together: a group, or a note that has none. Ungrouped copies of a text, such as blank notes,
    /// are different patients'.
    pub(in crate::harm) fn units(&self) -> Vec<usize> {
        let notes = self.corpus.notes();
        let alone = notes.len()..;
        let unit = |((note, unit), alone): ((&Note, usize), usize)| if note.group().is_some() { unit } else { alone };
        notes.iter().zip(Note::units(notes)).zip(alone).map(unit).collect()
    }

    /// The notes that have labels.
    pub(in crate::harm) fn only_labelled(&self) -> Self {
        let rows: Vec<usize> = (0..self.labels.len()).filter(|&row| self.labels[row].is_some()).collect();
        Self {
            task: self.task.clone(),
            corpus: self.corpus.with_notes(rows.iter().map(|&row| self.corpus.notes()[row].clone())),
            scores: self.scores.iter().map(|scores| rows.iter().map(|&row| scores[row]).collect()).collect(),
            labels: rows.iter().map(|&row| self.labels[row].clone()).collect(),
            skipped: self.skipped + self.labels.len() - rows.len(),
            sheet: self.sheet,
            remarks: self.remarks.clone(),
        }
    }
}

impl std::fmt::Debug for ScoredNotes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ScoredNotes({} notes, {} labelled)", self.corpus.len(), self.labelled_count())
    }
}
