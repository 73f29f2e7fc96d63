//! Whether copies have any bearing on a comparison.
//!
//! Copies mislead a test when they keep to one side, as a patient's notes do. If they fall on the sides just as chance
//! would deal them, each note is as good as independent, and tying them would only hide a rare change.

use super::units::sizes;

/// The largest standard error at which the sides can be seen to be dealt by chance. It takes some 800 units.
const LARGEST_ERROR: f64 = 0.05;

/// The same units, unless their texts are spread over the sides as by chance. Then only those stay that lean to one side
/// more than chance lets any, as one long stay among stock text does.
pub(super) fn bearing(units: Vec<usize>, is_in_first: &[bool]) -> Vec<usize> {
    let sizes = sizes(&units);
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
    if !(error <= LARGEST_ERROR && (inflation - 1.0).abs() <= 3.0 * error) {
        return units;
    }
    let by_chance = 2.0 * texts.ln() * share * (1.0 - share);
    let leans_far = |unit: usize| leans[unit].powi(2) > by_chance * sizes[unit] as f64;
    units.iter().enumerate().map(|(text, &unit)| if leans_far(unit) { unit } else { text }).collect()
}
