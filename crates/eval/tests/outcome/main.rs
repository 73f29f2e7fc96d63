//! Outcome models and their metrics, through the public API.

mod column;
mod metrics;
mod probe;
mod rare;
mod saved;
mod split;
mod why;

use ndarray::Array2;
use noteshift_core::{Embeddings, Encoder, EncoderInfo, Labelled, Note, Predictions, Progress, Result, Task, TaskKind};
use noteshift_eval::outcome::{Bootstrap, Evaluation, Scored};
use serde::de::DeserializeOwned;

/// A part of what scripts/reference/metrics.py printed.
fn reference<T: DeserializeOwned>(pointer: &str) -> T {
    let all: serde_json::Value = serde_json::from_str(include_str!("fixtures/metrics.json")).unwrap();
    T::deserialize(all.pointer(pointer).unwrap()).unwrap()
}

fn matrix(rows: &[Vec<f32>]) -> Array2<f32> {
    Array2::from_shape_vec((rows.len(), rows.first().map_or(1, Vec::len)), rows.concat()).unwrap()
}

fn task(kind: TaskKind, labels: usize) -> Task {
    Task::new("outcome", kind, (0..labels).map(|label| format!("label {label}"))).unwrap()
}

fn labelled(task: Task, notes: impl IntoIterator<Item = (String, Vec<usize>)>) -> Labelled {
    let (texts, labels): (Vec<_>, Vec<_>) = notes.into_iter().unzip();
    let notes = texts.into_iter().enumerate().map(|(row, text)| Note::new(row.to_string(), text));
    Labelled::new(task, notes.collect(), labels).unwrap()
}

fn evaluate(predictions: &Predictions, truth: &Labelled) -> Evaluation {
    Evaluation::new(Scored::new(predictions, truth).unwrap(), Bootstrap::default())
}

/// Reads a text that is a JSON list as its vector.
struct Literal(EncoderInfo);

impl Literal {
    fn new() -> Self {
        Self(EncoderInfo::new("literal"))
    }
}

impl Encoder for Literal {
    fn info(&self) -> EncoderInfo {
        self.0.clone()
    }

    fn encode(&self, texts: &[&str], _: &dyn Progress) -> Result<Embeddings> {
        Embeddings::new(matrix(&texts.iter().map(|text| serde_json::from_str(text).unwrap()).collect::<Vec<_>>()))
    }
}

/// The reference's vectors and classes, as a task with `labels` labels of which three occur.
fn vectors(kind: TaskKind, labels: usize) -> Labelled {
    let texts = reference::<Vec<Vec<f32>>>("/regression/vectors").into_iter().map(|vector| format!("{vector:?}"));
    labelled(task(kind, labels), texts.zip(reference::<Vec<usize>>("/regression/classes").into_iter().map(|x| vec![x])))
}
