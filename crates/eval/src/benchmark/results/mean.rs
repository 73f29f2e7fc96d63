//! Means with their standard errors.

use serde::Serialize;

/// A mean over trials.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mean {
    /// The mean.
    pub mean: f64,
    /// Its standard error, which takes two trials.
    pub se: Option<f64>,
    /// The number of trials behind it.
    pub trials: usize,
}

impl Mean {
    /// The mean of independent values, if there are any.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let se = (values.len() > 1).then(|| (squares / (count * (count - 1.0))).sqrt());
        (!values.is_empty()).then_some(Self { mean, se, trials: values.len() })
    }

    /// The plain mean of independent estimates, such as those of several shifts. That the shifts differ adds nothing to
    /// its error.
    pub fn average(means: impl IntoIterator<Item = Self>) -> Option<Self> {
        let means: Vec<Self> = means.into_iter().collect();
        let variance: Option<f64> = means.iter().map(|estimate| Some(estimate.se?.powi(2))).sum();
        Some(Self {
            mean: Self::of(means.iter().map(|estimate| estimate.mean))?.mean,
            se: variance.map(|variance| variance.sqrt() / means.len() as f64),
            trials: means.iter().map(|estimate| estimate.trials).sum(),
        })
    }
}
