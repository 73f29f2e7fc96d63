//! Testing an explainer's claims.

use noteshift_core::{CheckedClaim, Claim, Column, Pool, Result, Side, Unit};
use noteshift_math::{Design, Permutations, difference_interval, p_value};
use noteshift_text::{Class, Document, Key};
use rayon::prelude::*;

use crate::index::Index;

/// Tests each claim on `held_out`, which must hold no note that went into making the claims.
///
/// A note fits a claim when it has one of the claim's phrases, in any inflection, and negated only if the phrase is.
/// The p-values are one-sided, and corrected for the number of claims by Holm's method.
pub fn check_claims(held_out: &Pool<'_>, claims: Vec<Claim>, alpha: f64, seed: u64) -> Result<Vec<CheckedClaim>> {
    // Holm's method multiplies the smallest possible p-value by the number of claims.
    let permutations = Permutations::for_alpha((alpha / claims.len().max(1) as f64).max(alpha.min(0.001)))?;
    let design = Design::of(held_out);
    let contrasts = design.contrasts(permutations.count(), seed);
    let (texts, index) = (held_out.texts(), Index::of(held_out.texts()));
    let phrases = |claim: &Claim| Vec::from_iter(claim.phrases.iter().map(|phrase| words(&Document::new(phrase))));
    let phrases = Vec::from_iter(claims.iter().map(phrases));
    let fitted = |row: usize| {
        let note = words(&index.read(texts, row).document);
        let has = |phrase: &Vec<Word>| !phrase.is_empty() && note.windows(phrase.len()).any(|run| run == phrase);
        Vec::from_iter(phrases.iter().map(|phrases| phrases.iter().any(has)))
    };
    let fitted: Vec<Vec<bool>> = (0..texts.len()).into_par_iter().map(fitted).collect();

    let check = |(place, claim): (usize, Claim)| {
        let fits = Vec::from_iter(fitted.iter().map(|note| note[place]));
        let sign = if claim.more_in == Side::A { 1.0 } else { -1.0 };
        let sums = contrasts.sums(&Column::from_dense(fits.iter().map(|&fits| f32::from(fits))));
        let mut checked = CheckedClaim::new(claim);
        checked.notes = fits.len();
        if fits.contains(&true) && fits.contains(&false) {
            checked.p_value = p_value(&sums.iter().map(|&sum| sign * sum).collect::<Vec<_>>());
        }
        let values: Vec<_> = fits.iter().map(|&fits| Some(f64::from(fits))).collect();
        if let Some(([a, b], interval)) = difference_interval(&design, &values, Unit::Share) {
            (checked.value_a, checked.value_b, checked.interval) = (a, b, interval);
        }
        checked
    };
    let mut checked: Vec<CheckedClaim> = claims.into_iter().enumerate().map(check).collect();

    let mut order: Vec<&mut CheckedClaim> = checked.iter_mut().collect();
    order.sort_by(|x, y| x.p_value.total_cmp(&y.p_value));
    let (count, mut floor) = (order.len(), 0.0f64);
    for (rank, claim) in order.into_iter().enumerate() {
        floor = floor.max(claim.p_value * (count - rank) as f64).min(1.0);
        claim.p_value = floor;
        claim.held = floor <= alpha;
    }
    Ok(checked)
}

/// A word's key, and whether it is negated.
type Word = (Key, bool);

fn words(document: &Document<'_>) -> Vec<Word> {
    let tokens = document.tokens().iter().enumerate();
    let meaningful = tokens.filter(|(_, token)| !matches!(token.class(), Class::Function | Class::Negator));
    let key = |index: usize| match document.tokens()[index].class() {
        Class::Number | Class::Figures | Class::Date | Class::Code => Key::of(document.slice(index..index + 1)),
        _ => document.tokens()[index].key(),
    };
    meaningful.map(|(index, _)| (key(index), document.negation(index).is_some())).collect()
}
