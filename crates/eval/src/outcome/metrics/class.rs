//! The figures for one label.

use serde::Serialize;

use super::ranking::{self, Entry};
use crate::outcome::bootstrap::{Draws, Estimate, Resamples};

/// How well one label is told from the rest.
///
/// A label is predicted when its probability reaches the [threshold](super::Threshold) or, in a multi-class task,
/// is the highest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassMetrics {
    /// The label.
    pub label: String,
    /// How many notes have it.
    pub notes: usize,
    /// How many groups those are in. A note with no group counts as one.
    pub groups: usize,
    /// How many notes are predicted to have it.
    pub predicted: usize,
    /// `None` if the label is never predicted.
    pub precision: Option<Estimate>,
    /// `None` if no note has the label.
    pub recall: Option<Estimate>,
    /// `None` if the label is neither had nor predicted.
    pub f1: Option<Estimate>,
    /// `None` unless some notes have the label and some lack it.
    pub auroc: Option<Estimate>,
    /// The average precision; `None` if no note has the label.
    pub auprc: Option<Estimate>,
}

/// A label's figures, with the draws that means and comparisons need.
pub(super) struct Class {
    pub(super) metrics: ClassMetrics,
    pub(super) precision: Draws,
    pub(super) recall: Draws,
    pub(super) f1: Draws,
    pub(super) auroc: Draws,
    pub(super) auprc: Draws,
}

impl Class {
    /// Takes each note's score, whether it has the label, and whether it is predicted to.
    pub(super) fn new(label: &str, notes: Vec<(f32, bool, bool)>, resamples: &Resamples) -> Self {
        let count = |is_counted: fn(bool, bool) -> bool| {
            resamples.count((0..notes.len()).filter(|&row| is_counted(notes[row].1, notes[row].2)))
        };
        let entry = |(row, &(score, is_positive, _))| Entry { row, score, is_positive };
        let entries: Vec<Entry> = notes.iter().enumerate().map(entry).collect();
        let unseen = ranking::unseen(&entries, resamples);
        let (auroc, auprc) = ranking::areas(entries, &unseen, resamples);

        let [had, lacked] = unseen;
        let hits = count(|has, said| has && said) + had.right;
        let with_label = count(|has, said| has && !said) + had.wrong + &hits;
        let predicted = count(|has, said| !has && said) + lacked.wrong + &hits;
        let (precision, recall, f1) =
            (&hits / &predicted, &hits / &with_label, 2.0 * &hits / (&with_label + &predicted));
        let metrics = ClassMetrics {
            label: label.to_owned(),
            notes: with_label[0] as usize,
            groups: had.units,
            predicted: predicted[0] as usize,
            precision: Estimate::of(&precision),
            recall: Estimate::of(&recall),
            f1: Estimate::of(&f1),
            auroc: Estimate::of(&auroc),
            auprc: Estimate::of(&auprc),
        };
        Self { metrics, precision, recall, f1, auroc, auprc }
    }
}
