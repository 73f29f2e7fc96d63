//! One model's figures on two sets of notes, compared.

use noteshift_core::{Error, OutcomeError, Result};
use serde::Serialize;

use super::class::Class;
use super::{Evaluation, Measure, finite_mean, mean};
use crate::outcome::bootstrap::{Draws, Estimate};

/// An AUROC that falls by no more than this has held.
const AUROC_HOLDS: f64 = 0.02;
/// A precision that keeps no more than this share has collapsed.
const COLLAPSED: f64 = 2.0 / 3.0;
/// With fewer notes of a label than this, resampling says too little to raise the flag.
const FEWEST_NOTES: usize = 5;

/// Figures on new notes less those on reference notes, so that a drop is negative.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MetricChange {
    /// The change in macro AUROC, each set of notes over the labels that it can score.
    pub auroc: Option<Estimate>,
    /// How many labels both can score.
    pub shared_labels: usize,
    /// The change in macro AUROC over those labels alone.
    pub shared_auroc: Option<Estimate>,
    /// The change in mean average precision over those labels.
    pub shared_auprc: Option<Estimate>,
    /// The change in mean precision, over those of them that are predicted on both sides.
    pub shared_precision: Option<Estimate>,
    /// The change in mean recall, over the labels that both can score.
    pub shared_recall: Option<Estimate>,
    /// The labels whose ranking held while their precision collapsed.
    pub collapses: Vec<Collapse>,
}

impl MetricChange {
    /// Each measure that fell by more than its interval, with its change on the shared labels.
    pub fn falls(&self) -> impl Iterator<Item = (Measure, Estimate)> {
        let changes = [
            (Measure::Auroc, self.shared_auroc),
            (Measure::Auprc, self.shared_auprc),
            (Measure::Precision, self.shared_precision),
            (Measure::Recall, self.shared_recall),
        ];
        changes.into_iter().filter_map(|(measure, change)| Some((measure, change.filter(|x| x.interval.high < 0.0)?)))
    }

    /// Whether any measure [fell](Self::falls), or some label's precision collapsed.
    pub fn is_drop(&self) -> bool {
        self.falls().next().is_some() || !self.collapses.is_empty()
    }
}

/// The case that AUROC hides: it holds, while far more of the model's alarms are false.
///
/// The label's AUROC fell by at most 0.02, or within its interval. Its precision lost at least a third, by more than
/// chance would among this many labels. Where the label is too seldom predicted for that, average precision stands in.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Collapse {
    /// The label.
    pub label: String,
    /// What collapsed.
    pub measure: Measure,
    /// Its value on the reference notes.
    pub before: f64,
    /// Its value on the new notes.
    pub after: f64,
}

impl Evaluation {
    /// Compares with an evaluation of the same task under the same [`Bootstrap`](crate::outcome::Bootstrap).
    pub fn change_from(&self, reference: &Self) -> Result<MetricChange> {
        if self.task != reference.task {
            return Err(OutcomeError::other_task(&self.task).into());
        }
        if self.bootstrap != reference.bootstrap {
            return Err(Error::setting("bootstrap", "must be the same for evaluations that are compared"));
        }
        let is_shared = |label: &usize| [self, reference].iter().all(|of| of.classes[*label].metrics.auroc.is_some());
        let shared: Vec<usize> = (0..self.task.labels().len()).filter(is_shared).collect();
        let change = |figure: &dyn Fn(&Self) -> Option<Draws>| Estimate::of(&(figure(self)? - figure(reference)?));
        let collapse = |&label: &usize| collapse(&reference.classes[label], &self.classes[label], shared.len());
        let is_predicted =
            |label: &&usize| [self, reference].iter().all(|of| of.classes[**label].metrics.predicted > 0);
        Ok(MetricChange {
            auroc: change(&|of| mean(of.areas.iter().map(|area| &area.draws))),
            shared_labels: shared.len(),
            shared_auroc: change(&|of| {
                mean(of.areas.iter().filter(|area| area.labels.iter().all(is_shared)).map(|area| &area.draws))
            }),
            shared_auprc: change(&|of| mean(shared.iter().map(|&label| &of.classes[label].auprc))),
            shared_precision: change(&|of| mean(shared.iter().filter(is_predicted).map(|&x| &of.classes[x].precision))),
            shared_recall: change(&|of| mean(shared.iter().map(|&label| &of.classes[label].recall))),
            collapses: shared.iter().filter_map(collapse).collect(),
        })
    }
}

fn collapse(before: &Class, after: &Class, labels: usize) -> Option<Collapse> {
    let ranking = Estimate::of(&(&after.auroc - &before.auroc))?;
    let has_held = ranking.value >= -AUROC_HOLDS || ranking.interval.high >= 0.0;
    if !has_held || before.metrics.notes.min(after.metrics.notes) < FEWEST_NOTES {
        return None;
    }
    let (measure, old, new) = if before.metrics.predicted.min(after.metrics.predicted) >= FEWEST_NOTES {
        (Measure::Precision, &before.precision, &after.precision)
    } else {
        (Measure::Auprc, &before.auprc, &after.auprc)
    };
    let fall = old - new;
    let spread = finite_mean(fall.iter().map(|draw| (draw - fall[0]).powi(2))).sqrt();
    // A normal deviate passes this bound with a chance well below 0.05 / labels.
    let bound = (2.0 * (20.0 * labels as f64).ln()).sqrt();
    let has_collapsed = new[0] <= COLLAPSED * old[0] && fall[0] > bound * spread;
    has_collapsed.then(|| Collapse { label: after.metrics.label.clone(), measure, before: old[0], after: new[0] })
}
