//! A model's figures in two periods, and whether it is hurt.

use noteshift_core::{Error, Progress, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{DecisionRule, Ranking, Sample, Values};
use crate::harm::fit::mean;
use crate::{Figure, Metric, Quality};

/// A model has held if it cannot have lost this much AUROC or F1.
const HOLDS_WITHIN: [(Metric, f64); 2] = [(Metric::Auroc, 0.05), (Metric::F1, 0.1)];

/// One period's figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::harm) struct Measured {
    pub(in crate::harm) mean: Quality,
    pub(in crate::harm) labels: Vec<Quality>,
}

impl Measured {
    pub(in crate::harm) fn new(
        sample: &Sample,
        rankings: &[Ranking],
        resamples: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let in_draw = |index: usize| {
            Error::check_cancelled(progress)?;
            let draw = sample.draw(index);
            let measure = |(label, ranking): (usize, &Ranking)| {
                ranking.measure(|row| (draw.weights[row], draw.positives[label][row]), draw.unseen[label])
            };
            Ok(rankings.iter().enumerate().map(measure).collect())
        };
        let mut draws: Vec<Vec<Values>> = (0..=resamples).into_par_iter().map(in_draw).collect::<Result<_>>()?;
        for label in (0..rankings.len()).filter(|&label| !sample.beliefs[label].is_certain()) {
            // A measured calibration error includes the luck of the labels, which chances lack.
            let place = Metric::CalibrationError as usize;
            draws[0][label].0[place] = mean(draws[1..].iter().map(|draw| draw[label].0[place]));
        }
        let mut means: Vec<Values> = draws.iter().map(|labels| Values::mean(labels)).collect();
        if rankings.len() > 1 {
            // Unseen notes pull each label towards chance. Over several that adds up, so only the spread is kept.
            let offset = Values::mean(&means).minus(means[0]);
            means[1..].iter_mut().for_each(|mean| mean.0 = mean.minus(offset).0.map(|x| x.clamp(0.0, 1.0)));
        }
        let of_label = |label: usize| Quality::of(&Metric::ALL, &Vec::from_iter(draws.iter().map(|draw| draw[label])));
        Ok(Self { mean: Quality::of(&Metric::ALL, &means), labels: (0..rankings.len()).map(of_label).collect() })
    }
}

/// Whether a model does worse than in the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Harm {
    /// One of [`Metric::OF_MERIT`] has clearly fallen.
    Hurt,
    /// None has, and the intervals rule out a loss of 5 points of AUROC, or 10 of F1.
    Holds,
    /// Neither can be said.
    Unclear,
}

/// A model's figures in the reference and now. With several labels they are the means over those that are judged.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outlook {
    /// Whether the model is hurt, on the whole or on one label.
    pub verdict: Harm,
    /// The metric that has clearly lost the largest share of what it had, if any has.
    pub worst: Option<Metric>,
    /// As measured in the reference.
    pub reference: Quality,
    /// As estimated or measured now.
    pub current: Quality,
    /// Now less then, so that a drop is negative.
    pub change: Quality,
    /// Each judged label, the most hurt first.
    pub labels: Vec<LabelOutlook>,
}

/// The figures for one label against the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LabelOutlook {
    /// The label.
    pub label: String,
    /// As [`Outlook::worst`], allowing for the number of labels.
    pub worst: Option<Metric>,
    /// As measured in the reference.
    pub reference: Quality,
    /// As estimated or measured now.
    pub current: Quality,
    /// Now less then.
    pub change: Quality,
}

impl Outlook {
    pub(in crate::harm) fn new(rule: &DecisionRule, reference: &Measured, current: Measured) -> Self {
        let worst = |change: &Quality, before: &Quality, caution: f64| {
            Quality::worst(|metric| Some(change.get(metric)?.times(-1.0)), before, caution)
        };
        // How much wider than 95% a normal interval must be, near enough, to hold for every label at once.
        let caution = (1.0 + (rule.labels.len() as f64).ln() / 2.0).sqrt();
        let label = |((label, reference), current): ((&String, &Quality), Quality)| {
            let change = current.minus(reference);
            let (worst, share) = worst(&change, reference, caution).unzip();
            let label = LabelOutlook { label: label.clone(), worst, reference: reference.clone(), current, change };
            (share.unwrap_or_default(), label)
        };
        let mut labels: Vec<(f64, LabelOutlook)> =
            rule.names().zip(&reference.labels).zip(current.labels).map(label).collect();
        labels.sort_by(|x, y| y.0.total_cmp(&x.0));
        let labels: Vec<LabelOutlook> = labels.into_iter().map(|(_, label)| label).collect();

        let change = current.mean.minus(&reference.mean);
        let worst = worst(&change, &reference.mean, 1.0).map(|(metric, _)| metric);
        let has_held = |&(metric, most): &(Metric, f64)| change.get(metric).is_some_and(|x: Figure| x.low > -most);
        let verdict = match worst.or(labels[0].worst) {
            Some(_) => Harm::Hurt,
            None if HOLDS_WITHIN.iter().all(has_held) => Harm::Holds,
            None => Harm::Unclear,
        };
        Self { verdict, worst, reference: reference.mean.clone(), current: current.mean, change, labels }
    }
}
