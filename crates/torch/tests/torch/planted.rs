//! Tasks whose labels follow from planted words, in the vocabulary of the tiny BERT.

use noteshift_core::{Labelled, Note, Predictions, Predictor, Silent, Task, TaskKind, Training};
use noteshift_torch::{Bert, Classifier, Recipe};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::support::*;

pub(crate) const KINDS: [fn(Bert) -> Classifier; 2] = [Classifier::finetune, Classifier::proto];

/// Notes of one or two windows. The labels are "fever" and "cough", and "well" for a class that has neither.
pub(crate) fn notes(kind: TaskKind, count: usize, seed: u64) -> Labelled {
    let mut rng = noteshift_math::rng(seed, "planted");
    let names = match kind {
        TaskKind::Binary => &["fever"][..],
        TaskKind::MultiLabel => &["fever", "cough"],
        _ => &["fever", "cough", "well"],
    };
    let note = |row: usize| {
        let labels: Vec<usize> = match kind {
            TaskKind::MultiClass => vec![rng.random_range(0..3)],
            _ => (0..names.len()).filter(|_| rng.random_bool(0.4)).collect(),
        };
        let length = rng.random_range(6..22);
        let mut words: Vec<&str> =
            (0..length).map(|_| *["the", "and", "was", "with", "day"].choose(&mut rng).unwrap()).collect();
        words.extend(labels.iter().filter(|&&label| label < 2).map(|&label| names[label]));
        words.shuffle(&mut rng);
        (Note::new(format!("note {row}"), words.join(" ")), labels)
    };
    let (corpus, labels): (Vec<_>, Vec<_>) = (0..count).map(note).unzip();
    let task = Task::new("fever", kind, names.iter().copied()).unwrap();
    Labelled::new(task, corpus.into_iter().collect(), labels).unwrap()
}

pub(crate) fn training(kind: TaskKind, count: usize) -> Training {
    Training::new(notes(kind, count, 1), notes(kind, count / 2, 2)).unwrap()
}

pub(crate) fn tiny() -> Bert {
    in_f32(fixture("training/untrained")).build().unwrap()
}

/// A random encoder has everything to learn.
pub(crate) fn from_scratch() -> Recipe {
    Recipe::new()
        .with_layers(usize::MAX)
        .with_learning_rate(0.003)
        .with_head_learning_rate(0.01)
        .with_epochs(5)
        .with_batch(8)
}

pub(crate) fn predict(model: &dyn Predictor, notes: &Labelled) -> Predictions {
    model.predict(&notes.corpus().texts(), &Silent).unwrap()
}
