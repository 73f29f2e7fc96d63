//! Charts as SVG. Places across a chart are percentages, so it fits any width and its text keeps its size.

mod axis;
mod frame;
mod plane;
mod rows;
mod symbol;

use noteshift_core::{Interval, Quote};

pub(crate) use self::axis::percent;

/// A chart with a title, a legend and labelled axes. A value that is not finite leaves a gap.
///
/// Bars and points run sideways, a row for each category, so that long names stay readable.
///
/// ```
/// use noteshift_core::Interval;
/// use noteshift_report::Chart;
///
/// let chart = Chart::lines("Deaths by year", ["2018", "2019", "2020"])
///     .with_series("ICU", [0.11, 0.10, 0.14])
///     .with_intervals("ward", [(0.02, Interval::new(0.01, 0.03)); 3])
///     .with_y_label("share of admissions")
///     .with_percentages();
/// assert!(chart.svg().starts_with("<svg"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    form: Form,
    title: Quote,
    categories: Vec<Quote>,
    series: Vec<Series>,
    x_label: Quote,
    y_label: Quote,
    in_percent: bool,
    /// Values that the axis of values covers, whatever the data.
    range: Vec<f64>,
    reference: Option<f64>,
    /// The place across a plane of an upright dashed line.
    divider: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Bars,
    StackedBars,
    Points,
    Lines,
    Scatter,
}

#[derive(Clone, Debug)]
struct Series {
    name: Quote,
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    /// The number of its category, or its x.
    place: f64,
    value: f64,
    interval: Option<Interval>,
}

impl Mark {
    fn is_drawn(&self) -> bool {
        self.place.is_finite() && self.value.is_finite()
    }

    /// The ends of its interval, or its value twice.
    fn ends(&self) -> [f64; 2] {
        let interval = self.interval.filter(|interval| interval.low.is_finite() && interval.high.is_finite());
        interval.map_or([self.value; 2], |interval| [interval.low, interval.high])
    }
}

impl Chart {
    /// For each category, a bar for each series.
    pub fn bars(title: impl Into<String>, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Form::Bars, title.into(), names(categories))
    }

    /// For each category, one bar with a part for each series. Intervals are not drawn.
    pub fn stacked_bars(title: impl Into<String>, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Form::StackedBars, title.into(), names(categories))
    }

    /// For each category, a point for each series, on an axis that need not start at 0.
    pub fn points(title: impl Into<String>, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Form::Points, title.into(), names(categories))
    }

    /// A line for each series through evenly spaced categories, such as years. Intervals are bands.
    pub fn lines(title: impl Into<String>, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(Form::Lines, title.into(), names(categories))
    }

    /// Named groups of `[x, y]` points.
    pub fn scatter(
        title: impl Into<String>,
        groups: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = [f64; 2]>)>,
    ) -> Self {
        let mut chart = Self::new(Form::Scatter, title.into(), Vec::new());
        for (name, points) in groups {
            let marks = points.into_iter().map(|[place, value]| Mark { place, value, interval: None }).collect();
            chart.series.push(Series { name: name.into().into(), marks });
        }
        chart
    }

    fn new(form: Form, title: String, categories: Vec<Quote>) -> Self {
        Self {
            form,
            title: title.into(),
            categories,
            series: Vec::new(),
            x_label: Quote::default(),
            y_label: Quote::default(),
            in_percent: false,
            range: Vec::new(),
            reference: None,
            divider: None,
        }
    }

    /// Adds a value for each category. A series with an empty name stays out of the legend.
    pub fn with_series(self, name: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        self.with_marks(name.into(), values.into_iter().map(|value| (value, None)))
    }

    /// Adds a series that has a value and an interval for each category.
    pub fn with_intervals(self, name: impl Into<String>, values: impl IntoIterator<Item = (f64, Interval)>) -> Self {
        self.with_marks(name.into(), values.into_iter().map(|(value, interval)| (value, Some(interval))))
    }

    fn with_marks(mut self, name: String, values: impl Iterator<Item = (f64, Option<Interval>)>) -> Self {
        let mark = |(place, (value, interval))| Mark { place: place as f64, value, interval };
        let marks: Vec<Mark> = values.enumerate().map(mark).collect();
        if self.form != Form::Scatter && marks.len() > self.categories.len() {
            self.categories.resize(marks.len(), Quote::default());
        }
        self.series.push(Series { name: name.into(), marks });
        self
    }

    /// Names the categories, or a scatter's x.
    pub fn with_x_label(mut self, label: impl Into<String>) -> Self {
        self.x_label = label.into().into();
        self
    }

    /// Names the values, whichever way they run.
    pub fn with_y_label(mut self, label: impl Into<String>) -> Self {
        self.y_label = label.into().into();
        self
    }

    /// Shows values from 0 to 1 as percentages.
    pub fn with_percentages(mut self) -> Self {
        self.in_percent = true;
        self
    }

    /// Makes the axis of values cover at least this range.
    pub fn with_range(mut self, low: f64, high: f64) -> Self {
        self.range = vec![low, high];
        self
    }

    /// Draws a dashed line at a value, such as that of chance.
    pub fn with_reference(mut self, value: f64) -> Self {
        self.reference = Some(value).filter(|value| value.is_finite());
        self
    }

    fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.series.iter().flat_map(|series| &series.marks).filter(|mark| mark.is_drawn())
    }

    /// The axis for these values, the range and the reference.
    fn value_axis(&self, values: impl Iterator<Item = f64>, steps: f64) -> axis::Axis {
        axis::Axis::covering(values.chain(self.range.iter().copied()).chain(self.reference), steps, self.in_percent)
    }
}

fn names(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<Quote> {
    names.into_iter().map(|name| name.into().into()).collect()
}
