//! What the columns explain, and the grid of findings by segment.

use maud::{Markup, html};
use noteshift_core::{Comparison, Placement, SegmentValues, Side, Unit, Verdict};

use super::charts::class;
use crate::{plain, wording};

/// The sentences that qualify the verdict.
pub(super) fn summary(comparison: &Comparison) -> Markup {
    html! {
        @if let Some(sentences) = wording::about_adjustment(comparison) { p #adjustment .qualifies { (sentences) } }
        @if let Some(sentences) = wording::about_segments(comparison) { p #where .qualifies { (sentences) } }
    }
}

pub(super) fn explained(comparison: &Comparison) -> Markup {
    let table = comparison.adjustment.as_ref().map(wording::explained).filter(|table| !table.is_empty());
    html! { @if let Some(table) = table { section #explained { (table.markup()) } } }
}

pub(super) fn segments(comparison: &Comparison) -> Markup {
    let Some(segmentation) = &comparison.segmentation else { return html! {} };
    let tested = || comparison.segments.iter().enumerate().filter(|(_, own)| own.verdict != Verdict::TooFewNotes);
    html! {
        section #segments { (wording::segments(comparison, &segmentation.column).markup()) }
        @if !segmentation.grid.is_empty() {
            section #grid {
                h2 { "Findings by " (plain::line(&segmentation.column)) " " small { "from A to B; ▲ and ▼ mark a sure change" } }
                div .scrolls { table .grid {
                    thead { tr {
                        th scope="col" { "finding" }
                        @for (_, segment) in tested() { th scope="col" { (wording::segment_name(segment)) } }
                    } }
                    tbody { @for row @ Placement { finding, cells, .. } in &segmentation.grid { tr {
                        th scope="row" {
                            (wording::title(&finding.figures())) br;
                            span .muted { (wording::place(row, &comparison.segments)) }
                        }
                        @for (place, _) in tested() { (cell(finding.unit, cells.get(place).copied().flatten())) }
                    } } }
                } }
            }
        }
    }
}

fn cell(unit: Unit, cell: Option<SegmentValues>) -> Markup {
    let Some(cell) = cell else { return html! { td .muted { "–" } } };
    let (side, mark) = if cell.value_b > cell.value_a { (Side::B, "▲") } else { (Side::A, "▼") };
    let values = wording::cell_values(unit, &cell);
    html! { @if cell.changed { td class={ "changed " (class(side)) } { (mark) " " (values) } } @else { td .muted { (values) } } }
}
