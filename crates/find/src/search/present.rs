//! A chosen candidate's size, label and evidence.

use std::collections::HashSet;

use noteshift_core::{Candidate, Evidence, Finding, Pool, Reading, Side, Unit};
use noteshift_math::{Design, difference_interval};
use noteshift_text::{Class, Document};
use rayon::prelude::*;

use super::tested::Tested;

const MOST_EVIDENCE: usize = 5;
const MOST_PARTS_IN_LABEL: usize = 5;

pub(super) fn read_all(pool: &Pool<'_>, candidate: &Candidate) -> Vec<Reading> {
    (0..pool.notes().len()).into_par_iter().map(|row| candidate.property().read(pool.texts(), row)).collect()
}

/// The finding, unless its size would contradict its test: a reader must see the difference that was tested.
pub(super) fn present(
    pool: &Pool<'_>,
    design: &Design,
    contrast: &[f32],
    tested: &Tested,
    readings: &[Reading],
) -> Option<Finding> {
    let property = tested.candidate.property();
    let values: Vec<_> = readings.iter().map(|reading| reading.value.filter(|value| value.is_finite())).collect();
    let ([value_a, value_b], interval) = difference_interval(design, &values, property.unit())?;
    if (value_a - value_b) * f64::from(tested.z) <= 0.0 {
        return None;
    }
    let parts = leading_parts(property.parts(), contrast, tested.z);
    let labels: Vec<String> = parts.iter().map(|part| part.property().label().to_string()).collect();
    let label = if labels.is_empty() { property.label() } else { labels.join(", ").into() };

    let mut finding = Finding::new(tested.kind, label, property.unit(), value_a, value_b);
    finding.p_value = tested.p_value;
    finding.interval = interval;
    finding.definition = property.definition();
    finding.evidence = evidence(pool, design, &finding, readings, &parts);
    Some(finding)
}

/// The parts that differ most in the finding's direction, with no word named twice.
fn leading_parts<'a>(parts: &'a [Candidate], contrast: &[f32], z: f32) -> Vec<&'a Candidate> {
    let difference = |part: &Candidate| {
        let strengths = part.strengths();
        let (sum, squares) = strengths.values().iter().fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
        z.signum() * strengths.dot(contrast) / (squares - sum * sum / contrast.len() as f32).max(1e-6).sqrt()
    };
    let mut ranked: Vec<(f32, &Candidate)> = parts.iter().map(|part| (difference(part), part)).collect();
    ranked.sort_by(|x, y| y.0.total_cmp(&x.0));
    let floor = ranked.first().map_or(0.0, |(best, _)| 0.3 * best.max(0.0));

    let mut named = HashSet::new();
    let mut is_new = |part: &Candidate| {
        let label = part.property().label();
        let document = Document::new(&label);
        let words: Vec<_> =
            document.tokens().iter().filter(|token| token.class() == Class::Word).map(|token| token.key()).collect();
        let is_new = words.iter().all(|word| !named.contains(word));
        named.extend(words);
        is_new
    };
    let leading = ranked.into_iter().filter(|&(difference, part)| difference > floor && is_new(part));
    leading.map(|(_, part)| part).take(MOST_PARTS_IN_LABEL).collect()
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
