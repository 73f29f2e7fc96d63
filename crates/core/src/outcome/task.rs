//! What a model predicts.

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How many labels a note has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TaskKind {
    /// There is one label, which a note has or lacks.
    Binary,
    /// A note has exactly one of the labels, so its probabilities sum to 1.
    MultiClass,
    /// A note has any number of the labels.
    MultiLabel,
}

impl fmt::Display for TaskKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Binary => "binary",
            Self::MultiClass => "multi-class",
            Self::MultiLabel => "multi-label",
        })
    }
}

/// A named outcome and its labels. Everywhere else a label is its index in [`labels`](Self::labels).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Task {
    name: String,
    kind: TaskKind,
    labels: Vec<String>,
}

#[derive(Deserialize)]
struct Unchecked {
    name: String,
    kind: TaskKind,
    labels: Vec<String>,
}

impl TryFrom<Unchecked> for Task {
    type Error = Error;

    fn try_from(task: Unchecked) -> Result<Self> {
        Self::new(task.name, task.kind, task.labels)
    }
}

impl Task {
    /// A task with distinct labels: one if it is binary, at least two if multi-class, at least one if multi-label.
    pub fn new(
        name: impl Into<String>,
        kind: TaskKind,
        labels: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self> {
        let labels: Vec<String> = labels.into_iter().map(Into::into).collect();
        let fits = match kind {
            TaskKind::Binary => labels.len() == 1,
            TaskKind::MultiClass => labels.len() >= 2,
            TaskKind::MultiLabel => !labels.is_empty(),
        };
        if !fits {
            return Err(Error::setting("labels", format!("cannot hold {} for a {kind} task", labels.len())));
        }
        if labels.iter().collect::<HashSet<_>>().len() < labels.len() {
            return Err(Error::setting("labels", "must not name a label twice"));
        }
        Ok(Self { name: name.into(), kind, labels })
    }

    /// A binary task whose one label has the task's name.
    pub fn binary(name: impl Into<String>) -> Self {
        let name = name.into();
        Self { labels: vec![name.clone()], name, kind: TaskKind::Binary }
    }

    /// The outcome's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many labels a note has.
    pub fn kind(&self) -> TaskKind {
        self.kind
    }

    /// The labels' names, in the order of a prediction's columns.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }
}
