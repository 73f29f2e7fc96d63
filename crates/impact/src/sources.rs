//! From a user's files to training and test sets.

use std::collections::BTreeMap;

use noteshift_core::{Corpus, Error, Labelled, Note, Result, Training, cell_value};
use noteshift_eval::outcome::LabelColumn;

use crate::test_sets::{TestSets, remarks, renamed};

/// The share of the training file that is held out when no reference notes are given.
const REFERENCE_SHARE: f64 = 0.25;
/// More sets than this come from a column of dates or ids, not of years or wards.
const MOST_SETS: usize = 100;

/// Notes to train on and notes to score, with their labels still in an attribute.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sources {
    train: Corpus,
    validation: Option<Corpus>,
    reference: Option<Corpus>,
    others: Vec<Corpus>,
}

impl Sources {
    /// Trains on `train`, and scores each of `others`.
    pub fn new(train: Corpus, others: Vec<Corpus>) -> Self {
        Self { train, validation: None, reference: None, others }
    }

    /// Divides one corpus by an attribute, such as the year. The notes that have one of the values `train_on` are
    /// trained on. Every other value, and having none, makes a set to score.
    pub fn split_by(corpus: &Corpus, attribute: &str, train_on: &[impl AsRef<str>]) -> Result<Self> {
        let tidy = |value: &str| cell_value(value).unwrap_or("missing").to_owned();
        let mut sets: BTreeMap<String, Vec<Note>> = BTreeMap::new();
        for note in corpus.notes() {
            sets.entry(tidy(note.attribute(attribute).unwrap_or_default())).or_default().push(note.clone());
        }
        if sets.len() > MOST_SETS {
            return Err(Error::setting(
                "split by",
                format!("gives {} sets, and at most {MOST_SETS} are scored", sets.len()),
            ));
        }
        let wanted: Vec<String> = train_on.iter().map(|value| tidy(value.as_ref())).collect();
        if let Some(value) = wanted.iter().find(|value| !sets.contains_key(*value)) {
            return Err(Error::setting("train_on", format!("names {value:?}, which no note has in `{attribute}`")));
        }
        let train = corpus.with_notes(wanted.iter().filter_map(|value| sets.remove(value)).flatten());
        let mut sets = Vec::from_iter(sets);
        sets.sort_by_key(|(value, _)| value.parse::<i64>().unwrap_or(i64::MAX));
        let others =
            sets.into_iter().map(|(value, notes)| corpus.with_notes(notes).with_name(format!("{attribute} {value}")));
        Ok(Self::new(train.with_name(format!("{attribute} {}", wanted.join(", "))), others.collect()))
    }

    /// The notes on which to choose settings. By default they are [split](Training::split) from the training notes.
    pub fn with_validation(self, validation: Corpus) -> Self {
        Self { validation: Some(validation), ..self }
    }

    /// The notes that the others are compared with. By default a quarter of the training notes is held out for that.
    pub fn with_reference(self, reference: Corpus) -> Self {
        Self { reference: Some(reference), ..self }
    }

    /// Reads one task's labels. The task has the labels of every set, whether or not it is trained on.
    pub fn label(&self, column: &LabelColumn, seed: u64) -> Result<(Training, TestSets)> {
        let corpora = [&self.train].into_iter().chain(&self.validation).chain(&self.reference).chain(&self.others);
        let corpora = noteshift_text::tie_copies(&corpora.collect::<Vec<_>>());
        let read = column.read(&corpora.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
        let remarks = remarks(&read);
        let mut sets: Vec<Labelled> = read.into_iter().map(|(notes, _)| notes).collect();
        let mut train = sets.remove(0);
        let validation = self.validation.is_some().then(|| sets.remove(0));
        if self.reference.is_none() {
            let held_out = Training::split(&train, REFERENCE_SHARE, seed)?;
            sets.insert(0, renamed(held_out.validation(), "held out")?);
            train = held_out.train().clone();
        }
        let training = match validation {
            Some(validation) => Training::new(train, validation)?,
            None => Training::split(&train, Training::VALIDATION_SHARE, seed)?,
        };
        Ok((training, TestSets { sets, codings: None, remarks }))
    }
}
