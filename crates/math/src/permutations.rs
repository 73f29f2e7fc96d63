//! How many relabellings a test draws.

use noteshift_core::{Error, Result};

/// A number of random relabellings. A p-value cannot be below 1 / (count + 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permutations(usize);

impl Permutations {
    const MOST: usize = 99_999;

    /// From 1 to 99,999 relabellings.
    pub fn new(count: usize) -> Result<Self> {
        if (1..=Self::MOST).contains(&count) {
            return Ok(Self(count));
        }
        Err(Error::setting("permutations", format!("must be from 1 to {}, not {count}", Self::MOST)))
    }

    /// Enough to test at the significance level `alpha`, and no fewer than the default.
    pub fn for_alpha(alpha: f64) -> Result<Self> {
        if !(0.0001..1.0).contains(&alpha) {
            return Err(Error::setting("alpha", format!("must be at least 0.0001 and below 1, not {alpha}")));
        }
        Ok(Self(((5.0 / alpha).ceil() as usize - 1).max(Self::default().0)))
    }

    /// The number.
    pub fn count(self) -> usize {
        self.0
    }
}

impl Default for Permutations {
    fn default() -> Self {
        Self(999)
    }
}
