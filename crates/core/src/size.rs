//! How large a shift is.

use serde::Serialize;

/// The share of notes that would have to change for two sides to look alike, from 0 to 1, with a 95% interval.
///
/// With no shift found, the value is 0, and `high` is how large a shift could have been missed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// The estimate.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Size {
    /// The size of a shift that could not be measured.
    pub const UNKNOWN: Self = Self { value: 0.0, low: 0.0, high: 1.0 };

    /// An estimate and its interval, each kept within 0 to 1 and in order.
    pub fn new(value: f64, low: f64, high: f64) -> Self {
        let share = |number: f64| if number > 0.0 { number.min(1.0) } else { 0.0 };
        let value = share(value);
        Self { value, low: share(low).min(value), high: share(high).max(value) }
    }
}
