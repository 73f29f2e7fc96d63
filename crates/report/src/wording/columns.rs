//! Adjustment and segments, in words and tables.

use noteshift_core::{
    Adjustment, Comparison, Finding, Placement, Scope, Segment, SegmentValues, Segmentation, Unit, Verdict,
};

use super::{count, from_to, p_value, size, title, value, whole};
use crate::{Cell, Table, plain};

const MOST_NAMES: usize = 5;

/// `a`, `a and b`, `a, b and c`, or the first few and how many more.
fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut names = Vec::from_iter(names);
    if names.len() > MOST_NAMES + 1 {
        let more = format!("{} more", names.len() - MOST_NAMES);
        names.splice(MOST_NAMES.., [more]);
    }
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

pub(crate) fn segment_name(segment: &Segment) -> String {
    plain::head(&plain::line(&segment.name), 40)
}

fn with_verdict(comparison: &Comparison, verdict: Verdict) -> Vec<String> {
    comparison.segments.iter().filter(|segment| segment.verdict == verdict).map(segment_name).collect()
}

/// The verdict in words. One that is adjusted, or that a segment belies, says so.
pub(crate) fn comparison_headline(comparison: &Comparison) -> String {
    let among = if comparison.adjustment.is_some() { ", like for like" } else { "" };
    match (comparison.verdict, with_verdict(comparison, Verdict::Shifted).len()) {
        (Verdict::Shifted, _) | (_, 0) => format!("{}{among}", super::headline(comparison.verdict)),
        (_, shifted) => format!("{} shifted{among}, though no shift was found in the whole", count(shifted, "segment")),
    }
}

fn columns(adjustment: &Adjustment) -> String {
    let names = list(adjustment.columns.iter().map(|column| plain::line(&column.name)));
    if names.is_empty() { "the strata".to_owned() } else { names }
}

/// What was compared, and how much of the shift the columns account for.
pub(crate) fn about_adjustment(comparison: &Comparison) -> Option<String> {
    let adjustment = comparison.adjustment.as_ref()?;
    let Adjustment { strata, unmatched_a, unmatched_b, unadjusted, accounts_for, .. } = *adjustment;
    let read = adjustment.columns.iter().map(|column| {
        format!("{} {}", if column.is_number { "a near" } else { "the same" }, plain::line(&column.name))
    });
    let alike = if adjustment.columns.is_empty() { "the same stratum".to_owned() } else { list(read) };
    let strata = if strata > 1 { format!(", in {} strata", whole(strata)) } else { String::new() };
    let mut sentences = vec![format!("Adjusted: a note is compared only with those that have {alike}{strata}.")];
    if unmatched_a + unmatched_b > 0 {
        let (a, b) = (count(unmatched_a, "note"), whole(unmatched_b));
        sentences.push(format!("{a} of A and {b} of B have no like on the other side, and are left out."));
    }
    let (columns, p) = (columns(adjustment), p_value(unadjusted.p_value));
    let sized = size(unadjusted.size).map(|size| format!(", with size {size}")).unwrap_or_default();
    sentences.extend(match (unadjusted.verdict, comparison.verdict) {
        (Verdict::Shifted, _) => Some(format!("Unadjusted, the notes shifted (p = {p}){sized}.")),
        (Verdict::NoShiftFound, Verdict::Shifted) => {
            Some(format!("Unadjusted, no shift is found (p = {p}): the mix of {columns} hides it."))
        }
        (Verdict::NoShiftFound, _) => Some(format!("Unadjusted, no shift is found either (p = {p}).")),
        _ => None,
    });
    sentences.extend(accounts_for.map(|share| match (comparison.verdict, share) {
        (Verdict::NoShiftFound, _) => format!("The mix of {columns} can account for all of that."),
        (_, ..0.05) => format!("The mix of {columns} accounts for little or none of that."),
        _ => format!("The mix of {columns} accounts for about {:.0}% of that.", 100.0 * share.min(0.99)),
    }));
    Some(sentences.join(" "))
}

/// The plain values of an adjusted finding. They are left out if they are masked.
pub(crate) fn unadjusted(finding: &Finding) -> Option<String> {
    let plain = finding.unadjusted?;
    let [a, b] = [plain.value_a, plain.value_b].map(|own| value(finding.unit, own));
    match (plain.reversed, plain.value_a.is_nan()) {
        (true, true) => Some("Unadjusted, it goes the other way".to_owned()),
        (true, false) => Some(format!("Unadjusted, it goes the other way: {a} → {b}")),
        (false, true) => None,
        (false, false) => Some(format!("Unadjusted: {a} → {b}")),
    }
}

