//! Choosing words.

use noteshift_math::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::hospital::stay::normal;

// Each stands for an identifier until the layout writes the database's own mark.
pub(super) const NAME: char = '\u{1}';
pub(super) const DATE: char = '\u{2}';
pub(super) const PLACE: char = '\u{3}';
pub(super) const OLD_AGE: char = '\u{4}';

pub(super) struct Pen(Rng);

impl Pen {
    pub(super) fn new(seed: u64) -> Self {
        Self(noteshift_math::rng(seed, "synthetic wording"))
    }

    pub(super) fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    /// A whole number from `low` to `high`.
    pub(super) fn number(&mut self, low: usize, high: usize) -> usize {
        self.0.random_range(low..=high)
    }

    pub(super) fn around(&mut self, mean: f64, deviation: f64) -> f64 {
        mean + deviation * normal(&mut self.0)
    }

    pub(super) fn one<'a, T>(&mut self, options: &'a [T]) -> &'a T {
        &options[self.0.random_range(..options.len())]
    }

    /// Up to `count` different options, in any order.
    pub(super) fn some<T: Copy>(&mut self, options: &[T], count: usize) -> Vec<T> {
        options.sample(&mut self.0, count).copied().collect()
    }

    /// From one to `most` options, as a list in prose.
    pub(super) fn few(&mut self, options: &[&str], most: usize) -> String {
        let count = self.number(1, most);
        prose(&self.some(options, count))
    }
}

/// `a, b and c`.
pub(super) fn prose(items: &[&str]) -> String {
    match items {
        [start @ .., last] if !start.is_empty() => format!("{} and {last}", start.join(", ")),
        _ => items.concat(),
    }
}

/// `1. a` and so on, one to a line, or `None`.
pub(super) fn numbered(items: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<_> = items.into_iter().zip(1..).map(|(item, number)| format!("{number}. {item}")).collect();
    if lines.is_empty() { "None".to_owned() } else { lines.join("\n") }
}
