//! How good predictions are.

mod calibration;
mod change;
mod class;
mod ranking;
mod threshold;

use std::fmt;

use noteshift_core::{Error, Labelled, Predictions, Result, Task, TaskKind};
use rayon::prelude::*;
use serde::Serialize;

pub use self::calibration::CalibrationBin;
pub use self::change::{Collapse, MetricChange};
use self::class::Class;
pub use self::class::ClassMetrics;
pub use self::threshold::Threshold;
use super::bootstrap::{Bootstrap, Draws, Estimate};

/// A measure of predictions for which higher is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// The area under the ROC curve, which the prevalence of a label does not move.
    Auroc,
    /// Average precision.
    Auprc,
    /// The share of the notes predicted to have a label that do have it.
    Precision,
    /// The share of the notes with a label that are predicted to have it.
    Recall,
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auroc => "AUROC",
            Self::Auprc => "AUPRC",
            Self::Precision => "precision",
            Self::Recall => "recall",
        })
    }
}

/// Labelled notes, with what a model predicted for them.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Scored<'a> {
    pub(super) predictions: &'a Predictions,
    pub(super) truth: &'a Labelled,
    pub(super) threshold: Threshold,
}

impl<'a> Scored<'a> {
    /// Checks that there is a probability for each note and label.
    pub fn new(predictions: &'a Predictions, truth: &'a Labelled) -> Result<Self> {
        check_fit(predictions, truth)?;
        Ok(Self { predictions, truth, threshold: Threshold::default() })
    }

    /// The threshold for precision, recall and F1.
    pub fn with_threshold(self, threshold: Threshold) -> Self {
        Self { threshold, ..self }
    }
}

/// The figures for one set of notes. One that is undefined, such as AUROC where all notes are of one class, is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The number of notes.
    pub notes: usize,
    /// The number of groups that were resampled.
    pub groups: usize,
    /// How many notes the model did not read to their end.
    pub truncated: usize,
    /// How many labels some of the notes have and some lack. The means are over these.
    pub labels_scored: usize,
    /// The macro AUROC, by the rules of [`noteshift_math::macro_auroc`].
    pub auroc: Option<Estimate>,
    /// The mean of the labels' average precisions.
    pub auprc: Option<Estimate>,
    /// The mean F1 of the [`classes`](Self::classes) that occur.
    pub f1: Option<Estimate>,
    /// The squared error of the probabilities: summed over the classes of a multi-class task, otherwise their mean.
    pub brier: Option<Estimate>,
    /// The mean gap between predicted and observed over the [`calibration`](Self::calibration) bins, by their sizes.
    pub calibration_error: Option<f64>,
    /// The probabilities of all notes and labels, in ten bins of equal width. Empty bins are left out.
    pub calibration: Vec<CalibrationBin>,
    /// Each label, in the task's order. A binary task has a second entry, `not LABEL`, for the notes that lack it.
    pub classes: Vec<ClassMetrics>,
}

/// The [`Metrics`] of some predictions, with the resamples that it takes to compare them with others.
pub struct Evaluation {
    metrics: Metrics,
    task: Task,
    bootstrap: Bootstrap,
    areas: Vec<Area>,
    classes: Vec<Class>,
}

/// One of the AUROCs that the macro AUROC averages.
struct Area {
    /// The label, and the class that it is told from. Outside multi-class tasks both are the label.
    labels: [usize; 2],
    draws: Draws,
}

impl Evaluation {
    /// Computes every figure, on the real notes and in each resample.
    pub fn new(scored: Scored<'_>, bootstrap: Bootstrap) -> Self {
        let Scored { predictions, truth, threshold } = scored;
        let (task, resamples) = (truth.task(), bootstrap.resample(truth));
        let (scores, predicted) = (predictions.view(), threshold.apply(predictions, task));
        let labels = 0..task.labels().len();
        let class_of = |label: usize| {
            let has = |labels: &Vec<usize>| labels.binary_search(&label).is_ok();
            let note = |row: usize| (scores[[row, label]], has(&truth.labels()[row]), has(&predicted[row]));
            Class::new(&task.labels()[label], (0..truth.len()).map(note).collect(), &resamples)
        };
        let mut classes: Vec<Class> = labels.clone().into_par_iter().map(class_of).collect();
        let scored: Vec<usize> = labels.filter(|&label| classes[label].metrics.auroc.is_some()).collect();
        if task.kind() == TaskKind::Binary {
            let note = |row: usize| (-scores[[row, 0]], truth.labels()[row].is_empty(), predicted[row].is_empty());
            let name = format!("not {}", task.labels()[0]);
            classes.push(Class::new(&name, (0..truth.len()).map(note).collect(), &resamples));
        }

        let area = |labels: [usize; 2]| match task.kind() {
            TaskKind::MultiClass => Area { labels, draws: ranking::one_versus_one(scores, truth, labels, &resamples) },
            _ => Area { labels, draws: classes[labels[0]].auroc.clone() },
        };
        let areas: Vec<Area> = rivals(task, &scored).into_par_iter().map(area).collect();
        let estimate = |draws: Option<Draws>| Estimate::of(&draws?);
        let calibration = calibration::bins(scores, truth);
        let metrics = Metrics {
            notes: truth.len(),
            groups: truth.units().len(),
            truncated: predictions.truncated(),
            labels_scored: scored.len(),
            auroc: estimate(mean(areas.iter().map(|area| &area.draws))),
            auprc: estimate(mean(scored.iter().map(|&label| &classes[label].auprc))),
            f1: estimate(mean(classes.iter().filter(|class| class.metrics.notes > 0).map(|class| &class.f1))),
            brier: Estimate::of(&resamples.mean(&calibration::squared_errors(scores, truth))),
            calibration_error: calibration::error(&calibration),
            calibration,
            classes: classes.iter().map(|class| class.metrics.clone()).collect(),
        };
        Self { metrics, task: task.clone(), bootstrap, areas, classes }
    }

    /// The figures.
    pub fn metrics(&self) -> &Metrics {
        &self.metrics
    }
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Evaluation").field(&self.metrics).finish()
    }
}

fn check_fit(predictions: &Predictions, truth: &Labelled) -> Result<()> {
    Error::check_shape("predictions", truth.len(), predictions.len())?;
    Error::check_shape("probabilities for each note", truth.task().labels().len(), predictions.view().ncols())
}

/// The [`Area::labels`] that make up the macro AUROC over these labels.
pub(super) fn rivals(task: &Task, labels: &[usize]) -> Vec<[usize; 2]> {
    if task.kind() != TaskKind::MultiClass {
        return labels.iter().map(|&label| [label; 2]).collect();
    }
    labels.iter().flat_map(|&x| labels.iter().filter(move |&&y| y != x).map(move |&y| [x, y])).collect()
}

/// Each draw's mean over the labels that it can score.
fn mean<'a>(labels: impl Iterator<Item = &'a Draws>) -> Option<Draws> {
    let labels: Vec<&Draws> = labels.collect();
    let mut means = Draws::from_shape_fn(labels.first()?.len(), |draw| finite_mean(labels.iter().map(|x| x[draw])));
    if labels.len() > 2 {
        // Unseen notes pull each rare label towards chance. Over many that adds up, so only the spread is kept.
        let offset = means[0] - finite_mean(means.iter().copied());
        means.iter_mut().skip(1).for_each(|mean| *mean = (*mean + offset).clamp(0.0, 1.0));
    }
    Some(means)
}

fn finite_mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.filter(|x| x.is_finite()).fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}
