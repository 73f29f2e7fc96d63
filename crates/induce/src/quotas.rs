//! How many notes each part of a draw takes from each stratum.

use noteshift_math::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::Gumbel;

use crate::population::Population;
use crate::shift_rule::Rule;

/// One of the three sets of a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    A,
    B,
    HeldOut,
}

/// That a feature is high or low: present or absent if it is binary, and otherwise in its top or bottom quarter.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Condition {
    feature: usize,
    high: bool,
}

/// The members that meet some conditions.
#[derive(Clone, Default)]
pub(crate) struct Stratum(Vec<Condition>);

impl Stratum {
    fn and(&self, feature: usize, high: bool) -> Self {
        Self([&self.0[..], &[Condition { feature, high }]].concat())
    }

    fn members(&self, population: &Population<'_>) -> Vec<usize> {
        let meets = |member: usize, condition: &Condition| {
            let level = population.features[condition.feature].levels[member];
            if condition.high { level > 0.75 } else { level < 0.25 }
        };
        (0..population.notes.len()).filter(|&member| self.0.iter().all(|condition| meets(member, condition))).collect()
    }

    pub(crate) fn is_within(&self, other: &Self) -> bool {
        other.0.iter().all(|condition| self.0.contains(condition))
    }

    /// Continues "notes …".
    pub(crate) fn describe(&self, population: &Population<'_>) -> String {
        let clause = |condition: &Condition| {
            let measured = &population.features[condition.feature];
            let place = match (measured.is_binary, condition.high) {
                (true, true) => "with",
                (true, false) => "without",
                (false, true) => "in the top quarter of",
                (false, false) => "in the bottom quarter of",
            };
            format!("{place} `{}`", measured.feature.name())
        };
        let clauses: Vec<String> = self.0.iter().map(clause).collect();
        if clauses.is_empty() { "that have a value".to_owned() } else { clauses.join(" and ") }
    }
}

/// A number of notes that a part takes from a stratum.
pub(crate) struct Quota {
    pub(crate) part: Part,
    pub(crate) stratum: Stratum,
    pub(crate) count: usize,
    /// The stratum's members, in the order in which they are offered.
    pub(crate) queue: Vec<usize>,
}

/// The quotas of a draw, the scarcest strata first, so that the plentiful ones do not use up their groups.
pub(crate) fn quotas(population: &Population<'_>, side: usize, held_out: usize, rng: &mut Rng) -> Vec<Quota> {
    let extremes = [true, false].map(|high| (Stratum::default().and(0, high), held_out / 2)).to_vec();
    let [a, b] = [Part::A, Part::B].map(|part| split(population, part, side));
    let mut quotas = Vec::new();
    for (part, strata) in [(Part::HeldOut, extremes), (Part::A, a), (Part::B, b)] {
        for (stratum, count) in strata {
            let mut queue = stratum.members(population);
            if part == Part::A {
                queue = by_weight(population, queue, rng);
            } else {
                queue.shuffle(rng);
            }
            quotas.push(Quota { part, stratum, count, queue });
        }
    }
    quotas.sort_by_key(|quota| quota.queue.len());
    quotas
}

/// Splits a side by each feature that has a prevalence. Every stratum is split in the same proportion, so the features
/// are independent, and rounding is carried over, so each prevalence is exact.
fn split(population: &Population<'_>, part: Part, size: usize) -> Vec<(Stratum, usize)> {
    let mut strata = vec![(Stratum::default(), size)];
    for (feature, measured) in population.features.iter().enumerate() {
        let Rule::Prevalences(a, b) = measured.change.0 else { continue };
        let owed = |notes: usize| (notes as f64 * if part == Part::A { a } else { b }).round() as usize;
        let mut seen = 0;
        let halves = |(stratum, count): (Stratum, usize)| {
            let with = (owed(seen + count) - owed(seen)).min(count);
            seen += count;
            [(stratum.and(feature, true), with), (stratum.and(feature, false), count - with)]
        };
        strata = strata.into_iter().flat_map(halves).filter(|&(_, count)| count > 0).collect();
    }
    strata
}

/// Sorting by log weight plus Gumbel noise samples without replacement, and cannot overflow.
fn by_weight(population: &Population<'_>, members: Vec<usize>, rng: &mut Rng) -> Vec<usize> {
    let gumbel = Gumbel::new(0.0, 1.0).expect("the scale is positive");
    let mut keyed: Vec<(f64, usize)> =
        members.into_iter().map(|member| (population.log_weight(member) + rng.sample(gumbel), member)).collect();
    keyed.sort_by(|x, y| y.0.total_cmp(&x.0));
    keyed.into_iter().map(|(_, member)| member).collect()
}
