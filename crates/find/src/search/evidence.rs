//! The passages that show a finding.

use std::collections::HashSet;

use noteshift_core::{Candidate, Evidence, Finding, Side, Unit};

use super::present::Presenter;

const MOST_EVIDENCE: usize = 5;

impl Presenter<'_> {
    /// Spans from different groups on the side that has more. The words of the label, which are `shown`, take turns.
    pub(super) fn evidence(&self, finding: &Finding, shown: &[&Candidate]) -> Vec<Evidence> {
        let (side, design) = (finding.more_in, self.design);
        let typical = match (finding.unit, side) {
            (Unit::Share, _) => 1.0,
            (_, Side::A) => finding.value_a,
            (_, Side::B) => finding.value_b,
        };
        let rows_that_show = |candidate: &&Candidate| {
            let (values, strengths) = (self.values(candidate), candidate.strengths().to_dense(self.notes.len()));
            let is_typical = |row: usize| values[row].is_some_and(|value| value >= typical - 1e-9 * typical.abs());
            let shows = |&row: &usize| design.side(row) == side && design.is_matched(row) && is_typical(row);
            let mut rows = Vec::from_iter((0..values.len()).filter(shows));
            // For a mean, the notes just above it, since the extremes are often typos.
            rows.sort_by(|&x, &y| strengths[x].total_cmp(&strengths[y]));
            rows.into_iter()
        };
        let (mut rows, mut used) = (Vec::from_iter(shown.iter().map(rows_that_show)), HashSet::new());
        let quote = |turn: usize| {
            let (rows, property) = (&mut rows[turn % shown.len()], shown[turn % shown.len()].property());
            let mut unused = rows.filter(|&row| !used.contains(&design.unit_of()[row]));
            let (row, span) = unused.find_map(|row| Some((row, *self.read_row(property, row)?.spans.first()?)))?;
            used.insert(design.unit_of()[row]);
            Evidence::new(side, self.notes[row], span)
        };
        (0..MOST_EVIDENCE).filter_map(quote).collect()
    }
}
