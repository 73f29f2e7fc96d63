//! From columns of a user's files to scores and labels.

use noteshift_core::{Corpus, Error, Note, Progress, Result, Silent, Task, TaskKind, cell_value};
use noteshift_eval::outcome::{LabelColumn, Skipped};
use noteshift_io::{Origin, Reader};

use crate::{ImpactError, ScoredNotes, Scorer};

/// Each note's labels, if it has any.
type Labels = Vec<Option<Vec<usize>>>;

/// The columns that hold a model's scores and the truth.
///
/// | Model | Scores | Labels |
/// |---|---|---|
/// | Binary | One column | One column of 0/1, yes/no or the like |
/// | Multi-class | A column for each class | One column of classes |
/// | Multi-label | A column for each label | One column of lists, or a 0/1 column for each score, in their order |
///
/// A class's column is named after it, as `sepsis` or `p_sepsis`, or is given as `CLASS=COLUMN`. A note that lacks a
/// score is left out and counted. A blank note stays, since the model scored it.
#[derive(Clone, Debug)]
#[must_use]
pub struct ScoreColumns {
    /// Each column, with its class if that was given.
    scores: Vec<(Option<String>, String)>,
    labels: Vec<(String, LabelColumn)>,
    /// What gives the scores, if no column does.
    scorer: Option<Scorer>,
}

impl ScoreColumns {
    /// Names the columns.
    pub fn new(scores: &[impl AsRef<str>], labels: &[impl AsRef<str>]) -> Result<Self> {
        if scores.is_empty() || ![1, scores.len()].contains(&labels.len()) {
            return Err(Error::setting("label", "must name one column, or one for each column of scores"));
        }
        let score = |given: &str| match given.split_once('=') {
            Some((class, column)) => (Some(class.to_owned()), column.to_owned()),
            None => (None, given.to_owned()),
        };
        Ok(Self { scores: scores.iter().map(AsRef::as_ref).map(score).collect(), ..Self::of_labels(labels) })
    }

    /// Names the columns of labels, for notes that `scorer` is to score. It reads them as they came, markup and all.
    pub fn of_scorer(scorer: Scorer, labels: &[impl AsRef<str>]) -> Result<Self> {
        if labels.is_empty() {
            return Err(Error::setting("label", "must name a column"));
        }
        Ok(Self { scorer: Some(scorer), ..Self::of_labels(labels) })
    }

    fn of_labels(labels: &[impl AsRef<str>]) -> Self {
        let labels = labels.iter().map(AsRef::as_ref).map(|name| (name.to_owned(), LabelColumn::new(name))).collect();
        Self { scores: Vec::new(), labels, scorer: None }
    }

    /// How to read each column of labels, given its name. The default is [`LabelColumn::new`].
    pub fn with_reading(mut self, column: impl Fn(&str) -> LabelColumn) -> Self {
        self.labels.iter_mut().for_each(|(name, reading)| *reading = column(name));
        self
    }

    /// Reads the reference's file and the current one, with these columns as attributes. Only the first needs labels.
    pub fn read_files(&self, reader: Reader, [reference, current]: [impl Origin; 2]) -> Result<[Corpus; 2]> {
        let reader = if self.scorer.is_some() { reader.with_markup_kept(true) } else { reader };
        let reader = self.scores.iter().map(|(_, column)| column).fold(reader, Reader::with_attribute);
        let names = || self.labels.iter().map(|(name, _)| name);
        let with_labels = names().fold(reader.clone(), Reader::with_attribute);
        let reference = reference.read_with(&with_labels)?;
        let current = match current.read_with(&with_labels) {
            Err(noteshift_io::Error::MissingColumn { .. }) => current.read_with(&reader),
            read => read,
        };
        Ok([reference, current?])
    }

    /// The task that the reference's labels and the columns of scores make.
    pub fn task(&self, reference: &Corpus) -> Result<Task> {
        let [(name, column)] = &self.labels[..] else {
            let names: Vec<&str> = self.labels.iter().map(|(name, _)| name.as_str()).collect();
            return Task::new(names.join(", "), TaskKind::MultiLabel, names);
        };
        let found = column.read(&[&cells(reference, name)])?.remove(0).0.task().clone();
        let of_scorer =
            self.scorer.iter().flat_map(|scorer| &scorer.classes).map(|own| (Some(own.clone()), own.clone()));
        let scores: Vec<_> = self.scores.iter().cloned().chain(of_scorer).collect();
        match (found.kind(), self.scores.len()) {
            (TaskKind::Binary, 0 | 1) => return Ok(found),
            _ if scores.is_empty() => return Ok(found),
            (TaskKind::Binary, _) => {
                return Err(Error::setting("prediction", format!("must name one column, since `{name}` is binary")));
            }
            _ => {}
        }
        let class = |(given, column): &(Option<String>, String)| {
            let (wanted, may_end) = given.as_ref().map_or((column, true), |class| (class, false));
            let wanted = wanted.to_lowercase();
            let is_named = |class: &&String| match wanted.strip_suffix(&class.to_lowercase()) {
                Some(start) => start.is_empty() || (may_end && !start.ends_with(char::is_alphanumeric)),
                None => false,
            };
            let named = found.labels().iter().filter(is_named).max_by_key(|class| class.len());
            let problem = format!("names `{column}`, which is no value of `{name}`; give its class as CLASS={column}");
            named.or(given.as_ref()).cloned().ok_or_else(|| Error::setting("prediction", problem))
        };
        let classes: Vec<String> = scores.iter().map(class).collect::<Result<_>>()?;
        // Where some class has no score, the highest score is not the model's choice.
        let is_whole = found.labels().iter().all(|class| classes.contains(class));
        Task::new(name, if is_whole { found.kind() } else { TaskKind::MultiLabel }, classes)
    }

