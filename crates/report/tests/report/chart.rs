use noteshift_core::Interval;
use noteshift_report::Chart;

use crate::{AWKWARD, assert_stays_text};

/// One attribute of every element of a kind, in the plot.
fn attributes(chart: &Chart, element: &str, name: &str) -> Vec<String> {
    let html = chart.html();
    let (_, plot) = html.split_once(r#"class="plot""#).unwrap();
    let value = |tag: &str| Some(tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0.to_owned());
    plot.split('<').filter(|tag| tag.starts_with(element)).filter_map(value).collect()
}

fn every_form(text: &str, values: &[f64]) -> Vec<Chart> {
    let categories = || vec![text; values.len()];
    let intervals = || values.iter().map(|&value| (value, Interval::new(value, value)));
    let charts = [
        Chart::bars(text, categories()),
        Chart::stacked_bars(text, categories()),
        Chart::points(text, categories()),
        Chart::lines(text, categories()),
        Chart::scatter(text, [(text, values.iter().map(|&value| [value, value]))]),
    ];
    charts.map(|chart| chart.with_intervals(text, intervals()).with_x_label(text).with_y_label(text)).into()
}

#[test]
fn bars_start_at_zero() {
    let chart = Chart::bars("", ["a", "b"]).with_series("", [-20.0, 80.0]);
    assert_eq!(attributes(&chart, "rect", "x"), ["0.00%", "20.00%"]);
    assert_eq!(attributes(&chart, "rect", "width"), ["20.00%", "80.00%"]);
}

#[test]
fn stacked_parts_follow_each_other() {
    let chart = Chart::stacked_bars("", ["a"]).with_series("x", [0.1]).with_series("y", [0.2]).with_series("z", [0.7]);
    assert_eq!(attributes(&chart, "rect", "x"), ["0.00%", "10.00%", "30.00%"]);
    assert!(chart.with_percentages().html().contains(">100%<"));
}

#[test]
fn a_point_lies_on_its_interval() {
    let chart = Chart::points("", ["a"]).with_intervals("", [(0.8, Interval::new(0.7, 0.95))]).with_range(0.5, 1.0);
    assert_eq!(attributes(&chart, "circle", "cx"), ["60.00%"]);
    assert_eq!(attributes(&chart, "line", "x2").iter().rev().nth(1).unwrap(), "90.00%");
    assert!(chart.html().contains(">0.800<"));
}

#[test]
fn a_missing_value_breaks_a_line() {
    let segments = |middle: f64| {
        let chart = Chart::lines("", ["a", "b", "c", "d"]).with_series("", [1.0, 2.0, middle, 4.0]);
        attributes(&chart, "line", "stroke").iter().filter(|colour| *colour == "#0068a5").count()
    };
    assert_eq!((segments(3.0), segments(f64::NAN)), (3, 1));
}

#[test]
fn a_scatter_runs_rightwards_and_upwards() {
    let chart = Chart::scatter("", [("low", [[0.0, 0.0]]), ("high", [[6.0, 6.0]])]);
    assert_eq!(attributes(&chart, "circle", "cx"), ["0.00%", "100.00%"]);
    assert_eq!(attributes(&chart, "circle", "cy"), ["348.0", "8.0"]);
    assert!(chart.svg().contains(">low<") && chart.svg().contains(">high<"));
}

#[test]
fn odd_values_draw_nothing_that_is_not_finite() {
    let cases: [&[f64]; 8] = [
        &[],
        &[0.0],
        &[5.0, 5.0],
        &[-3.0],
        &[f64::NAN, f64::INFINITY],
        &[1e-310, 0.0],
        &[1e15, 1e15 + 1.0],
        &[f64::MIN, f64::MAX],
    ];
    for values in cases {
        for svg in every_form("a", values).iter().map(Chart::svg) {
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{values:?}");
        }
    }
}

#[test]
fn users_text_stays_text() {
    for chart in every_form(AWKWARD, &[1.0]) {
        assert_stays_text(&chart.svg());
        assert_stays_text(&chart.html());
        assert!(!format!("{chart:?}").contains("script"));
    }
}
