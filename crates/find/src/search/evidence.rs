//! The passages that show a finding.

use std::collections::HashSet;

use noteshift_core::{Evidence, Finding, Note, Reading, Side, Unit};
use noteshift_math::Design;

const MOST_EVIDENCE: usize = 5;

/// Spans from different groups on the side that has more. `shown` has the readings of each word of the label, which take
/// turns.
pub(super) fn evidence(notes: &[&Note], design: &Design, finding: &Finding, shown: &[Vec<Reading>]) -> Vec<Evidence> {
    let side = finding.more_in;
    let typical = match (finding.unit, side) {
        (Unit::Share, _) => 1.0,
        (_, Side::A) => finding.value_a,
        (_, Side::B) => finding.value_b,
    };
    let mut used = HashSet::new();
    let quote = |readings: &Vec<Reading>| {
        let shows = |&row: &usize| {
            let is_typical = readings[row].value.is_some_and(|value| value >= typical - 1e-9 * typical.abs());
            design.side(row) == side
                && design.is_matched(row)
                && is_typical
                && !readings[row].spans.is_empty()
                && !used.contains(&design.unit_of()[row])
        };
        // For a mean, the notes just above it, since the extremes are often typos.
        let row =
            (0..notes.len()).filter(shows).min_by(|&x, &y| readings[x].strength.total_cmp(&readings[y].strength))?;
        used.insert(design.unit_of()[row]);
        Evidence::new(side, notes[row], readings[row].spans[0])
    };
    shown.iter().cycle().take(MOST_EVIDENCE).filter_map(quote).collect()
}
