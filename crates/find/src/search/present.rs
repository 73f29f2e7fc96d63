//! A chosen candidate's size and label.

use std::collections::{BTreeMap, HashSet};

use noteshift_core::{Candidate, Column, Finding, FindingKind, Pool, Reading, Unit};
use noteshift_math::{Design, difference_interval};
use noteshift_text::{Document, Key};
use rayon::prelude::*;

use super::evidence::evidence;
use super::tested::Tested;
use crate::standardise::correlation;

const MOST_PARTS_IN_LABEL: usize = 5;

pub(super) fn read_all(pool: &Pool<'_>, candidate: &Candidate) -> Vec<Reading> {
    (0..pool.notes().len()).into_par_iter().map(|row| candidate.property().read(pool.texts(), row)).collect()
}

/// Writes up the findings of one list.
pub(super) struct Presenter<'a> {
    pool: &'a Pool<'a>,
    design: &'a Design,
    contrast: &'a [f32],
    /// The words of the terms and themes so far.
    named: HashSet<Key>,
}

impl<'a> Presenter<'a> {
    pub(super) fn new(pool: &'a Pool<'a>, design: &'a Design, contrast: &'a [f32]) -> Self {
        Self { pool, design, contrast, named: HashSet::new() }
    }

    /// The finding, unless its size would contradict its test: a reader must see the difference that was tested.
    /// A theme also needs two new words to its name. With one it is that term, padded with noise.
    pub(super) fn present(&mut self, tested: &Tested) -> Option<(Finding, Vec<Reading>)> {
        let property = tested.candidate.property();
        let parts = self.leading_parts(property.parts(), tested.z);
        if parts.len() < property.parts().len().min(2) || self.rests_on_named_words(tested) {
            return None;
        }
        let readings = read_all(self.pool, &tested.candidate);
        let values: Vec<_> = readings.iter().map(|reading| reading.value.filter(|value| value.is_finite())).collect();
        let could_be_shares = values.iter().flatten().all(|value| (0.0..=1.0).contains(value));
        let unit = if could_be_shares { property.unit() } else { Unit::Mean };
        let ([value_a, value_b], interval) = difference_interval(self.design, &values, unit)?;
        if (value_a - value_b) * f64::from(tested.z) <= 0.0 {
            return None;
        }
        let labels: Vec<String> = parts.iter().map(|part| self.spelling(part, tested.z)).collect();
        let label = if labels.is_empty() { self.spelling(&tested.candidate, tested.z) } else { labels.join(", ") };
        if matches!(tested.kind, FindingKind::Term | FindingKind::Theme) {
            self.count_as_named(&label);
        }

        let mut finding = Finding::new(tested.kind, label, unit, value_a, value_b);
        finding.p_value = tested.p_value;
        finding.interval = interval;
        finding.definition = property.definition();
        finding.evidence = evidence(self.pool, self.design, &finding, &readings, &parts);
        Some((finding, readings))
    }

    /// Whether a theme would lose much of its difference without the words that the list has named. Its label leaves those
    /// out, and would give their difference to the others.
    fn rests_on_named_words(&self, tested: &Tested) -> bool {
        const LEAST_LEFT: f32 = 0.6;
        let parts = tested.candidate.property().parts();
        let is_new = |part: &&Candidate| words(&part.property().label()).iter().all(|word| !self.named.contains(word));
        let difference = |parts: &mut dyn Iterator<Item = &Candidate>| {
            let mut sums = vec![0.0f32; self.contrast.len()];
            parts.flat_map(|part| part.strengths().iter()).for_each(|(row, strength)| sums[row] += strength);
            tested.z.signum() * correlation(&Column::from_dense(sums.into_iter().map(f32::sqrt)), self.contrast)
        };
        !parts.is_empty() && difference(&mut parts.iter().filter(is_new)) < LEAST_LEFT * difference(&mut parts.iter())
    }

    /// A term's label, in the inflection that differs most: "interpreter", though more notes say "interpretation".
    fn spelling(&self, candidate: &Candidate, z: f32) -> String {
        const MOST_NOTES: usize = 1000;
        let (property, strengths) = (candidate.property(), candidate.strengths());
        let label = property.label().to_string();
        if property.kind() != FindingKind::Term || label.contains(|c: char| !c.is_lowercase()) {
            return label;
        }
        let mut excess: BTreeMap<String, f32> = BTreeMap::new();
        for (row, _) in strengths.iter().step_by(strengths.rows().len().div_ceil(MOST_NOTES).max(1)) {
            let spans = property.read(self.pool.texts(), row).spans;
            let written = spans.iter().filter_map(|span| span.slice(self.pool.texts().rows()[row]));
            for spelling in written.map(str::to_lowercase).collect::<HashSet<_>>() {
                *excess.entry(spelling).or_default() += z * self.contrast[row];
            }
        }
        let best = excess.into_iter().max_by(|x, y| x.1.total_cmp(&y.1)).map(|(spelling, _)| spelling);
        best.filter(|spelling| words(spelling) == words(&label)).unwrap_or(label)
    }

    /// Keeps a label's words out of the labels of later themes.
    pub(super) fn count_as_named(&mut self, label: &str) {
        self.named.extend(words(label));
    }

    /// The parts that differ most in the finding's direction, with no word that the list has named already.
    fn leading_parts<'p>(&self, parts: &'p [Candidate], z: f32) -> Vec<&'p Candidate> {
        let difference = |part: &Candidate| z.signum() * correlation(part.strengths(), self.contrast);
        let mut ranked: Vec<(f32, &Candidate)> = parts.iter().map(|part| (difference(part), part)).collect();
        ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
        let floor = ranked.first().map_or(0.0, |(best, _)| 0.35 * best.max(0.0));

        let mut named = self.named.clone();
        let mut is_new = |part: &Candidate| {
            let words = words(&part.property().label());
            let is_new = words.iter().all(|word| !named.contains(word));
            if is_new {
                named.extend(words);
            }
            is_new
        };
        let leading = ranked.into_iter().filter(|&(difference, part)| difference > floor && is_new(part));
        leading.map(|(_, part)| part).take(MOST_PARTS_IN_LABEL).collect()
    }
}

/// The keys of a label's words, in which "no fever" is not "fever".
fn words(label: &str) -> Vec<Key> {
    Document::new(label).terms().filter(|term| term.tokens.len() == 1).map(|term| term.key).collect()
}
