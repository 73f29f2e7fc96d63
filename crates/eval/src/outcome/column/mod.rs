//! From a column of a user's file to a task.

mod spelling;

use std::collections::{BTreeSet, HashMap};

use noteshift_core::{Corpus, Error, Labelled, Note, Result, Task, TaskKind, cell_value, is_missing};

use self::spelling::{Spellings, answer, is_code, is_number};
use super::{LabelError, Skipped};

/// Anything longer is free text, which must not end up in a model's card or a report.
const LONGEST_LABEL: usize = 200;
const FEW_CLASSES: usize = 20;
/// A number, list or class may be a slip if fewer than one value in this many is like it.
const SLIP_ONE_IN: usize = 100;
/// Words such as "unknown" leave a column binary if no more than one value in this many is one.
const REMARK_ONE_IN: usize = 20;

/// Reads labels from an attribute of notes.
///
/// | Values | Task |
/// |---|---|
/// | Only 0/1, yes/no, y/n, true/false or t/f, in any case | Binary, with the column's name as its label |
/// | Lists, with `;` in them, or in square brackets | Multi-label |
/// | Others | Multi-class |
///
/// Blank notes, notes whose value [is missing](is_missing), and a few [strays](Skipped::stray) are skipped and counted.
/// Labels match in any letter case.
#[derive(Clone, Debug)]
#[must_use]
pub struct LabelColumn {
    name: String,
    kind: Option<TaskKind>,
    separator: char,
    missing_is_negative: bool,
}

/// What one corpus's column holds. Rows count from 0.
#[derive(Default)]
struct Rows<'a> {
    /// The rows that take part, with the names of their labels.
    kept: Vec<(usize, Vec<&'a str>)>,
    strays: Vec<usize>,
}

impl<'a> Rows<'a> {
    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.kept.iter().flat_map(|(_, names)| names).copied()
    }
}

impl LabelColumn {
    /// The default of [`with_separator`](Self::with_separator).
    pub const SEPARATOR: char = ';';

    /// Reads the attribute `name`, as `noteshift_io::Reader::with_attribute` keeps it.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: None, separator: Self::SEPARATOR, missing_is_negative: false }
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

    /// Labels each corpus. They share one task, which has the labels of all. The first is the one to train on, and
    /// decides whether the task is binary.
    pub fn read(&self, corpora: &[&Corpus]) -> Result<Vec<(Labelled, Skipped)>> {
        let kind = self.kind.unwrap_or_else(|| self.guess_kind(corpora));
        let mut rows: Vec<Rows<'_>> = corpora.iter().map(|corpus| self.rows(corpus, kind)).collect::<Result<_>>()?;
        let spellings = Spellings::of(rows.iter().flat_map(Rows::names));
        for name in rows.iter_mut().flat_map(|rows| &mut rows.kept).flat_map(|(_, names)| names) {
            *name = spellings.get(name).unwrap_or(name);
        }
        if self.kind.is_none() && kind == TaskKind::MultiClass {
            set_stray_classes_aside(&mut rows);
        }
        let task = self.task(kind, &rows)?;
        corpora.iter().zip(rows).map(|(corpus, rows)| labelled(&task, corpus, &rows)).collect()
    }

    /// Labels notes for a task that a model was trained on. Labels that the task lacks are [counted](Skipped::unknown).
    pub fn read_for(&self, task: &Task, corpus: &Corpus) -> Result<(Labelled, Skipped)> {
        let mut rows = self.rows(corpus, task.kind())?;
        let known: BTreeSet<&str> = task.labels().iter().map(String::as_str).collect();
        let spellings = Spellings::of(known.iter().copied());
        let spell = |name: &str| match task.kind() {
            TaskKind::Binary => known.first().copied(),
            _ => {
                known.get(name).copied().or_else(|| spellings.get(name)).or_else(|| spellings.get(&format!("{name}.0")))
            }
        };
        let (with_value, mut unknown) = (rows.kept.len() + rows.strays.len(), 0);
        for (_, names) in &mut rows.kept {
            let given = names.len();
            *names = names.iter().copied().filter_map(spell).collect();
            unknown += usize::from(names.len() < given);
        }
        rows.kept.retain(|(_, names)| task.kind() != TaskKind::MultiClass || !names.is_empty());
        let (notes, skipped) = labelled(task, corpus, &rows)?;
        Ok((notes, Skipped { unlabelled: corpus.len() - skipped.blank - with_value, unknown, ..skipped }))
    }

