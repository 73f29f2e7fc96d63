//! Pairing features with the shifts that suit them.

use noteshift_core::{Corpus, Error, Result};
use noteshift_induce::{Feature, Induction, ShiftRule};

/// Each feature with each of the `changes` that suit it, as it is binary or continuous in `corpus`. A feature that none
/// suits gets SIReNs's own, [`ShiftRule::BINARY`] or [`ShiftRule::CONTINUOUS`]. A change that suits no feature is an error.
pub fn inductions(corpus: &Corpus, features: &[Feature], changes: &[ShiftRule]) -> Result<Vec<Induction>> {
    let kinds: Vec<bool> = features.iter().map(|feature| feature.is_binary(corpus)).collect::<Result<_, _>>()?;
    if let Some(change) = changes.iter().find(|change| !kinds.iter().any(|&is_binary| change.suits(is_binary))) {
        let problem =
            format!("has `{change}`, which suits no feature: prevalences are for 0/1, and temperatures for numbers");
        return Err(Error::setting("shift", problem));
    }
    let mut inductions = Vec::new();
    for (feature, is_binary) in features.iter().zip(kinds) {
        let mut own: Vec<ShiftRule> = changes.iter().copied().filter(|change| change.suits(is_binary)).collect();
        if own.is_empty() {
            own.extend(if is_binary { ShiftRule::BINARY } else { ShiftRule::CONTINUOUS });
        }
        inductions.extend(own.into_iter().map(|change| Induction::new(feature.clone(), change)));
    }
    Ok(inductions)
}
