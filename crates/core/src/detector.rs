//! The stage that tests whether two sides differ.

use serde::Serialize;

use crate::{Pool, Progress, Result};

/// A two-sample test.
///
/// ```
/// use noteshift_core::{Detection, Detector, Pool, Progress, Result, Side};
///
/// /// Asks how many of the longest notes, in a row, come from one side. It takes the notes to be independent.
/// struct LongestNotes;
///
/// impl Detector for LongestNotes {
///     fn name(&self) -> &str {
///         "longest notes"
///     }
///
///     fn detect(&self, pool: &Pool<'_>, _seed: u64, _progress: &dyn Progress) -> Result<Detection> {
///         let length = |row: usize| pool.notes()[row].body().bytes();
///         let chance = |side: Side, other: Side| {
///             let rival = pool.rows(other).map(length).max();
///             let run = pool.rows(side).filter(|&row| Some(length(row)) > rival).count();
///             (pool.rows(side).len() as f64 / pool.notes().len() as f64).powi(run as i32)
///         };
///         Ok(Detection::new((2.0 * chance(Side::A, Side::B).min(chance(Side::B, Side::A))).min(1.0)))
///     }
/// }
/// ```
pub trait Detector: Send + Sync {
    /// The name that results record.
    fn name(&self) -> &str;

    /// Tests whether the sides of `pool` differ. All randomness comes from `seed`.
    fn detect(&self, pool: &Pool<'_>, seed: u64, progress: &dyn Progress) -> Result<Detection>;

    /// Whether it compares a note only with those of its own [stratum](Pool::strata). A pipeline gives a pool with strata
    /// to no detector that does not say so.
    fn honours_strata(&self) -> bool {
        false
    }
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
