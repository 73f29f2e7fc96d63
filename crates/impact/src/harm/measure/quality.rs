//! The metrics, and their intervals.

use std::collections::BTreeMap;
use std::fmt;

use noteshift_core::Interval;
use serde::{Deserialize, Serialize};

use crate::harm::fit::mean;

/// Something that is measured of a model on some notes. Each is a share from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Metric {
    /// The area under the ROC curve.
    Auroc,
    /// Average precision.
    Auprc,
    /// The share of the alerts that are right.
    Precision,
    /// The share of the notes with the label that raise an alert.
    Recall,
    /// The harmonic mean of precision and recall.
    F1,
    /// The mean squared error of probabilities.
    Brier,
    /// The mean gap between probabilities and outcomes, over ten bins of equal width.
    CalibrationError,
    /// The share of the notes that have the label.
    Prevalence,
    /// The share of the notes that raise an alert.
    AlertRate,
}

impl Metric {
    /// All of them, in order.
    pub const ALL: [Self; 9] = {
        use Metric::*;
        [Auroc, Auprc, Precision, Recall, F1, Brier, CalibrationError, Prevalence, AlertRate]
    };
    /// Those whose fall is harm.
    pub const OF_MERIT: [Self; 5] = [Self::Auroc, Self::Auprc, Self::Precision, Self::Recall, Self::F1];

    /// A smaller loss is not called harm, however sure it is.
    pub(in crate::harm) fn least_harm(self) -> f64 {
        match self {
            Self::Auroc => 0.01,
            Self::Precision | Self::Recall => 0.03,
            _ => 0.02,
        }
    }

    /// A loss, as a share of what there was to lose.
    pub(crate) fn share_lost(self, loss: f64, before: f64) -> f64 {
        loss / (before - if self == Self::Auroc { 0.5 } else { 0.0 }).max(0.05)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auroc => "AUROC",
            Self::Auprc => "AUPRC",
            Self::Precision => "precision",
            Self::Recall => "recall",
            Self::F1 => "F1",
            Self::Brier => "Brier score",
            Self::CalibrationError => "calibration error",
            Self::Prevalence => "notes with the label",
            Self::AlertRate => "notes that raise an alert",
        })
    }
}

/// A value with its 95% interval, which holds it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// The value.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Figure {
    /// From the value, followed by its draws. Undefined draws are left out.
    fn of(draws: impl Iterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = draws.collect();
        let value = *sorted.first().filter(|value| value.is_finite())?;
        sorted.retain(|draw| draw.is_finite());
        sorted.sort_by(f64::total_cmp);
        let tail = (sorted.len() - 1) / 40;
        Some(Self { value, low: sorted[tail].min(value), high: sorted[sorted.len() - 1 - tail].max(value) })
    }

    /// This less an independent figure, by Zou and Donner's rule.
    fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        let (below, above) = (
            (self.value - self.low).hypot(other.high - other.value),
            (self.high - self.value).hypot(other.value - other.low),
        );
        Self { value, low: value - below, high: value + above }
    }

    pub(in crate::harm) fn times(self, factor: f64) -> Self {
        let (from, to) = (factor * self.low, factor * self.high);
        Self { value: factor * self.value, low: from.min(to), high: from.max(to) }
    }

    /// The interval.
    pub fn interval(self) -> Interval {
        Interval::new(self.low, self.high)
    }
}

/// Each of [`Metric::ALL`] in one draw. NaN marks where it is undefined.
#[derive(Clone, Copy)]
pub(in crate::harm) struct Values(pub(in crate::harm) [f64; 9]);

impl Values {
    /// The mean over some labels. Each metric takes those that define it.
    pub(in crate::harm) fn mean(labels: &[Self]) -> Self {
        Self(std::array::from_fn(|metric| mean(labels.iter().map(|of| of.0[metric]).filter(|x| x.is_finite()))))
    }

    pub(in crate::harm) fn minus(self, other: Self) -> Self {
        Self(std::array::from_fn(|metric| self.0[metric] - other.0[metric]))
    }
}

/// A figure for each metric. In JSON, one that is undefined is `null`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality(BTreeMap<Metric, Option<Figure>>);

impl Quality {
    /// `None` if it is undefined, as precision is where there are no alerts.
    pub fn get(&self, metric: Metric) -> Option<Figure> {
        *self.0.get(&metric)?
    }

    /// From the values, followed by their draws.
    pub(in crate::harm) fn of(metrics: &[Metric], draws: &[Values]) -> Self {
        let figure = |&metric: &Metric| (metric, Figure::of(draws.iter().map(|draw| draw.0[metric as usize])));
        Self(metrics.iter().map(figure).collect())
    }

    pub(super) fn minus(&self, other: &Self) -> Self {
        let change = |metric: Metric| Some(self.get(metric)?.minus(other.get(metric)?));
        Self(self.0.keys().map(|&metric| (metric, change(metric))).collect())
    }

    /// Of some losses, the one that clearly takes the largest share of what `before` had. It is clear if it stays above
    /// 0 when its interval is widened by `caution`.
    pub(in crate::harm) fn worst(
        loss: impl Fn(Metric) -> Option<Figure>,
        before: &Self,
        caution: f64,
    ) -> Option<(Metric, f64)> {
        let share = |metric: Metric| {
            let Figure { value, low, .. } = loss(metric)?;
            let is_clear = value >= metric.least_harm() && value > caution * (value - low);
            is_clear.then_some((metric, metric.share_lost(value, before.get(metric)?.value)))
        };
        Metric::OF_MERIT.into_iter().filter_map(share).max_by(|x, y| x.1.total_cmp(&y.1))
    }
}
