//! A chosen candidate's size, label and evidence.

use std::collections::HashSet;

use noteshift_core::{Candidate, Evidence, Finding, Kind, Pool, Reading, Side, Unit};
use noteshift_math::{Design, difference_interval};
use noteshift_text::{Document, Key};
use rayon::prelude::*;

use super::tested::Tested;
use crate::standardise::correlation;

const MOST_EVIDENCE: usize = 5;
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
        if parts.len() < property.parts().len().min(2) {
            return None;
        }
        let readings = read_all(self.pool, &tested.candidate);
        let values: Vec<_> = readings.iter().map(|reading| reading.value.filter(|value| value.is_finite())).collect();
        let ([value_a, value_b], interval) = difference_interval(self.design, &values, property.unit())?;
        if (value_a - value_b) * f64::from(tested.z) <= 0.0 {
            return None;
        }
        let labels: Vec<String> = parts.iter().map(|part| part.property().label().to_string()).collect();
        let label = if labels.is_empty() { property.label() } else { labels.join(", ").into() };
        if matches!(tested.kind, Kind::Term | Kind::Theme) {
            self.count_as_named(&label);
        }

        let mut finding = Finding::new(tested.kind, label, property.unit(), value_a, value_b);
        finding.p_value = tested.p_value;
        finding.interval = interval;
        finding.definition = property.definition();
        finding.evidence = evidence(self.pool, self.design, &finding, &readings, &parts);
        Some((finding, readings))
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

/// Spans from different groups on the side that has more. For a theme they show each term of its label in turn.
fn evidence(
    pool: &Pool<'_>,
    design: &Design,
    finding: &Finding,
    readings: &[Reading],
    parts: &[&Candidate],
) -> Vec<Evidence> {
    let side = finding.more_in;
    let typical = match (finding.unit, side) {
        (Unit::Share, _) => 1.0,
        (_, Side::A) => finding.value_a,
        (_, Side::B) => finding.value_b,
    };
    let shows = |row: &usize| readings[*row].value.is_some_and(|value| value >= typical - 1e-9 * typical.abs());
    let mut rows: Vec<usize> = pool.rows(side).filter(shows).collect();
    // The clearest notes for a share; for a mean, those just above it, since the extremes are often typos.
    let sign = if finding.unit == Unit::Share && !parts.is_empty() { -1.0 } else { 1.0 };
    rows.sort_by(|&x, &y| f32::total_cmp(&(sign * readings[x].strength), &(sign * readings[y].strength)));

    let mut used = HashSet::new();
    let quote = |turn: usize| {
        let part = parts.get(turn % parts.len().max(1));
        let quoted = rows.iter().filter(|&&row| !used.contains(&design.unit_of()[row])).find_map(|&row| {
            let spans =
                part.map_or_else(|| readings[row].spans.clone(), |part| part.property().read(pool.texts(), row).spans);
            Some((row, Evidence::new(side, pool.notes()[row], *spans.first()?)?))
        });
        quoted.map(|(row, evidence)| {
            used.insert(design.unit_of()[row]);
            evidence
        })
    };
    (0..MOST_EVIDENCE).filter_map(quote).collect()
}