    /// What a note with text has in the column, missing or not.
    fn cell<'a>(&self, note: &'a Note) -> Option<&'a str> {
        note.attribute(&self.name).map(str::trim).filter(|_| !note.is_blank())
    }

    fn values<'a>(&self, corpus: &'a Corpus) -> Vec<&'a str> {
        corpus.notes().iter().filter_map(|note| self.cell(note)).filter(|cell| !is_missing(cell)).collect()
    }

    fn guess_kind(&self, corpora: &[&Corpus]) -> TaskKind {
        let values: Vec<Vec<&str>> = corpora.iter().map(|corpus| self.values(corpus)).collect();
        let has_lists = |values: &Vec<&str>| {
            let lists = values.iter().filter(|value| value.contains(self.separator)).count();
            lists > 1 || (lists == 1 && values.len() <= SLIP_ONE_IN)
        };
        if values.first().is_none_or(|values| are_answers(values)) {
            TaskKind::Binary
        } else if values.iter().any(has_lists) || values.iter().flatten().all(|value| bracketed(value).is_some()) {
            TaskKind::MultiLabel
        } else {
            TaskKind::MultiClass
        }
    }

    fn rows<'a>(&'a self, corpus: &'a Corpus, kind: TaskKind) -> Result<Rows<'a>> {
        let values = self.values(corpus);
        let are_codes = values.iter().any(|value| is_code(value));
        // Python writes a missing value as None, which beside "mild" and "severe" is a class.
        let none_is_a_class = kind != TaskKind::Binary && 2 * count(&values, is_number) <= values.len();
        let is_value = |cell: &&str| !is_missing(cell) || (none_is_a_class && cell.eq_ignore_ascii_case("none"));
        let mut rows = Rows::default();
        for (row, note) in corpus.notes().iter().enumerate().filter(|(_, note)| !note.is_blank()) {
            let names = match (self.cell(note).filter(is_value), kind) {
                (None, TaskKind::Binary | TaskKind::MultiLabel) if self.missing_is_negative => Vec::new(),
                (None, _) => continue,
                (Some(value), TaskKind::Binary) => match answer(value) {
                    Some(is_yes) => Vec::from_iter(is_yes.then_some(self.name.as_str())),
                    None => {
                        rows.strays.push(row);
                        continue;
                    }
                },
                (Some(value), TaskKind::MultiClass) => vec![cell_value(value).filter(|_| !are_codes).unwrap_or(value)],
                (Some(value), _) => self.list(value),
            };
            if names.iter().any(|name| name.len() > LONGEST_LABEL) {
                return Err(self.refuse(corpus, row, "is too long for a label"));
            }
            rows.kept.push((row, names));
        }
        if kind == TaskKind::MultiLabel && are_flags(&rows) {
            return Err(self.refuse(
                corpus,
                rows.kept[0].0,
                "is a list of yes/no flags, where the labels' names are needed",
            ));
        }
        // Many other numbers are another coding, such as 1/2, in which the 1 cannot be trusted either.
        let other_numbers = count(&values, |value| answer(value).is_none() && is_number(value));
        if let Some(&row) = rows.strays.first()
            && (2 * rows.strays.len() >= values.len() || REMARK_ONE_IN * other_numbers > values.len())
        {
            return Err(self.refuse(corpus, row, "is not 0/1, yes/no or true/false"));
        }
        if rows.kept.is_empty() {
            return Err(Error::stage(LabelError::NoLabels { file: file(corpus), column: self.name.clone() }));
        }
        Ok(rows)
    }

    fn list<'a>(&self, value: &'a str) -> Vec<&'a str> {
        let names: Vec<&str> = match bracketed(value) {
            // Between the quotes of a JSON or Python list, commas are part of a name.
            Some(inner) if inner.starts_with(['"', '\'']) => quoted(inner),
            Some(inner) => inner.split([',', self.separator]).collect(),
            None => value.split(self.separator).collect(),
        };
        names.into_iter().map(str::trim).filter(|name| !name.is_empty()).collect()
    }

    fn task(&self, kind: TaskKind, rows: &[Rows<'_>]) -> Result<Task> {
        if kind == TaskKind::Binary {
            return Ok(Task::binary(&self.name));
        }
        let names: BTreeSet<&str> = rows.iter().flat_map(Rows::names).collect();
        let mut names = Vec::from_iter(names);
        let (column, classes, notes) = (self.name.clone(), names.len(), rows.iter().map(|rows| rows.kept.len()).sum());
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

/// Whether the values are yes and no, but for a few remarks and at most one other number.
fn are_answers(values: &[&str]) -> bool {
    let others: Vec<&str> = values.iter().copied().filter(|value| answer(value).is_none()).collect();
    let has_both = [true, false].iter().all(|&said| values.iter().any(|value| answer(value) == Some(said)));
    let numbers = count(&others, is_number);
    let is_slip = numbers == 0 || (numbers == 1 && values.len() > SLIP_ONE_IN);
    others.is_empty() || (has_both && is_slip && REMARK_ONE_IN * others.len() <= values.len())
}

/// Whether the lists are like `[0, 1, 0]`, which would otherwise give every note the labels `0` and `1`.
fn are_flags(rows: &Rows<'_>) -> bool {
    let length = rows.kept.first().map_or(0, |(_, names)| names.len());
    length > 1
        && rows.kept.iter().all(|(_, names)| names.len() == length)
        && rows.names().all(|name| answer(name).is_some())
}

/// Among a few classes, one that cannot be learned and is rare in every corpus is a slip. Among many it is the tail.
fn set_stray_classes_aside(corpora: &mut [Rows<'_>]) {
    let mut classes: HashMap<&str, Vec<usize>> = HashMap::new();
    for (corpus, rows) in corpora.iter().enumerate() {
        rows.names().for_each(|name| classes.entry(name).or_insert_with(|| vec![0; corpora.len()])[corpus] += 1);
    }
    let is_stray = |counts: &Vec<usize>| {
        counts[0] <= 1 && counts.iter().zip(&*corpora).all(|(count, rows)| SLIP_ONE_IN * count < rows.kept.len())
    };
    let strays: BTreeSet<&str> = classes.iter().filter(|(_, counts)| is_stray(counts)).map(|(name, _)| *name).collect();
    if classes.len() > FEW_CLASSES || classes.len() < strays.len() + 2 {
        return;
    }
    for rows in corpora {
        rows.strays.extend(rows.kept.extract_if(.., |(_, names)| strays.contains(names[0])).map(|(row, _)| row));
    }
}

fn labelled(task: &Task, corpus: &Corpus, rows: &Rows<'_>) -> Result<(Labelled, Skipped)> {
    let index: HashMap<&str, usize> = task.labels().iter().map(String::as_str).zip(0..).collect();
    let labels = rows.kept.iter().map(|(_, names)| names.iter().map(|name| index[name]).collect()).collect();
    let kept = corpus.with_notes(rows.kept.iter().map(|&(row, _)| corpus.notes()[row].clone()));
    let blank = corpus.notes().iter().filter(|note| note.is_blank()).count();
    let (stray, first_stray) = (rows.strays.len(), rows.strays.first().map(|row| row + 1));
    let skipped =
        Skipped { blank, unlabelled: corpus.len() - blank - stray - kept.len(), unknown: 0, stray, first_stray };
    Ok((Labelled::new(task.clone(), kept, labels)?, skipped))
}

fn count(values: &[&str], is_counted: impl Fn(&str) -> bool) -> usize {
    values.iter().filter(|value| is_counted(value)).count()
}

fn bracketed(value: &str) -> Option<&str> {
    Some(value.strip_prefix('[')?.strip_suffix(']')?.trim())
}

/// What stands between each pair of quote marks. Python picks the kind of mark for each name, and JSON escapes it.
fn quoted(mut list: &str) -> Vec<&str> {
    let mut names = Vec::new();
    while let Some(start) = list.find(['"', '\'']) {
        let (mark, rest) = list[start..].split_at(1);
        let end = rest.match_indices(mark).map(|(at, _)| at).find(|&at| !rest[..at].ends_with('\\'));
        names.push(&rest[..end.unwrap_or(rest.len())]);
        list = end.map_or("", |end| &rest[end + 1..]);
    }
    names
}

fn file(corpus: &Corpus) -> String {
    corpus.name().unwrap_or("the corpus").to_owned()
}