    /// The reference and the current notes. Notes that were copied forward are drawn together.
    pub fn read(&self, reference: &Corpus, current: &Corpus) -> Result<(ScoredNotes, ScoredNotes)> {
        self.read_with_progress(reference, current, &Silent)
    }

    /// Like [`read`](Self::read), and tells how a scorer's work is going.
    pub fn read_with_progress(
        &self,
        reference: &Corpus,
        current: &Corpus,
        progress: &dyn Progress,
    ) -> Result<(ScoredNotes, ScoredNotes)> {
        let (task, tied) = (self.task(reference)?, noteshift_text::tie_copies(&[reference, current]));
        Ok((self.scored(&task, &tied[0], progress)?, self.scored(&task, &tied[1], progress)?))
    }

    /// One period's notes, with whatever labels they have.
    pub fn read_for(&self, task: &Task, corpus: &Corpus) -> Result<ScoredNotes> {
        self.scored(task, corpus, &Silent)
    }

    fn scored(&self, task: &Task, corpus: &Corpus, progress: &dyn Progress) -> Result<ScoredNotes> {
        let file = corpus.name().unwrap_or("the notes").to_owned();
        let scores: Vec<Vec<Option<f64>>> = match &self.scorer {
            Some(scorer) => {
                let scores = scorer.scores(task, &corpus.texts(), progress)?;
                scores.into_iter().map(|of| of.into_iter().map(Some).collect()).collect()
            }
            None => self.scores.iter().map(|(_, column)| scores(corpus, column, &file)).collect::<Result<_>>()?,
        };
        let rows: Vec<usize> = (0..corpus.len()).filter(|&row| scores.iter().all(|of| of[row].is_some())).collect();
        if rows.is_empty() || 2 * rows.len() < corpus.len() {
            return Err(ImpactError::TooFewScores { file, scored: rows.len(), notes: corpus.len() }.into());
        }
        let kept = corpus.with_notes(rows.iter().map(|&row| corpus.notes()[row].clone()));
        let scores = scores.iter().map(|of| rows.iter().filter_map(|&row| of[row]).collect()).collect();
        let mut notes = ScoredNotes::new(task.clone(), kept, scores)?;
        notes.skipped = corpus.len() - rows.len();
        if notes.skipped > 0 {
            let remark =
                format!("{file}: left out {} notes with no score, so no figure speaks for them.", notes.skipped);
            notes.remarks.push(remark);
        }

        let labels = self.labels(task, corpus, &mut notes.remarks)?;
        notes.labels = rows.iter().map(|&row| labels[row].clone()).collect();
        let known = notes.labelled_count();
        if (1..rows.len()).contains(&known) {
            let has_negatives = notes.labels.iter().flatten().any(Vec::is_empty);
            if task.kind() == TaskKind::Binary && !has_negatives {
                return Err(ImpactError::OnlyPositives { file }.into());
            }
            notes.remarks.push(format!(
                "{file}: {} notes have no label. The figures are biased if a label's being there depends on the outcome.",
                rows.len() - known
            ));
        }
        Ok(notes)
    }

    fn labels(&self, task: &Task, corpus: &Corpus, remarks: &mut Vec<String>) -> Result<Labels> {
        if let [(name, column)] = &self.labels[..] {
            return read_labels(corpus, name, column, task, remarks);
        }
        let mut all = vec![Some(Vec::new()); corpus.len()];
        for (label, (name, column)) in self.labels.iter().enumerate() {
            for (labels, own) in all.iter_mut().zip(read_labels(corpus, name, column, &Task::binary(name), remarks)?) {
                *labels = labels.take().zip(own).map(|(labels, own)| [labels, vec![label; own.len()]].concat());
            }
        }
        Ok(all)
    }
}

fn scores(corpus: &Corpus, column: &str, file: &str) -> Result<Vec<Option<f64>>> {
    let score = |(row, note): (usize, &Note)| {
        let Some(cell) = note.attribute(column).and_then(cell_value) else { return Ok(None) };
        let score = cell.replace(',', ".").parse().ok().filter(|score: &f64| score.is_finite());
        let refusal = || ImpactError::NotAScore { file: file.to_owned(), record: row + 1, column: column.to_owned() };
        Ok(Some(score.ok_or_else(refusal)?))
    };
    corpus.notes().iter().enumerate().map(score).collect()
}

/// One column, as notes that are numbered by their rows and that a [`LabelColumn`] will not skip as blank.
fn cells(corpus: &Corpus, name: &str) -> Corpus {
    let cell = |(row, note): (usize, &Note)| {
        Note::new(row.to_string(), "-").with_attribute(name, note.attribute(name).unwrap_or_default())
    };
    corpus.with_notes(corpus.notes().iter().enumerate().map(cell))
}

/// A column in which nothing is filled in gives no labels, whatever a missing one would mean.
pub(super) fn read_labels(
    corpus: &Corpus,
    name: &str,
    column: &LabelColumn,
    task: &Task,
    remarks: &mut Vec<String>,
) -> Result<Labels> {
    let mut all = vec![None; corpus.len()];
    if corpus.notes().iter().all(|note| note.attribute(name).and_then(cell_value).is_none()) {
        return Ok(all);
    }
    let (read, mut skipped) = column.read_for(task, &cells(corpus, name))?;
    for (note, labels) in read.corpus().notes().iter().zip(read.labels()) {
        all[note.id().parse::<usize>().map_err(Error::stage)?] = Some(labels.clone());
    }
    skipped.unlabelled = 0;
    if skipped != Skipped::default() {
        remarks.push(format!("{}: in `{name}`, {skipped}.", corpus.name().unwrap_or("the notes")));
    }
    Ok(all)
}
