//! What the columns explain, and the segments.

use noteshift_core::{Comparison, Placement};

use super::remarks::{packed, room};
use super::{Terminal, filled};
use crate::{Table, plain, wording};

/// With more, a finding's figures in each are left to the page.
const MOST_SEGMENTS_UNDER_A_FINDING: usize = 8;

pub(super) fn explained(terminal: Terminal, comparison: &Comparison) -> String {
    comparison.adjustment.as_ref().map(|own| filled(terminal, &wording::explained(own))).unwrap_or_default()
}

pub(super) fn segments(terminal: Terminal, comparison: &Comparison) -> String {
    let Some(segmentation) = &comparison.segmentation else { return String::new() };
    let mut places = Table::new("Where each finding changed", ["about", "finding", "where"]);
    for row @ Placement { finding, .. } in &segmentation.grid {
        let cells = row.cells.iter().zip(&comparison.segments).filter_map(|(cell, segment)| Some(((*cell)?, segment)));
        let changed =
            cells.filter(|(cell, _)| cell.changed).take(MOST_SEGMENTS_UNDER_A_FINDING).map(|(cell, segment)| {
                format!("{} {}", wording::segment_name(segment), wording::cell_values(finding.unit, &cell))
            });
        let words =
            [finding.about.to_string(), wording::title(&finding.figures()), wording::place(row, &comparison.segments)];
        places.push_with_remarks(words.map(Into::into), packed(room(terminal), "Changed in", changed));
    }
    plain::blocks([terminal.table(&wording::segments(comparison, &segmentation.column)), filled(terminal, &places)])
}
