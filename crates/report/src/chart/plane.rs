//! Lines and scatters, with the values running upwards.

use maud::{Markup, html};
use textwrap::core::display_width;

use super::axis::{Axis, percent};
use super::frame::Plot;
use super::symbol::{RULE, colour, dashed, dot, line};
use super::{Chart, Form, Mark};
use crate::plain;

const LETTER_WIDTH: f64 = 7.0;
const MOST_DOTS_ON_A_LINE: usize = 40;

/// Where a mark goes: a share of the width, and a height.
struct Plane {
    /// Categories have no axis.
    across: Option<Axis>,
    categories: usize,
    up: Axis,
    top: f64,
    bottom: f64,
}

impl Plane {
    fn x(&self, place: f64) -> f64 {
        self.across.as_ref().map_or((place + 0.5) / self.categories as f64, |axis| axis.share(place))
    }

    fn y(&self, value: f64) -> f64 {
        self.height_at(self.up.share(value))
    }

    fn height_at(&self, share: f64) -> f64 {
        (10.0 * (self.bottom - share * (self.bottom - self.top))).round() / 10.0
    }

    fn at(&self, mark: &Mark) -> (f64, f64) {
        (self.x(mark.place), self.y(mark.value))
    }
}

impl Chart {
    /// A plot whose grid is `height` high, with labels spaced for a grid about `width` wide.
    pub(super) fn plane(&self, width: f64, height: f64) -> Plot {
        let top = if self.y_label.is_empty() { 8.0 } else { 28.0 };
        let values = self.marks().flat_map(|mark| [mark.value, mark.ends()[0], mark.ends()[1]]);
        let plane = Plane {
            across: (self.form == Form::Scatter).then(|| Axis::covering(self.marks().map(|at| at.place), 6.0, false)),
            categories: self.categories.len().max(1),
            up: self.value_axis(values, (height / 32.0).min(6.0)),
            top,
            bottom: top + height,
        };
        let ticks = plane.up.ticks();
        let widest = ticks.iter().map(|(_, label)| display_width(label)).fold(4, usize::max);
        let (left, bottom) = (widest as f64 * LETTER_WIDTH + 12.0, plane.bottom);
        let markup = html! {
            text x=(4.0 - left) y="13" { (plain::line(&self.y_label)) }
            @for (share, label) in ticks {
                @let y = plane.height_at(share);
                (line((0.0, y), (1.0, y), RULE, 1.0))
                text x="-6" y=(y) dy="4" text-anchor="end" { (label) }
            }
            @for (number, (share, label)) in self.labels_across(&plane, width).into_iter().enumerate() {
                (line((share, bottom), (share, bottom + 4.0), RULE, 1.0))
                text .spare[number % 2 == 1] x=(percent(share)) y=(bottom + 17.0) text-anchor="middle" { (label) }
            }
            text x="50%" y=(bottom + 35.0) text-anchor="middle" { (plain::line(&self.x_label)) }
            @if let Some(value) = self.reference { (dashed((0.0, plane.y(value)), (1.0, plane.y(value)))) }
            @if let Some(place) = self.divider { (dashed((plane.x(place), top), (plane.x(place), bottom))) }
            @if self.form == Form::Scatter { (self.dots(&plane)) } @else { (self.traces(&plane)) }
        };
        Plot { markup, height: bottom + if self.x_label.is_empty() { 22.0 } else { 42.0 }, left, right: 20.0 }
    }

    /// The ticks, or as many evenly spaced categories as fit.
    fn labels_across(&self, plane: &Plane, width: f64) -> Vec<(f64, String)> {
        if let Some(axis) = &plane.across {
            return axis.ticks();
        }
        let names: Vec<String> = self.categories.iter().map(|name| plain::head(&plain::line(name), 20)).collect();
        let widest = names.iter().map(|name| display_width(name)).max().unwrap_or(0) as f64 * LETTER_WIDTH + 14.0;
        let every = ((widest * names.len() as f64 / width).ceil() as usize).max(1);
        names.into_iter().enumerate().step_by(every).map(|(place, name)| (plane.x(place as f64), name)).collect()
    }

    fn dots(&self, plane: &Plane) -> Markup {
        // The groups are interleaved, or the one drawn last would hide the others.
        let mut dots = Vec::new();
        for (series, own) in self.series.iter().enumerate() {
            let drawn = own.marks.iter().enumerate().filter(|(_, mark)| mark.is_drawn());
            dots.extend(drawn.map(|(turn, mark)| (turn as f64 / own.marks.len() as f64, series, plane.at(mark))));
        }
        dots.sort_by(|x, y| x.0.total_cmp(&y.0));
        html! {
            g fill-opacity="0.5" stroke-opacity="0.7" {
                @for (_, series, (x, y)) in dots { (dot(series, &percent(x), y, 2.5)) }
            }
        }
    }

    fn traces(&self, plane: &Plane) -> Markup {
        html! {
            @for (series, own) in self.series.iter().enumerate() {
                @for run in own.marks.split(|mark| !mark.is_drawn()) {
                    @if run.iter().any(|mark| mark.interval.is_some()) { (band(series, run, plane)) }
                    @for pair in run.windows(2) { (line(plane.at(&pair[0]), plane.at(&pair[1]), colour(series), 1.8)) }
                    @if own.marks.len() <= MOST_DOTS_ON_A_LINE || run.len() == 1 {
                        @for (x, y) in run.iter().map(|mark| plane.at(mark)) { (dot(series, &percent(x), y, 2.0)) }
                    }
                }
            }
        }
    }
}

/// The intervals of an unbroken run of marks.
fn band(series: usize, run: &[Mark], plane: &Plane) -> Markup {
    let corner = |mark: &Mark, end: usize| (plane.x(mark.place), plane.y(mark.ends()[end]));
    if let [only] = run {
        return line(corner(only, 0), corner(only, 1), colour(series), 1.0);
    }
    let corners = run.iter().map(|mark| corner(mark, 0)).chain(run.iter().rev().map(|mark| corner(mark, 1)));
    let points: Vec<String> = corners.map(|(x, y)| format!("{:.2},{y}", 100.0 * x)).collect();
    // A polygon takes no percentages, so it is stretched by a box of its own.
    html! {
        svg width="100%" height=(plane.bottom) viewBox=(format!("0 0 100 {}", plane.bottom)) preserveAspectRatio="none" {
            polygon points=(points.join(" ")) fill=(colour(series)) fill-opacity="0.16" {}
        }
    }
}