/// The findings that follow from the columns. It has no rows if there are none.
pub(crate) fn explained(adjustment: &Adjustment) -> Table {
    let figures = |figures| Cell::figures(from_to(figures), Vec::new());
    let plain = Vec::from_iter(adjustment.explained.iter().map(|own| own.finding.figures()));
    let rows = plain.iter().zip(&adjustment.explained);
    Table::new(format!("Explained by {}", columns(adjustment)), ["finding", "unadjusted", "like for like"])
        .with_rows(rows.map(|(plain, own)| [title(plain).into(), figures(plain), figures(&own.adjusted)]))
        .with_note("Each is confirmed without adjusting, and adjusting leaves less than half of its change.")
}

/// Where the shift lies.
pub(crate) fn about_segments(comparison: &Comparison) -> Option<String> {
    let Segmentation { column, scope, mix_changed, mix_p_value, .. } = comparison.segmentation.as_ref()?;
    let (column, shifted) = (plain::line(column), list(with_verdict(comparison, Verdict::Shifted)));
    let mix = if *mix_changed { "The mix of segments changed" } else { "No change was found in the mix of segments" };
    let place = match scope {
        _ if comparison.segments.iter().all(|own| own.verdict == Verdict::TooFewNotes) => {
            "every segment is too small to test".to_owned()
        }
        Scope::Nowhere => "no segment shifted".to_owned(),
        Scope::Mix => "no shift was found within the segments, so their mix can account for the whole".to_owned(),
        Scope::SomeSegments if shifted.is_empty() => "the shift is in some segments only".to_owned(),
        Scope::SomeSegments => format!("the shift is found in {shifted}, and in no other segment listed"),
        Scope::AllSegments => "the shift runs through the segments, and is not that of one alone".to_owned(),
        _ => "no segment shows the shift alone, and there are too few notes to place it".to_owned(),
    };
    Some(format!("By {column}: {place}. {mix} (p = {}).", p_value(*mix_p_value)))
}

/// A row for each segment that was tested. The others are named under it. Masked counts are 0, and have no columns.
pub(crate) fn segments(comparison: &Comparison, column: &str) -> Table {
    let has_counts = comparison.segments.iter().any(|segment| segment.a.notes + segment.b.notes > 0);
    let rows_of = |segment: &Segment| [&segment.a, &segment.b].map(|tally| tally.notes + tally.skipped);
    let counts = ["in A", "in B"].into_iter().filter(|_| has_counts);
    let header = ["segment"].into_iter().chain(counts).chain(["verdict", "size", "p"]);
    let mut table = Table::new(format!("Segments of {column}"), header);
    let (small, tested): (Vec<_>, Vec<_>) =
        comparison.segments.iter().partition(|own| own.verdict == Verdict::TooFewNotes);
    for segment in tested {
        let size = match segment.verdict {
            Verdict::Shifted => size(segment.size).unwrap_or_default(),
            _ => format!("up to {}", Unit::Share.format(segment.size.high)),
        };
        let counts = rows_of(segment).map(Cell::from).into_iter().filter(|_| has_counts);
        let result =
            [segment.verdict.to_string().into(), Cell::figures(size, Vec::new()), Cell::p_value(segment.p_value)];
        table.push([segment_name(segment).into()].into_iter().chain(counts).chain(result));
    }
    let named = |segment: &Segment| match rows_of(segment) {
        [a, b] if has_counts => format!("{} ({} and {})", segment_name(segment), whole(a), whole(b)),
        _ => segment_name(segment),
    };
    let small = Vec::from_iter(small.into_iter().map(named)).join(", ");
    let small = if small.is_empty() { small } else { format!(" Too small to test: {small}.") };
    table.with_note(format!("Each p-value allows for all the segments.{small}"))
}

/// Where one finding changed.
pub(crate) fn place(row: &Placement, segments: &[Segment]) -> String {
    let changed = row.cells.iter().zip(segments).filter(|(cell, _)| cell.is_some_and(|cell| cell.changed));
    let named = list(changed.map(|(_, segment)| segment_name(segment)));
    match row.scope {
        Scope::Mix => "only in the mix of segments".to_owned(),
        Scope::AllSegments => "across the segments".to_owned(),
        Scope::SomeSegments if named.is_empty() => "in some segments".to_owned(),
        Scope::SomeSegments => format!("in {named}"),
        _ if named.is_empty() => "too few notes to place".to_owned(),
        _ => format!("in {named}, and perhaps in others"),
    }
}

/// `2% → 31%`.
pub(crate) fn cell_values(unit: Unit, cell: &SegmentValues) -> String {
    format!("{} → {}", value(unit, cell.value_a), value(unit, cell.value_b))
}
