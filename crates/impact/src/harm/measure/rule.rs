//! Which labels are judged, and which scores raise an alert.

use noteshift_core::{Error, OutcomeError, Result, Task, TaskKind};
use noteshift_eval::outcome::Threshold;
use serde::{Deserialize, Serialize};

use super::Ranking;
use crate::harm::input::Scale;
use crate::{ImpactError, ScoredNotes};

/// With fewer notes of a class, the reference says next to nothing about what a score means.
const FEWEST_OF_A_CLASS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::harm) struct DecisionRule {
    pub(in crate::harm) task: Task,
    /// The labels that enough reference notes have, and lack.
    pub(in crate::harm) labels: Vec<usize>,
    /// For each of the task's labels. A multi-class task has none, since its highest score is its choice.
    pub(in crate::harm) thresholds: Vec<f64>,
    scales: Vec<Scale>,
}

impl DecisionRule {
    /// Takes no threshold, one for all labels, or one for each.
    pub(in crate::harm) fn new(reference: &ScoredNotes, thresholds: &[f64]) -> Result<Self> {
        let (task, notes) = (reference.task().clone(), reference.corpus().len());
        let all = 0..task.labels().len();
        let positives = |label: usize| reference.truth(label).iter().filter(|&&has| has == Some(true)).count();
        let is_common = |&label: &usize| positives(label).min(notes - positives(label)) >= FEWEST_OF_A_CLASS;
        let labels: Vec<usize> = all.clone().filter(is_common).collect();
        if labels.is_empty() {
            let (label, fewest) = (task.labels()[0].clone(), FEWEST_OF_A_CLASS);
            return Err(ImpactError::TooFewPositives { label, positives: positives(0), notes, fewest }.into());
        }
        let scales: Vec<Scale> = reference.scores().iter().map(|scores| Scale::of(scores)).collect();
        let are_probabilities = scales.iter().all(Scale::is_probability);
        let refuse = |problem: &str| Err(Error::setting("threshold", problem));
        let thresholds = match thresholds {
            [] if task.kind() == TaskKind::MultiClass => Vec::new(),
            _ if task.kind() == TaskKind::MultiClass => {
                return refuse("has no use in a multi-class task, where the highest score is the model's choice");
            }
            [] if are_probabilities => vec![Threshold::default().probability().into(); all.len()],
            [] => return refuse("must be given, since the scores are not probabilities from 0 to 1"),
            _ if !thresholds.iter().all(|x| x.is_finite() && (!are_probabilities || (0.0..=1.0).contains(x))) => {
                return refuse("must be a number, and from 0 to 1 if the scores are");
            }
            [threshold] => vec![*threshold; all.len()],
            _ if thresholds.len() == all.len() => thresholds.to_vec(),
            _ => return refuse("must be given once, or once for each column of scores"),
        };
        Ok(Self { task, labels, thresholds, scales })
    }

    /// Refuses notes of another task, or with scores on another scale.
    pub(in crate::harm) fn check(&self, current: &ScoredNotes) -> Result<()> {
        if *current.task() != self.task {
            return Err(OutcomeError::other_task(&self.task).into());
        }
        match self.scales.iter().zip(current.scores()).position(|(scale, scores)| !scale.fits(scores)) {
            Some(label) => Err(ImpactError::OtherScale { label: self.task.labels()[label].clone() }.into()),
            None => Ok(()),
        }
    }

    /// Whether a stored rule's parts agree.
    pub(in crate::harm) fn is_whole(&self) -> bool {
        let all = self.task.labels().len();
        let are_known = !self.labels.is_empty() && self.labels.iter().all(|&label| label < all);
        are_known && self.scales.len() == all && [0, all].contains(&self.thresholds.len())
    }

    pub(in crate::harm) fn are_probabilities(&self) -> bool {
        self.scales.iter().all(Scale::is_probability)
    }

    pub(in crate::harm) fn names(&self) -> impl Iterator<Item = &String> {
        self.labels.iter().map(|&label| &self.task.labels()[label])
    }

    /// For each of the task's labels, whether each note raises an alert.
    pub(in crate::harm) fn alerts(&self, scores: &[Vec<f64>]) -> Vec<Vec<bool>> {
        let (all, rows) = (0..scores.len(), 0..scores[0].len());
        let choice = |row: usize| all.clone().min_by(|&x, &y| scores[y][row].total_cmp(&scores[x][row]));
        let choices: Vec<_> = rows.map(choice).collect();
        let alerts = |label: usize| match self.thresholds.get(label) {
            Some(threshold) => scores[label].iter().map(|score| score >= threshold).collect(),
            None => choices.iter().map(|&choice| choice == Some(label)).collect(),
        };
        all.map(alerts).collect()
    }

    /// For each judged label.
    pub(in crate::harm) fn rankings(&self, scores: &[Vec<f64>]) -> Vec<Ranking> {
        let alerts = self.alerts(scores);
        let ranking = |&label: &usize| Ranking::new(&scores[label], |row| alerts[label][row], self.are_probabilities());
        self.labels.iter().map(ranking).collect()
    }
}
