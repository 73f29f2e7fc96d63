//! One value of a table.

use noteshift_core::Interval;

use crate::wording;

/// Text, set to the left, or a number, set to the right. People see a number rounded, and CSV has it in full.
///
/// Strings and counts convert with `into`. `None` and numbers that are not finite show as a dash, and are empty in CSV.
#[derive(Clone, PartialEq)]
pub struct Cell {
    pub(super) shown: String,
    pub(super) is_text: bool,
    /// What CSV has in place of `shown`: each number with the ending of its column's name.
    pub(super) numbers: Vec<(&'static str, f64)>,
}

impl Cell {
    /// `0.807` for 3 decimals.
    pub fn number(value: f64, decimals: usize) -> Self {
        Self::figures(rounded(value, decimals), vec![("", value)])
    }

    /// A share from 0 to 1, shown as `80.7%` for 1 decimal.
    pub fn percent(share: f64, decimals: usize) -> Self {
        Self::figures(format!("{}%", rounded(100.0 * share, decimals)), vec![("", share)])
    }

    /// `0.81 ± 0.02`. CSV has the standard error in a column of its own.
    pub fn plus_minus(value: f64, error: f64, decimals: usize) -> Self {
        let after = if error.is_finite() { format!(" ± {}", rounded(error, decimals)) } else { String::new() };
        Self::figures(rounded(value, decimals) + &after, vec![("", value), (" se", error)])
    }

    /// `0.81 (0.77 to 0.85)`. CSV has each end in a column of its own.
    pub fn interval(value: f64, interval: Interval, decimals: usize) -> Self {
        let [middle, low, high] = [value, interval.low, interval.high].map(|number| rounded(number, decimals));
        let numbers = vec![("", value), (" low", interval.low), (" high", interval.high)];
        Self::figures(format!("{middle} ({low} to {high})"), numbers)
    }

    /// A p-value, with as many digits as it needs.
    pub fn p_value(p: f64) -> Self {
        Self::figures(wording::p_value(p), vec![("", p)])
    }

    /// `numbers` starts with the main one.
    pub(crate) fn figures(shown: String, numbers: Vec<(&'static str, f64)>) -> Self {
        let is_missing = numbers.first().is_some_and(|(_, value)| !value.is_finite());
        Self { shown: if is_missing { "–".to_owned() } else { shown }, is_text: false, numbers }
    }
}

fn rounded(value: f64, decimals: usize) -> String {
    const MOST_DECIMALS: usize = 17;
    let shown = format!("{value:.0$}", decimals.min(MOST_DECIMALS));
    let is_zero = shown.bytes().all(|byte| b"-0.".contains(&byte));
    if is_zero { shown.replace('-', "") } else { shown }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { shown: text, is_text: true, numbers: Vec::new() }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::figures(wording::whole(count), vec![("", count as f64)])
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(|| Self::number(f64::NAN, 0), Into::into)
    }
}

impl std::fmt::Debug for Cell {
    /// Text may quote notes, so only numbers show.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_text { write!(f, "<{} bytes>", self.shown.len()) } else { f.write_str(&self.shown) }
    }
}
