//! Inline SVG. Places across a chart are percentages, so it fits any width and its text keeps its size.

use maud::{Markup, html};
use noteshift_core::{Finding, Side, Size, Unit};

use crate::chart::percent;
use crate::wording;

pub(super) fn class(side: Side) -> &'static str {
    match side {
        Side::A => "a",
        Side::B => "b",
    }
}

/// The least round number that is at least `size`.
fn round_up(size: f64) -> f64 {
    if !size.is_normal() {
        return 1.0;
    }
    let power = 10f64.powf(size.log10().floor());
    let steps = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0].map(|step| step * power);
    steps.into_iter().find(|&round| round >= size).unwrap_or(10.0 * power)
}

/// A bar for each side that is not masked. Shares run to 100%, and a mean to the larger of the two.
pub(super) fn bars(finding: &Finding) -> Markup {
    let larger = finding.value_a.abs().max(finding.value_b.abs()).max(f64::MIN_POSITIVE);
    let full = if finding.unit == Unit::Share { 1.0 } else { larger };
    html! {
        div .bars {
            @for (side, value) in [(Side::A, finding.value_a), (Side::B, finding.value_b)] {
                b class=(class(side)) { (side) }
                svg class=(class(side)) height="10" aria-hidden="true" {
                    @if finding.unit == Unit::Share { rect .track width="100%" height="10" rx="2" {} }
                    @if value.is_finite() { rect width=(percent(value.abs() / full)) height="10" rx="2" {} }
                }
                span { (wording::value(finding.unit, value)) }
            }
        }
    }
}

/// B − A and its interval, on an axis round 0. All the shares of `findings` have one axis. Each mean has its own, since it
/// has its own unit.
pub(super) fn interval(finding: &Finding, findings: &[&Finding]) -> Markup {
    let values = [finding.value_a, finding.value_b];
    if !values.iter().all(|value| value.is_finite()) {
        return html! { p .interval.muted { "Masked, to hide a small count." } };
    }
    let reach = |finding: &Finding| finding.interval.low.abs().max(finding.interval.high.abs());
    let shares_axis = |other: &&Finding| finding.unit == Unit::Share && other.unit == Unit::Share;
    let reach = round_up(findings.iter().copied().filter(shares_axis).map(reach).fold(reach(finding), f64::max));
    let x = |value: f64| percent(0.5 + 0.48 * value / reach);
    let [change, low, high] = wording::b_less_a(values, finding.interval);
    html! {
        figure .interval {
            svg class=(class(finding.more_in)) height="32" aria-hidden="true" {
                line .axis x1="2%" x2="98%" y1="10" y2="10" {}
                line .zero x1="50%" x2="50%" y1="1" y2="19" {}
                line .range x1=(x(low)) x2=(x(high)) y1="10" y2="10" {}
                circle cx=(x(change)) cy="10" r="3.5" {}
                text x="0" y="30" { (wording::signed(finding.unit, -reach)) }
                text x="50%" y="30" text-anchor="middle" { "0" }
                text x="100%" y="30" text-anchor="end" { (wording::signed(finding.unit, reach)) }
            }
            figcaption { (wording::change(finding.unit, values, finding.interval)) }
        }
    }
}

/// A shift's size and its interval, on a scale from none of the notes to all of them.
pub(super) fn size(size: Size) -> Markup {
    html! {
        svg #size height="34" aria-hidden="true" {
            rect .track width="100%" y="4" height="10" rx="2" {}
            @if size.value.is_finite() { rect .filled width=(percent(size.value)) y="4" height="10" rx="2" {} }
            line .range x1=(percent(size.low)) x2=(percent(size.high)) y1="9" y2="9" {}
            text x="0" y="30" { "0%: alike" }
            text x="100%" y="30" text-anchor="end" { "100%: every note differs" }
        }
    }
}
