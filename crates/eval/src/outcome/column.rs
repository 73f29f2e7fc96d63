//! From a column of a user's file to a task.

use std::collections::{BTreeSet, HashMap};

use noteshift_core::{Corpus, Error, Labelled, Note, Result, Task, TaskKind};

use super::{LabelError, Skipped};

/// How spreadsheets, R, pandas and databases write a missing value.
const MISSING: [&str; 7] = ["", "na", "n/a", "#n/a", "<na>", "nan", "null"];
const YES: [&str; 7] = ["1", "1.0", "1,0", "yes", "y", "true", "t"];
const NO: [&str; 7] = ["0", "0.0", "0,0", "no", "n", "false", "f"];
/// Anything longer is free text, which must not end up in a model's card or a report.
const LONGEST_LABEL: usize = 200;
const FEW_CLASSES: usize = 20;

/// Reads labels from an attribute of notes.
///
/// | Values | Task |
/// |---|---|
/// | Only 0/1, yes/no, y/n, true/false or t/f, in any case | Binary, with the column's name as its label |
/// | Any with `;` in it, or in square brackets | Multi-label |
/// | Others | Multi-class |
///
/// Blank notes, and notes whose value is empty, `NA`, `N/A`, `NaN` or `null`, are skipped and counted.
#[derive(Clone, Debug)]
#[must_use]
pub struct LabelColumn {
    name: String,
    kind: Option<TaskKind>,
    separator: char,
    missing_is_negative: bool,
}

/// The rows of one corpus that take part, with the names of their labels.
type Rows<'a> = Vec<(usize, Vec<&'a str>)>;

