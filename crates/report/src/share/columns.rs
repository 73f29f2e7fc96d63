//! The part of an adjustment and of segments that may be shared.
//!
//! No stratum or segment is counted. With the totals, the counts of the large ones would give away those of the small.

use noteshift_core::{
    Adjustment, Comparison, ExplainedFinding, Figures, Gist, Interval, Placement, Segment, SegmentValues, Segmentation,
    Tally,
};

use super::Screen;

impl Screen {
    pub(super) fn gist(self, Gist { verdict, p_value, size, .. }: Gist, a: &Tally, b: &Tally) -> Gist {
        Gist::new(verdict, p_value, super::size(size, self.count(a.headcount).min(self.count(b.headcount))))
    }

    /// `shown` is the result that is being made for sharing.
    pub(super) fn adjustment(self, comparison: &Comparison, shown: &Comparison) -> Option<Adjustment> {
        let all = comparison.adjustment.as_ref()?;
        let mut adjustment =
            Adjustment::new(all.columns.clone(), self.gist(all.unadjusted, &comparison.a, &comparison.b));
        // With either size, it would give the other.
        let shows_sizes = shown.size == comparison.size && adjustment.unadjusted.size == all.unadjusted.size;
        adjustment.accounts_for = all.accounts_for.filter(|_| shows_sizes);
        let explained = |own: &ExplainedFinding| {
            let finding = self.finding(&own.finding)?;
            let Figures { kind, unit, value_a, value_b, support: [a, b], .. } = own.adjusted;
            let values = [self.value(unit, value_a, a), self.value(unit, value_b, b)];
            let adjusted = Figures::new(kind, finding.label.clone(), unit, values);
            Some(ExplainedFinding::new(finding, adjusted, Interval::default()))
        };
        adjustment.explained = all.explained.iter().filter_map(explained).collect();
        Some(adjustment)
    }

    /// Only segments with enough patients on both sides. A name is a value from the records, so it needs known patients.
    pub(super) fn segments(self, comparison: &Comparison) -> (Vec<Segment>, Option<Segmentation>) {
        let Some(all) = &comparison.segmentation else { return Default::default() };
        let is_large =
            |(_, own): &(usize, &Segment)| self.is_enough(own.a.headcount) && self.is_enough(own.b.headcount);
        let large = Vec::from_iter(comparison.segments.iter().enumerate().filter(is_large));
        let segment = |(&(_, own), number): (&(usize, &Segment), usize)| {
            let name = if self.knows_patients { own.name.clone() } else { format!("segment {number}").into() };
            Segment::new(name, self.gist(Gist::new(own.verdict, own.p_value, own.size), &own.a, &own.b))
        };
        let row = |row: &Placement| {
            let unit = row.finding.unit;
            let cell = |&(place, _): &(usize, &Segment)| {
                let SegmentValues { value_a, value_b, changed, support: [a, b], .. } = (*row.cells.get(place)?)?;
                let values = [self.value(unit, value_a, a), self.value(unit, value_b, b)];
                // A mark would tell which of two masked values is the larger.
                let changed = changed && values[0].partial_cmp(&values[1]).is_some_and(|order| order.is_ne());
                Some(SegmentValues::new(
                    &Figures::new(row.finding.kind, "", unit, values),
                    Interval::default(),
                    changed,
                ))
            };
            Some(Placement::new(self.finding(&row.finding)?, row.scope, large.iter().map(cell).collect()))
        };
        let mut shown = Segmentation::new(&all.column, self.gist(all.within, &comparison.a, &comparison.b));
        (shown.scope, shown.mix_changed, shown.mix_p_value) = (all.scope, all.mix_changed, all.mix_p_value);
        shown.grid = all.grid.iter().filter_map(row).collect();
        (large.iter().zip(1..).map(segment).collect(), Some(shown))
    }
}
