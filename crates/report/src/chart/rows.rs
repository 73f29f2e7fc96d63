//! Bars and points that run sideways, under the name of each category.

use maud::{Markup, html};

use super::axis::{Axis, percent};
use super::frame::Plot;
use super::symbol::{INK, RULE, colour, dashed, dot, line};
use super::{Chart, Form, Mark};
use crate::plain;

const NAME: f64 = 20.0;
const LANE: f64 = 14.0;
const GAP: f64 = 6.0;

impl Chart {
    pub(super) fn rows(&self) -> Plot {
        let is_stacked = self.form == Form::StackedBars;
        let categories = 0..self.categories.len();
        let mut reach: Vec<f64> = if is_stacked {
            categories.flat_map(|category| self.stack(category)).flat_map(|(_, _, ends)| ends).collect()
        } else {
            self.marks().flat_map(|mark| [mark.value, mark.ends()[0], mark.ends()[1]]).collect()
        };
        reach.extend((self.form != Form::Points).then_some(0.0));
        let axis = self.value_axis(reach.into_iter(), 5.0);

        let lanes = if is_stacked { 1.5 * LANE } else { self.series.len() as f64 * LANE };
        let top = if self.x_label.is_empty() { 0.0 } else { NAME };
        let start = |category: usize| top + category as f64 * (NAME + lanes + GAP) + NAME;
        let bottom = start(self.categories.len()) - NAME;
        let markup = html! {
            text y="13" { (plain::line(&self.x_label)) }
            @for (category, name) in self.categories.iter().enumerate() {
                @let y = start(category);
                @let upright = |share: f64| ((share, y - 1.0), (share, y + lanes + 1.0));
                text y=(y - 6.0) fill=(INK) { (plain::head(&plain::line(name), 100)) }
                @for (from, to) in axis.ticks().iter().map(|tick| upright(tick.0)) { (line(from, to, RULE, 1.0)) }
                @if is_stacked { (self.stacked_bar(category, &axis, y, lanes)) }
                @else { @for (series, mark) in self.column(category) { (self.lane(series, mark, &axis, y)) } }
                @if let Some((from, to)) = self.reference.map(|value| upright(axis.share(value))) { (dashed(from, to)) }
            }
            (line((0.0, bottom), (1.0, bottom), RULE, 1.0))
            @for (share, label) in axis.ticks() {
                text x=(percent(share)) y=(bottom + 15.0) text-anchor="middle" { (label) }
            }
            text x="50%" y=(bottom + 33.0) text-anchor="middle" { (plain::line(&self.y_label)) }
        };
        Plot { markup, height: bottom + if self.y_label.is_empty() { 22.0 } else { 40.0 }, left: 16.0, right: 48.0 }
    }

    /// Each series that has a value in a category.
    fn column(&self, category: usize) -> impl Iterator<Item = (usize, &Mark)> {
        let marks = self.series.iter().enumerate();
        marks.filter_map(move |(series, own)| Some((series, own.marks.get(category).filter(|mark| mark.is_drawn())?)))
    }

    /// Each part's series, value and ends. Negative parts stack to the left of 0.
    fn stack(&self, category: usize) -> Vec<(usize, f64, [f64; 2])> {
        let mut totals = [0.0; 2];
        let part = |(series, mark): (usize, &Mark)| {
            let total = &mut totals[usize::from(mark.value < 0.0)];
            *total += mark.value;
            (series, mark.value, [*total - mark.value, *total])
        };
        self.column(category).map(part).collect()
    }

    fn stacked_bar(&self, category: usize, axis: &Axis, y: f64, height: f64) -> Markup {
        const NARROWEST_LABELLED: f64 = 0.12;
        html! {
            @for (series, value, ends) in self.stack(category) {
                @let [from, to] = ends.map(|end| axis.share(end));
                g {
                    title { (plain::line(&self.series[series].name)) ": " (axis.label(value, 3)) }
                    (bar(series, from, to, y, height))
                    @if (to - from).abs() >= NARROWEST_LABELLED {
                        text x=(percent(from.midpoint(to))) y=(y + height / 2.0 + 4.0) text-anchor="middle" fill="#fff"
                            font-size="11" font-weight="600" { (axis.label(value, 2)) }
                    }
                }
            }
        }
    }

    fn lane(&self, series: usize, mark: &Mark, axis: &Axis, top: f64) -> Markup {
        let middle = top + (series as f64 + 0.5) * LANE;
        let (at, [low, high]) = (axis.share(mark.value), mark.ends().map(|end| axis.share(end)));
        html! {
            @if self.form == Form::Bars {
                (bar(series, axis.share(0.0), at, middle - LANE / 2.0 + 1.0, LANE - 2.0))
                (line((low, middle), (high, middle), INK, 1.2))
            } @else {
                (line((low, middle), (high, middle), colour(series), 2.0))
                (dot(series, &percent(at), middle, 3.5))
            }
            @let end = if self.form == Form::Bars { high.max(at).max(axis.share(0.0)) } else { high.max(at) };
            text x=(percent(end)) dx="7" y=(middle + 4.0) font-size="11" { (axis.label(mark.value, 3)) }
        }
    }
}

fn bar(series: usize, from: f64, to: f64, y: f64, height: f64) -> Markup {
    html! {
        rect x=(percent(from.min(to))) y=(y) width=(percent((to - from).abs())) height=(height) fill=(colour(series)) {}
    }
}
