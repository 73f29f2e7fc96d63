//! What a `proto` model has learned, for people and for programs.

use noteshift_core::{OutcomeError, Result};
use noteshift_eval::outcome::SavedModel;
use noteshift_report::{Table, printable_json};
use serde_json::Value;

/// The words and notes that a `proto` model has learned for each label.
#[derive(Clone)]
pub struct Prototypes {
    json: Value,
    table: Table,
}

impl Prototypes {
    /// Reads them from a saved model, which needs the feature `torch`.
    pub fn of(saved: &SavedModel) -> Result<Self> {
        match saved.card().kind() {
            "proto" => Self::load(saved),
            other => Err(OutcomeError::other_kind(other, "proto, the only kind that has prototypes").into()),
        }
    }

    #[cfg(feature = "torch")]
    fn load(saved: &SavedModel) -> Result<Self> {
        use noteshift_torch::{Device, Prototype, TrainedClassifier};

        let model = TrainedClassifier::load(saved.card(), saved.files(), Device::Cpu)?;
        let row = |prototype: &Prototype| {
            let words: Vec<&str> = prototype.words.iter().map(|word| word.word.as_str()).collect();
            let ids: Vec<&str> = prototype.notes.iter().map(|note| note.id.as_str()).collect();
            [prototype.label.as_str().into(), words.join(", ").into(), ids.join(", ").into()]
        };
        let table = Table::new("", ["label", "attended words", "prototypical notes"]);
        Ok(Self {
            json: serde_json::json!({"schema": 1, "prototypes": model.prototypes()}),
            table: table.with_rows(model.prototypes().iter().map(row)),
        })
    }

    #[cfg(not(feature = "torch"))]
    fn load(_: &SavedModel) -> Result<Self> {
        Err(noteshift_core::Error::not_built("a proto model", "torch"))
    }

    /// Indented JSON, with each word's attention and each note's spans.
    pub fn json(&self) -> String {
        printable_json(&self.json)
    }

    /// The words, and the notes' ids, for people.
    pub fn to_table(&self) -> Table {
        self.table.clone()
    }
}

impl std::fmt::Debug for Prototypes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prototypes").finish_non_exhaustive()
    }
}