impl LabelColumn {
    /// Reads the attribute `name`, as `noteshift_io::Reader::with_attribute` keeps it.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: None, separator: ';', missing_is_negative: false }
    }

    /// Takes the task to be of this kind, whatever the values look like.
    pub fn with_kind(mut self, kind: TaskKind) -> Self {
        self.kind = Some(kind);
        self
    }

    /// What stands between the labels of a list. The default is `;`.
    pub fn with_separator(mut self, separator: char) -> Self {
        self.separator = separator;
        self
    }

    /// Whether a missing value means "no" in a binary task and "no label" in a multi-label one. By default it does not.
    pub fn with_missing_is_negative(mut self, is_negative: bool) -> Self {
        self.missing_is_negative = is_negative;
        self
    }

    /// Labels each corpus. They share one task, which has every label that occurs in any of them.
    pub fn read(&self, corpora: &[&Corpus]) -> Result<Vec<(Labelled, Skipped)>> {
        let kind = self.kind.unwrap_or_else(|| self.guess_kind(corpora));
        let rows: Vec<Rows<'_>> = corpora.iter().map(|corpus| self.rows(corpus, kind)).collect::<Result<_>>()?;
        let task = self.task(kind, &rows)?;
        corpora.iter().zip(rows).map(|(corpus, rows)| labelled(&task, corpus, rows)).collect()
    }

    /// Labels notes for a task that a model was trained on. Labels that the task lacks are [counted](Skipped::unknown).
    pub fn read_for(&self, task: &Task, corpus: &Corpus) -> Result<(Labelled, Skipped)> {
        let mut rows = self.rows(corpus, task.kind())?;
        if task.kind() == TaskKind::Binary {
            rows.iter_mut().for_each(|(_, names)| names.fill(&task.labels()[0]));
        }
        let known: BTreeSet<&str> = task.labels().iter().map(String::as_str).collect();
        let with_value = rows.len();
        let unknown = rows.iter().filter(|(_, names)| names.iter().any(|name| !known.contains(name))).count();
        rows.iter_mut().for_each(|(_, names)| names.retain(|name| known.contains(name)));
        rows.retain(|(_, names)| task.kind() != TaskKind::MultiClass || !names.is_empty());
        let (notes, skipped) = labelled(task, corpus, rows)?;
        Ok((notes, Skipped { unlabelled: corpus.len() - skipped.blank - with_value, unknown, ..skipped }))
    }

    fn value<'a>(&self, note: &'a Note) -> Option<&'a str> {
        note.attribute(&self.name).map(str::trim).filter(|value| !note.is_blank() && !is_among(value, MISSING))
    }

    fn guess_kind(&self, corpora: &[&Corpus]) -> TaskKind {
        let values = || corpora.iter().flat_map(|corpus| corpus.notes()).filter_map(|note| self.value(note));
        if values().all(|value| is_among(value, YES) || is_among(value, NO) || is_none(value)) {
            TaskKind::Binary
        } else if values().any(|value| value.contains(self.separator)) || values().all(|x| bracketed(x).is_some()) {
            TaskKind::MultiLabel
        } else {
            TaskKind::MultiClass
        }
    }

    fn rows<'a>(&'a self, corpus: &'a Corpus, kind: TaskKind) -> Result<Rows<'a>> {
        // pandas writes a column of whole numbers as 2.0 once any is missing.
        let is_whole = |value: &str| value.strip_suffix(".0").is_some_and(|number| number.parse::<i64>().is_ok());
        let are_whole = corpus.notes().iter().filter_map(|note| self.value(note)).all(is_whole);
        let mut rows = Vec::new();
        for (row, note) in corpus.notes().iter().enumerate().filter(|(_, note)| !note.is_blank()) {
            let names = match (self.value(note).filter(|value| kind != TaskKind::Binary || !is_none(value)), kind) {
                (None, TaskKind::Binary | TaskKind::MultiLabel) if self.missing_is_negative => Vec::new(),
                (None, _) => continue,
                (Some(value), TaskKind::Binary) if is_among(value, YES) => vec![self.name.as_str()],
                (Some(value), TaskKind::Binary) if is_among(value, NO) => Vec::new(),
                (Some(_), TaskKind::Binary) => {
                    return Err(self.refuse(corpus, row, "is not 0/1, yes/no or true/false"));
                }
                (Some(value), TaskKind::MultiClass) if are_whole => vec![&value[..value.len() - 2]],
                (Some(value), TaskKind::MultiClass) => vec![value],
                (Some(value), _) => self.list(value),
            };
            if names.iter().any(|name| name.len() > LONGEST_LABEL) {
                return Err(self.refuse(corpus, row, "is too long for a label"));
            }
            rows.push((row, names));
        }
        if rows.is_empty() {
            return Err(Error::stage(LabelError::NoLabels { file: file(corpus), column: self.name.clone() }));
        }
        Ok(rows)
    }

    fn list<'a>(&self, value: &'a str) -> Vec<&'a str> {
        let names: Vec<&str> = match bracketed(value) {
            // Between the quotes of a JSON or Python list, commas are part of a name.
            Some(inner) if inner.starts_with(['"', '\'']) => inner.split(&inner[..1]).skip(1).step_by(2).collect(),
            Some(inner) => inner.split([',', self.separator]).collect(),
            None => value.split(self.separator).collect(),
        };
        names.into_iter().map(str::trim).filter(|name| !name.is_empty()).collect()
    }

    fn task(&self, kind: TaskKind, rows: &[Rows<'_>]) -> Result<Task> {
        if kind == TaskKind::Binary {
            return Ok(Task::binary(&self.name));
        }
        let names: BTreeSet<&str> = rows.iter().flatten().flat_map(|(_, names)| names).copied().collect();
        let mut names = Vec::from_iter(names);
        let (column, classes, notes) = (self.name.clone(), names.len(), rows.iter().map(Vec::len).sum());
        if classes == 0 || (classes == 1 && kind == TaskKind::MultiClass) {
            return Err(noteshift_core::OutcomeError::one_class(column, notes).into());
        }
        let are_numbers = names.iter().all(|name| name.parse::<f64>().is_ok());
        // Lists of codes are rightly many and rare. Pieces of free text that has a separator in it are also wordy.
        let are_phrases = 3 * names.iter().filter(|name| name.split_whitespace().nth(4).is_some()).count() > classes;
        let are_unfit = match kind {
            TaskKind::MultiClass => are_numbers || classes > notes / 2,
            _ => are_phrases && classes > notes / 2,
        };
        if self.kind.is_none() && classes > FEW_CLASSES && are_unfit {
            return Err(Error::stage(LabelError::NotClasses { column, classes, notes }));
        }
        names.sort_by_key(|name| name.parse::<i64>().ok().filter(|_| are_numbers));
        Task::new(column, kind, names)
    }

    fn refuse(&self, corpus: &Corpus, row: usize, problem: &'static str) -> Error {
        Error::stage(LabelError::Value { file: file(corpus), record: row + 1, column: self.name.clone(), problem })
    }
}

fn labelled(task: &Task, corpus: &Corpus, rows: Rows<'_>) -> Result<(Labelled, Skipped)> {
    let index: HashMap<&str, usize> = task.labels().iter().map(String::as_str).zip(0..).collect();
    let labels = rows.iter().map(|(_, names)| names.iter().map(|name| index[name]).collect()).collect();
    let kept: Corpus = rows.iter().map(|&(row, _)| corpus.notes()[row].clone()).collect();
    let blank = corpus.notes().iter().filter(|note| note.is_blank()).count();
    let skipped = Skipped { blank, unlabelled: corpus.len() - blank - kept.len(), unknown: 0 };
    Ok((Labelled::new(task.clone(), corpus.name().into_iter().fold(kept, Corpus::with_name), labels)?, skipped))
}

fn is_among(value: &str, words: [&str; 7]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(value))
}

/// Python writes a missing value so, but it can also be the name of a class.
fn is_none(value: &str) -> bool {
    value == "None"
}

fn bracketed(value: &str) -> Option<&str> {
    Some(value.strip_prefix('[')?.strip_suffix(']')?.trim())
}

fn file(corpus: &Corpus) -> String {
    corpus.name().unwrap_or("the corpus").to_owned()
}
