//! From a user's files to the notes that one model is trained on.

use noteshift_core::{Corpus, Labelled, Result, Tally, Training};
use noteshift_eval::outcome::{LabelColumn, Skipped};

/// Labelled notes to train on, and perhaps others for validation. Notes that were copied forward stay together.
#[derive(Clone, Debug)]
pub struct TrainingNotes {
    tally: Tally,
    read: Vec<(Labelled, Skipped)>,
}

impl TrainingNotes {
    /// Reads the labels of both sets from one column.
    pub fn new(train: &Corpus, validation: Option<&Corpus>, column: &LabelColumn) -> Result<Self> {
        let tied = noteshift_text::tie_copies(&Vec::from_iter([train].into_iter().chain(validation)));
        let tied: Vec<&Corpus> = tied.iter().map(AsRef::as_ref).collect();
        Ok(Self { tally: Tally::of(tied[0]), read: column.read(&tied)? })
    }

    /// The counts and groups of the notes to train on, labelled or not.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// What was left out of the notes to train on, and then of any for validation.
    pub fn skipped(&self) -> impl Iterator<Item = &Skipped> {
        self.read.iter().map(|(_, skipped)| skipped)
    }

    /// Both sets. If none was given for validation, this `share` of the notes is held out for it.
    pub fn split(mut self, share: f64, seed: u64) -> Result<Training> {
        let (notes, _) = self.read.remove(0);
        match self.read.pop() {
            Some((validation, _)) => Training::new(notes, validation),
            None => Training::split(&notes, share, seed),
        }
    }
}
