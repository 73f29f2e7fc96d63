//! What a drift study returns.

use noteshift_core::{Finding, GroupedBy, ModelCard};
use noteshift_eval::outcome::{Attribution, Bootstrap, MetricChange, Metrics, Threshold};
use serde::Serialize;

use crate::summary;

/// How some models do on several sets of notes. It holds no note's id or passages, but findings quote notes' words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DriftReport {
    /// The seed and the number of resamples.
    #[serde(flatten)]
    pub bootstrap: Bootstrap,
    /// An entry for each task and kind of model.
    pub models: Vec<ModelDrift>,
    /// What was left out, and what should make a reader doubt a figure.
    pub warnings: Vec<String>,
}

/// One model of one task on every set of notes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelDrift {
    /// The model's kind, task and settings.
    pub card: ModelCard,
    /// The probability from which a label counted as predicted, unless the task is multi-class.
    pub threshold: Threshold,
    /// The reference, then the other sets.
    pub splits: Vec<SplitResult>,
    /// For a task of ICD codes on MIMIC: admissions mapped from ICD-10, against those coded in ICD-9.
    pub codings: Option<Contrast>,
}

/// One model on one set of notes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SplitResult {
    /// The set's name.
    pub name: String,
    /// What made its groups.
    pub grouped_by: GroupedBy,
    /// The model's figures on it.
    pub metrics: Metrics,
    /// Those less the reference's; `None` for the reference itself.
    pub change: Option<MetricChange>,
    /// Why they dropped, if they clearly did and that was asked.
    pub reasons: Option<Reasons>,
}

/// A drop, split among the ways in which the notes changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reasons {
    /// The confirmed findings, with the reference as side A, and without their evidence.
    pub findings: Vec<Finding>,
    /// The parts. Its causes are the findings, in order.
    #[serde(flatten)]
    pub attribution: Attribution,
}

/// Two sets other than the reference, compared.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The first set's name.
    pub from: String,
    /// The second set's name.
    pub to: String,
    /// The second's figures less the first's.
    pub change: MetricChange,
}

impl DriftReport {
    pub(crate) fn new(bootstrap: Bootstrap, models: Vec<ModelDrift>, mut warnings: Vec<String>) -> Self {
        warnings.extend(models.iter().flat_map(summary::warnings));
        Self { bootstrap, models, warnings }
    }

    /// Adds the results of another task that the same [`Drift`](crate::Drift) gave.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.models.extend(other.models);
        let new: Vec<_> = other.warnings.into_iter().filter(|warning| !self.warnings.contains(warning)).collect();
        self.warnings.extend(new);
        self
    }

    /// Indented JSON, with `"schema": 1` first. A figure that is undefined is `null`.
    pub fn json(&self) -> String {
        noteshift_report::versioned_json(1, self)
    }

    /// The [`files`](Self::files) that every report has. Its charts vary.
    pub const FILE_NAMES: [&str; 3] = ["drift.json", "drift.html", "drift.md"];

    /// The name and content of each file of a full report: JSON, HTML, and Markdown with its charts.
    pub fn files(&self) -> Vec<(String, String)> {
        let page = self.page();
        let files = Self::FILE_NAMES.into_iter().zip([self.json() + "\n", page.html(), page.markdown()]);
        let charts = page.charts().map(|(name, chart)| (name, chart.svg()));
        files.chain(charts).map(|(name, text)| (name.to_owned(), text)).collect()
    }
}

impl Reasons {
    pub(crate) fn new(findings: Vec<Finding>, mut attribution: Attribution) -> Self {
        // A theme's finding is named by the terms that differ most, which its property's own label is not.
        attribution.causes.iter_mut().zip(&findings).for_each(|(cause, finding)| cause.label = finding.label.clone());
        Self { findings, attribution }
    }
}

impl ModelDrift {
    /// Names the task and the model.
    pub(crate) fn title(&self) -> String {
        format!("{} ({})", self.card.task().name(), self.card.kind())
    }
}
