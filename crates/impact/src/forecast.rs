//! What a model predicts for each note, for people and for programs.

use std::path::Path;

use noteshift_core::ndarray::ArrayView1;
use noteshift_core::{Corpus, Error, Note, Predictions, Predictor, Progress, Result};
use noteshift_report::{Cell, Table, printable_json};
use serde_json::{Map, json};

/// A table of more labels than this would not fit a terminal.
const MOST_COLUMNS: usize = 5;

/// A model's probability of each label for each note, in the corpus's order.
#[derive(Clone, Debug)]
pub struct Forecast {
    ids: Vec<String>,
    labels: Vec<String>,
    predictions: Predictions,
}

impl Forecast {
    /// Predicts, and warns of notes that are blank or were not read to their end.
    pub fn new(model: &dyn Predictor, corpus: &Corpus, progress: &dyn Progress) -> Result<Self> {
        let (predictions, labels) = (model.predict(&corpus.texts(), progress)?, model.card().task().labels().to_vec());
        Error::check_shape("rows of predictions", corpus.len(), predictions.view().nrows())?;
        Error::check_shape("probabilities for each note", labels.len(), predictions.view().ncols())?;
        let (blank, cut) = (corpus.notes().iter().filter(|note| note.is_blank()).count(), predictions.truncated());
        if blank + cut > 0 {
            progress.warn(&format!("{blank} notes are blank, and {cut} were not read to their end"));
        }
        Ok(Self { ids: corpus.notes().iter().map(Note::id).map(str::to_owned).collect(), labels, predictions })
    }

    /// A list of `{"id", "scores": {LABEL: probability}}`, indented and safe to print.
    pub fn json(&self) -> String {
        let entry = |(id, row): (&str, ArrayView1<'_, f32>)| {
            let scores: Map<_, _> =
                self.labels.iter().cloned().zip(row.iter().map(|&score| shortest(score).into())).collect();
            json!({"id": id, "scores": scores})
        };
        printable_json(&self.rows().map(entry).collect())
    }

    /// Writes a CSV file with `id` and a column for each label.
    pub fn write_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        noteshift_io::write_csv(path, |file| {
            file.row(self.header())?;
            let cells = |(id, row): (&str, ArrayView1<'_, f32>)| {
                Vec::from_iter([id.to_owned()].into_iter().chain(row.iter().map(f32::to_string)))
            };
            Ok(self.rows().try_for_each(|row| file.row(cells(row)))?)
        })
    }

    /// Every label, or of more than five the likeliest, for people.
    pub fn to_table(&self) -> Table {
        if self.labels.len() > MOST_COLUMNS {
            let rows = self.rows().map(|(id, scores)| [id.into(), self.likeliest(scores).into()]);
            return Table::new("", ["id", "likeliest labels"])
                .with_rows(rows)
                .with_note("--json and --out give every label.");
        }
        let cell = |&score: &f32| Cell::number(shortest(score), 3);
        let rows = self.rows().map(|(id, scores)| [id.into()].into_iter().chain(scores.into_iter().map(cell)));
        Table::new("", self.header()).with_rows(rows)
    }

    fn likeliest(&self, scores: ArrayView1<'_, f32>) -> String {
        let mut ranked: Vec<_> = self.labels.iter().zip(scores).collect();
        ranked.sort_by(|x, y| y.1.total_cmp(x.1));
        let top: Vec<_> = ranked[..MOST_COLUMNS].iter().map(|(label, score)| format!("{label} {score:.2}")).collect();
        top.join(", ")
    }

    fn header(&self) -> impl Iterator<Item = &str> {
        ["id"].into_iter().chain(self.labels.iter().map(String::as_str))
    }

    fn rows(&self) -> impl Iterator<Item = (&str, ArrayView1<'_, f32>)> {
        self.ids.iter().map(String::as_str).zip(self.predictions.view().into_outer_iter())
    }
}

/// The same number, without the digits that widening would add.
fn shortest(score: f32) -> f64 {
    score.to_string().parse().unwrap_or(score.into())
}
