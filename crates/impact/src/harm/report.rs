//! What [`Impact`](crate::Impact) returns.

use noteshift_core::{GroupedBy, Task};
use serde::Serialize;

use super::causes::{Inquiry, Weighed};
use crate::{Blame, Cause, Estimation, Figure, Harm, LabelSheet, Metric, Outlook, Quality, ScoredNotes, SheetCount};

/// With more new words than this, the reference no longer shows what the notes mean.
pub(super) const MOST_NEW_WORDS: f64 = 0.15;

/// What the current figures rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Basis {
    /// No current note has a label.
    Estimated,
    /// Some have, and they correct the estimate.
    Corrected,
    /// All have.
    Measured,
}

/// The notes of one period.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NoteCounts {
    /// How many were used.
    pub notes: usize,
    /// How many of those have labels.
    pub labelled: usize,
    /// How many were left out for want of a score or, in the reference, a label.
    pub skipped: usize,
    /// What made their groups.
    pub grouped_by: GroupedBy,
}

/// Whether a model is hurt, and by what. Its JSON holds no ids, but causes quote notes' words.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ImpactReport {
    /// The result in a few sentences, the worst harm first.
    pub headline: String,
    /// What the current figures rest on.
    pub basis: Basis,
    /// Whether the estimate cannot settle the matter without more labels.
    pub needs_labels: bool,
    /// The verdict and the figures.
    #[serde(flatten)]
    pub outlook: Outlook,
    /// How many alerts the current notes raise, over the judged labels. The value is a count, and the interval is for
    /// another period like this one.
    pub alerts: Option<Figure>,
    /// How many they would raise at the reference's rate.
    pub alerts_at_reference_rate: Option<Figure>,
    /// The changes in the notes that do harm, the most harmful first, and then those that may.
    pub causes: Vec<Cause>,
    /// The changes that do none.
    pub harmless: Vec<Cause>,
    /// The loss that is left when all of them are undone, as far as they can be.
    pub unexplained: Quality,
    /// The share of the current words that the reference lacks, beyond what more reference notes would bring.
    pub new_words: Option<f64>,
    /// Whether the scores have ceased to follow the text, for no reason that the text shows.
    pub scores_strayed: bool,
    /// Whether the labels showed the estimate to be wrong beyond its own doubts.
    pub overruled: bool,
    /// The reference's notes.
    pub reference_notes: NoteCounts,
    /// The current notes.
    pub current_notes: NoteCounts,
    /// What a sheet of labels held, if one was given.
    pub sheet: Option<SheetCount>,
    /// The task.
    pub task: Task,
    /// For each of its labels, the score from which a note raises an alert. A multi-class task has none.
    pub thresholds: Vec<f64>,
    /// The estimator's name.
    pub estimator: String,
    /// The number of draws behind each interval.
    pub resamples: usize,
    /// The seed.
    pub seed: u64,
    /// What was left out, and what should make a reader doubt a figure.
    pub warnings: Vec<String>,
    /// The notes most worth labelling, if any were [asked for](crate::Impact::with_notes_to_label).
    #[serde(skip)]
    pub to_label: LabelSheet,
}

impl ImpactReport {
    pub(super) fn new(
        inquiry: &Inquiry<'_>,
        estimator: &str,
        estimation: &Estimation,
        outlook: Outlook,
        weighed: Weighed,
        to_label: LabelSheet,
    ) -> Self {
        let Inquiry { periods, rule, samples, resamples } = *inquiry;
        let [reference_notes, current_notes] = [periods.reference, periods.current].map(NoteCounts::of);
        let basis = match current_notes.labelled {
            0 => Basis::Estimated,
            labelled if labelled < current_notes.notes => Basis::Corrected,
            _ => Basis::Measured,
        };
        let is_blind = estimation.scores_strayed || estimation.new_words.is_some_and(|share| share > MOST_NEW_WORDS);
        let alerts =
            |of: &Quality| Some(of.get(Metric::AlertRate)?.times((current_notes.notes * rule.labels.len()) as f64));
        let rounded = |x: Figure| Figure { value: x.value.round(), low: x.low.floor(), high: x.high.ceil() };
        let (harmless, causes) = weighed.causes.into_iter().partition(|cause| cause.blame == Blame::Harmless);
        let mut report = Self {
            headline: String::new(),
            basis,
            needs_labels: (basis == Basis::Estimated && is_blind)
                || (basis != Basis::Measured && outlook.verdict == Harm::Unclear),
            alerts: alerts(&outlook.current).map(rounded),
            alerts_at_reference_rate: alerts(&outlook.reference).map(rounded),
            warnings: warnings(inquiry, &outlook),
            outlook,
            causes,
            harmless,
            unexplained: weighed.unexplained,
            new_words: estimation.new_words,
            scores_strayed: estimation.scores_strayed,
            overruled: samples[1].beliefs.iter().any(|belief| belief.is_overruled()),
            reference_notes,
            current_notes,
            sheet: periods.current.sheet,
            task: rule.task.clone(),
            thresholds: rule.thresholds.clone(),
            estimator: estimator.to_owned(),
            resamples,
            seed: periods.seed,
            to_label,
        };
        report.headline = report.sentences().join(" ");
        report
    }

    /// Indented JSON, with `"schema": 1` first. A figure that is undefined is `null`.
    pub fn json(&self) -> String {
        noteshift_report::versioned_json(1, self)
    }
}

impl NoteCounts {
    fn of(notes: &ScoredNotes) -> Self {
        let (corpus, labelled) = (notes.corpus(), notes.labelled_count());
        Self { notes: corpus.len(), labelled, skipped: notes.skipped, grouped_by: corpus.grouped_by().clone() }
    }
}

fn warnings(Inquiry { periods, rule, .. }: &Inquiry<'_>, outlook: &Outlook) -> Vec<String> {
    let mut warnings = [&periods.reference.remarks[..], &periods.current.remarks].concat();
    let rare = rule.task.labels().len() - rule.labels.len();
    if rare > 0 {
        warnings.push(format!("{rare} labels are not judged, since under 10 reference notes have them, or lack them."));
    }
    if !rule.are_probabilities() {
        warnings
            .push("The scores are not probabilities, so only their order is used, and there is no calibration.".into());
    }
    if outlook.reference.get(Metric::Precision).is_none() {
        warnings.push("No reference note reaches the threshold; give the one that the model is used at.".into());
    }
    if outlook.reference.get(Metric::Auroc).is_some_and(|auroc| auroc.high < 0.5) {
        warnings.push("In the reference, higher scores go with lacking the label; check which class is scored.".into());
    }
    warnings
}
