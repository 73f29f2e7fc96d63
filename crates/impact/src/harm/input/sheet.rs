//! The sheet in which a person labels some notes.

use std::collections::HashMap;
use std::path::Path;

use noteshift_core::{Corpus, Note, Result, cell_value};
use noteshift_eval::outcome::LabelColumn;
use noteshift_io::{Error as IoError, Reader};
use serde::Serialize;

use super::columns::read_labels;
use crate::{ImpactError, ScoredNotes};

const LABEL: &str = "label";
const KEY: &str = "key";
/// A spreadsheet's cell holds 32,767 units of UTF-16.
const MOST_BYTES: usize = 32_000;

/// Notes to label, as a CSV file with `id`, an empty `label`, `key` and `text`.
///
/// A spreadsheet may turn an id into a number or a date, so rows are matched by the key, which it leaves alone. The scores
/// are left out, so that they do not sway the reader.
#[derive(Clone, Debug)]
pub struct LabelSheet {
    rows: Vec<(Note, String)>,
}

/// What a filled sheet held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SheetCount {
    /// The rows whose label was used.
    pub filled: usize,
    /// The rows with no label, or one that could not be read.
    pub unfilled: usize,
}

impl LabelSheet {
    pub(in crate::harm) fn new(corpus: &Corpus, rows: &[usize]) -> Self {
        let keys = keys(corpus);
        Self { rows: rows.iter().map(|&row| (corpus.notes()[row].clone(), keys[row].clone())).collect() }
    }

    /// The notes, in the sheet's order.
    pub fn notes(&self) -> impl ExactSizeIterator<Item = &Note> {
        self.rows.iter().map(|(note, _)| note)
    }

    /// Refuses a path that holds anything but an unfilled sheet.
    pub fn check_free(path: &Path) -> Result<()> {
        let is_unfilled = |sheet: Corpus| sheet.notes().iter().all(Note::is_blank);
        if path.metadata().is_ok_and(|file| file.len() > 0) && !open(path).is_ok_and(is_unfilled) {
            return Err(ImpactError::SheetInUse { file: path.display().to_string() }.into());
        }
        Ok(())
    }

    /// Writes the file, unless [that would lose labels](Self::check_free). It holds the notes' text.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Self::check_free(path.as_ref())?;
        noteshift_io::write_csv(path, |file| {
            file.row(["id", LABEL, KEY, "text"])?;
            for (note, key) in &self.rows {
                let (shown, rest) = note.text().split_at(note.text().floor_char_boundary(MOST_BYTES));
                let mark = if rest.is_empty() { "" } else { " [the rest does not fit a cell]" };
                file.row([note.id(), "", key, &format!("{shown}{mark}")])?;
            }
            Ok(())
        })
    }
}

impl ScoredNotes {
    /// Adds the labels of a filled [`LabelSheet`], or of any table with `id` and `label`. They replace the notes' own.
    pub fn with_sheet(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let sheet = open(path.as_ref())?;
        let labels = read_labels(&sheet, LABEL, &LabelColumn::new(LABEL), &self.task().clone(), &mut self.remarks)?;
        let by_key: HashMap<String, usize> = keys(self.corpus()).into_iter().zip(0..).collect();
        let mut by_id: HashMap<&str, Vec<usize>> = HashMap::new();
        self.corpus()
            .notes()
            .iter()
            .zip(0..)
            .for_each(|(note, row)| by_id.entry(bare(note.id())).or_default().push(row));

        let mut given: HashMap<usize, &Vec<usize>> = HashMap::new();
        for (index, (entry, labels)) in sheet.notes().iter().zip(&labels).enumerate() {
            let Some(labels) = labels else { continue };
            let refuse =
                |problem| ImpactError::Sheet { file: path.as_ref().display().to_string(), record: index + 1, problem };
            let row = match (entry.attribute(KEY).and_then(cell_value), by_id.get(bare(entry.id())).map(Vec::as_slice))
            {
                (Some(key), _) => *by_key.get(key).ok_or_else(|| {
                    refuse(
                        "its key is of no scored current note, so the sheet is of another file or the note has changed",
                    )
                })?,
                (None, Some(&[row])) => row,
                (None, Some(_)) => {
                    return Err(refuse("several current notes have its id; keep the column `key`").into());
                }
                (None, None) => return Err(refuse("no scored current note has its id; keep the column `key`").into()),
            };
            if given.insert(row, labels).is_some_and(|earlier| earlier != labels) {
                return Err(refuse("an earlier row gives the same note another label").into());
            }
        }
        given.iter().for_each(|(&row, &labels)| self.labels[row] = Some(labels.clone()));
        let filled = labels.iter().flatten().count();
        self.sheet = Some(SheetCount { filled, unfilled: sheet.len() - filled });
        Ok(self)
    }
}

/// The sheet's rows, with their labels as their text.
fn open(path: &Path) -> Result<Corpus, IoError> {
    let read = |reader: Reader| match reader.clone().with_attribute(KEY).read(path) {
        Err(IoError::MissingColumn { .. }) => reader.with_id_column("id").read(path),
        read => read,
    };
    let reader = Reader::new().with_text_column(LABEL).with_attribute(LABEL).without_groups();
    match read(reader.clone()) {
        // What Excel's plain "CSV" is.
        Err(IoError::Encoding { .. }) => read(reader.with_encoding("windows-1252")?),
        read => read,
    }
}

/// A name for each note that no spreadsheet takes for a number, and that does not depend on the other notes.
fn keys(corpus: &Corpus) -> Vec<String> {
    let mut copies: HashMap<(&str, &str), u64> = HashMap::new();
    let key = |note: &'_ Note, copy: u64| {
        let mut hasher = blake3::Hasher::new();
        hasher.update(note.id().as_bytes()).update(&copy.to_le_bytes()).update(note.text().as_bytes());
        format!("n{}", &hasher.finalize().to_hex()[..14])
    };
    let keys = corpus
        .notes()
        .iter()
        .map(|note| key(note, *copies.entry((note.id(), note.text())).and_modify(|copy| *copy += 1).or_default()));
    keys.collect()
}

/// What is left of an id once it has been guarded against formulas, or read as a number.
fn bare(id: &str) -> &str {
    let id = cell_value(id).unwrap_or(id).trim_start_matches('\'');
    if id.bytes().all(|byte| byte.is_ascii_digit()) { id.trim_start_matches('0') } else { id }
}
