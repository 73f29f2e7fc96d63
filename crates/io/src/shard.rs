//! One process's share of a file.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::Error;

/// One of several runs of consecutive rows, written `I/N` with I from 1. Their sizes differ by at most one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Every row.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Shard `number` of `count`, counted from 1.
    pub fn new(number: u32, count: u32) -> Result<Self, Error> {
        let shard = Self { number, count };
        if (1..=count).contains(&number) { Ok(shard) } else { Err(Error::Shard { given: shard.to_string() }) }
    }

    /// Its rows out of `total`, counted from 0.
    pub(crate) fn rows(self, total: usize) -> Range<usize> {
        let end_of = |number: u32| (total as u128 * u128::from(number) / u128::from(self.count)) as usize;
        end_of(self.number - 1)..end_of(self.number)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        let (number, count) = numbers.ok_or_else(|| Error::Shard { given: text.to_owned() })?;
        Self::new(number, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
