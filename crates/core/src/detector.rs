//! The stage that tests whether two sides differ.

use serde::Serialize;

use crate::{Pool, Progress, Result};

/// A two-sample test.
pub trait Detector: Send + Sync {
    /// The name that results record.
    fn name(&self) -> &str;

    /// Tests whether the sides of `pool` differ. All randomness comes from `seed`.
    fn detect(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Detection>;
}

/// The outcome of a two-sample test.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Detection {
    /// The chance of a difference at least this large if the sides came from one source.
    pub p_value: f64,
    /// The smallest p-value that any texts could have given with these sizes and groups. When it is above the
    /// significance level there are too few notes to tell.
    pub smallest_possible_p_value: f64,
    /// The statistics behind the p-value.
    pub statistics: Vec<Statistic>,
}

impl Detection {
    /// A bare p-value.
    pub fn new(p_value: f64) -> Self {
        Self { p_value, smallest_possible_p_value: 0.0, statistics: Vec::new() }
    }
}

/// One statistic of a test.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistic {
    /// What was measured.
    pub name: String,
    /// The observed value.
    pub value: f64,
    /// Its own p-value, before allowing for the test's other statistics.
    pub p_value: f64,
}

impl Statistic {
    /// A named statistic.
    pub fn new(name: impl Into<String>, value: f64, p_value: f64) -> Self {
        Self { name: name.into(), value, p_value }
    }
}
