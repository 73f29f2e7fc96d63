//! The title and legend round a plot: in SVG for a file, and in HTML, which wraps, for a page.

use maud::{Markup, html};
use textwrap::core::display_width;

use super::symbol::{INK, MUTED, colour, dot};
use super::{Chart, Form};
use crate::plain;

const FILE_WIDTH: f64 = 760.0;
const MARGIN: f64 = 16.0;
const LINE: f64 = 20.0;

/// Marks and axes, whose labels need room to the left and right.
pub(super) struct Plot {
    pub(super) markup: Markup,
    pub(super) height: f64,
    pub(super) left: f64,
    pub(super) right: f64,
}

impl Plot {
    fn inline(&self, name: &str) -> Markup {
        html! {
            div .plot style=(format!("padding: 0 {}px 0 {}px", self.right, self.left)) {
                svg width="100%" height=(self.height) overflow="visible" fill=(MUTED) font-size="12" role="img"
                    aria-label=(plain::line(name)) { (self.markup) }
            }
        }
    }
}

impl Chart {
    /// A whole SVG file.
    pub fn svg(&self) -> String {
        let plot = self.plot();
        let title = plain::line(&self.title);
        let title_lines = textwrap::wrap(&title, 84);
        let (mut x, mut y) = (MARGIN, MARGIN + title_lines.len() as f64 * LINE);
        let mut keys = Vec::new();
        for (series, name) in self.legend() {
            let width = 32.0 + 6.8 * display_width(&name) as f64;
            if x > MARGIN && x + width > FILE_WIDTH {
                (x, y) = (MARGIN, y + LINE);
            }
            let place = format!("translate({x:.0} {y})");
            keys.push(html! { g transform=(place) { (self.key(series)) text x="17" y="10" { (name) } } });
            x += width;
        }
        let top = if keys.is_empty() { y } else { y + LINE };
        let height = (top + plot.height + MARGIN / 2.0).ceil();
        let file = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(FILE_WIDTH) height=(height) role="img" fill=(MUTED)
                viewBox=(format!("0 0 {FILE_WIDTH} {height}")) font-family="system-ui, sans-serif" font-size="12" {
                title { (title) }
                rect width="100%" height="100%" fill="#fff" {}
                @for (number, line) in title_lines.iter().enumerate() {
                    @let y = 26.0 + number as f64 * LINE;
                    text x=(MARGIN) y=(y) fill=(INK) font-size="14" font-weight="600" { (line) }
                }
                @for key in keys { (key) }
                svg x=(plot.left + MARGIN / 2.0) y=(top) width=(FILE_WIDTH - plot.left - plot.right - MARGIN)
                    height=(plot.height) overflow="visible" { (plot.markup) }
            }
        };
        file.into_string() + "\n"
    }

    /// A `<figure>` that takes the width of the page that it goes in. [`Page`](crate::Page) gives a whole file.
    pub fn html(&self) -> String {
        self.markup().into_string()
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    pub(crate) fn markup(&self) -> Markup {
        html! {
            figure .chart {
                @if !self.title.is_empty() { figcaption { (plain::line(&self.title)) } }
                p .legend {
                    @for (series, name) in self.legend() {
                        span { svg width="12" height="12" aria-hidden="true" { (self.key(series)) } " " (name) } " "
                    }
                }
                (self.plot().inline(if self.title.is_empty() { &self.y_label } else { &self.title }))
            }
        }
    }

    /// Lines with no title or legend, to go beside some text. A dashed line stands before the category `divided_at`.
    pub(crate) fn small(mut self, name: &str, divided_at: Option<usize>) -> Markup {
        self.divider = divided_at.map(|category| category as f64 - 0.5);
        self.plane(270.0, 96.0).inline(name)
    }

    fn plot(&self) -> Plot {
        match self.form {
            Form::Lines => self.plane(560.0, 220.0),
            Form::Scatter => self.plane(560.0, 340.0),
            Form::Bars | Form::StackedBars | Form::Points => self.rows(),
        }
    }

    fn legend(&self) -> impl Iterator<Item = (usize, String)> {
        let names = self.series.iter().map(|series| plain::head(&plain::line(&series.name), 80));
        names.enumerate().filter(|(_, name)| !name.is_empty())
    }

    fn key(&self, series: usize) -> Markup {
        match self.form {
            Form::Bars | Form::StackedBars => html! { rect width="12" height="12" rx="2" fill=(colour(series)) {} },
            Form::Points | Form::Lines | Form::Scatter => dot(series, "6", 6.0, 4.0),
        }
    }
}
