//! Colours and symbols that tell series apart.

use maud::{Markup, html};

pub(super) const INK: &str = "#1b2430";
pub(super) const MUTED: &str = "#586474";
pub(super) const RULE: &str = "#dde2e8";

/// After Okabe and Ito's palette, which stays apart under the common forms of colour blindness.
const COLOURS: [&str; 9] =
    ["#0068a5", "#c45200", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#3d4654", "#8a6bbe", "#a3a948"];

pub(super) fn colour(series: usize) -> &'static str {
    COLOURS[series % COLOURS.len()]
}

/// Dots and rings in turn, so that neighbours differ in more than colour.
pub(super) fn dot(series: usize, x: &str, y: f64, radius: f64) -> Markup {
    let fill = if series.is_multiple_of(2) { colour(series) } else { "#fff" };
    html! { circle cx=(x) cy=(format!("{y:.1}")) r=(radius) fill=(fill) stroke=(colour(series)) stroke-width="1.3" {} }
}

/// A straight line between two places, each a share of the width and a height.
pub(super) fn line(from: (f64, f64), to: (f64, f64), stroke: &str, width: f64) -> Markup {
    html! {
        line x1=(super::percent(from.0)) y1=(format!("{:.1}", from.1)) x2=(super::percent(to.0))
            y2=(format!("{:.1}", to.1)) stroke=(stroke) stroke-width=(width) {}
    }
}

pub(super) fn dashed(from: (f64, f64), to: (f64, f64)) -> Markup {
    html! { g stroke-dasharray="4 3" { (line(from, to, MUTED, 1.0)) } }
}
