//! The notes that can be drawn.

use noteshift_core::{Corpus, Note};
use noteshift_math::Rng;
use rand::seq::SliceRandom;

use crate::feature::are_binary;
use crate::shift_rule::Rule;
use crate::{Error, Feature, ShiftRule};

/// The notes that have text and a value of every feature. An index into `notes` is a *member*.
pub(crate) struct Population<'a> {
    pub(crate) notes: Vec<&'a Note>,
    pub(crate) features: Vec<Measured<'a>>,
    /// Notes with text that lack a value.
    pub(crate) missing: usize,
}

/// A feature's value in each member.
pub(crate) struct Measured<'a> {
    pub(crate) feature: &'a Feature,
    pub(crate) change: ShiftRule,
    pub(crate) is_binary: bool,
    pub(crate) values: Vec<f64>,
    /// From 0 to 1: a binary feature's value, or else the rank, with ties in random order.
    pub(crate) levels: Vec<f64>,
}

impl<'a> Population<'a> {
    pub(crate) fn new(corpus: &'a Corpus, changes: &'a [(Feature, ShiftRule)], rng: &mut Rng) -> Result<Self, Error> {
        let columns: Vec<_> = changes.iter().map(|(feature, _)| feature.values(corpus)).collect::<Result<_, _>>()?;
        let with_text = (0..corpus.len()).filter(|&row| !corpus.notes()[row].is_blank());
        let (rows, lacking): (Vec<usize>, Vec<usize>) =
            with_text.partition(|&row| columns.iter().all(|column| column[row].is_some()));

        let features = changes.iter().zip(&columns).map(|((feature, change), column)| {
            Measured::new(feature, *change, rows.iter().filter_map(|&row| column[row]).collect(), rng)
        });
        let features = features.collect::<Result<_, _>>()?;
        Ok(Self { notes: rows.iter().map(|&row| &corpus.notes()[row]).collect(), features, missing: lacking.len() })
    }

    /// The log of the weight with which a member joins A. The weights of several features multiply.
    pub(crate) fn log_weight(&self, member: usize) -> f64 {
        self.features.iter().map(|feature| feature.change.log_weight(feature.levels[member], self.notes.len())).sum()
    }
}

impl<'a> Measured<'a> {
    fn new(feature: &'a Feature, change: ShiftRule, values: Vec<f64>, rng: &mut Rng) -> Result<Self, Error> {
        if values.iter().all(|&value| value == values[0]) {
            return Err(Error::Constant { feature: feature.name().into(), notes: values.len() });
        }
        let is_binary = are_binary(values.iter().copied());
        if !is_binary && matches!(change.0, Rule::Prevalences(..)) {
            return Err(Error::NotBinary { feature: feature.name().into() });
        }
        let levels = if is_binary { values.clone() } else { ranks(&values, rng) };
        Ok(Self { feature, change, is_binary, values, levels })
    }
}

fn ranks(values: &[f64], rng: &mut Rng) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.shuffle(rng);
    order.sort_by(|&x, &y| values[x].total_cmp(&values[y]));
    let mut levels = vec![0.0; values.len()];
    for (rank, member) in order.into_iter().enumerate() {
        levels[member] = (rank as f64 + 0.5) / values.len() as f64;
    }
    levels
}
