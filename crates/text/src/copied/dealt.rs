//! Whether copies have any bearing on a comparison.
//!
//! Copies mislead a test when they keep to one side, as a patient's notes do. If they fall on the sides just as chance
//! would deal them, each note is as good as independent, and tying them would only hide a rare change.

use super::units::sizes;

/// The largest standard error at which the sides can be seen to be dealt by chance. It takes some 800 units.
const LARGEST_ERROR: f64 = 0.05;

/// Whether the texts of each unit are spread over the first corpus and the others as by chance.
pub(super) fn is_by_chance(units: &[usize], is_in_first: &[bool]) -> bool {
    let sizes = sizes(units);
    let tied = || (0..units.len()).filter(|&text| sizes[units[text]] > 1);
    let (texts, in_first) = (tied().count() as f64, tied().filter(|&text| is_in_first[text]).count() as f64);
    let share = is_in_first.iter().filter(|&&is_first| is_first).count() as f64 / units.len() as f64;
    let mut leans = vec![0.0; units.len()];
    tied().for_each(|text| leans[units[text]] += f64::from(is_in_first[text]) - share);

    // The variance of a difference between the sides, for what a unit's texts share, over that of independent texts.
    let if_independent = in_first * (1.0 - share).powi(2) + (texts - in_first) * share.powi(2);
    let inflation = leans.iter().map(|lean| lean * lean).sum::<f64>() / if_independent;
    let pairs: f64 = sizes.iter().map(|&size| (size * size.saturating_sub(1)) as f64).sum();
    let error = (2.0 * pairs).sqrt() / texts;
    error <= LARGEST_ERROR && (inflation - 1.0).abs() <= 3.0 * error
}
