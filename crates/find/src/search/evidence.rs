//! The passages that show a finding.

use std::collections::HashSet;

use noteshift_core::{Candidate, Evidence, Finding, Pool, Reading, Side, Unit};
use noteshift_math::Design;

const MOST_EVIDENCE: usize = 5;

/// Spans from different groups on the side that has more. For a theme they show each term of its label in turn.
pub(super) fn evidence(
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
