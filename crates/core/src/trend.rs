//! The result of following one set of notes through time.

use std::fmt;

use serde::Serialize;

use crate::{EncoderInfo, Finding, Interval, Side, Size, Support, Tally, Verdict};

/// When the notes changed and what rose or fell, as plain data.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trend {
    /// Whether the notes changed at any time.
    pub verdict: Verdict,
    /// The p-value behind the verdict. It allows for the choice of periods to compare.
    pub p_value: f64,
    /// The size of the largest change. With none found, it is that of the closest call.
    pub size: Size,
    /// What became of the notes. Duplicates, which are within a period, and truncated notes are of those drawn.
    pub tally: Tally,
    /// Notes with text but no date, which were left out.
    pub undated: usize,
    /// The periods, earliest first.
    pub periods: Vec<Period>,
    /// How many boundaries between periods were tested. They share the significance level.
    pub tested: usize,
    /// Whether more boundaries stood out than were tested.
    pub has_more_changes: bool,
    /// The times at which the notes changed as a whole, earliest first. There are none unless the verdict is
    /// [`Verdict::Shifted`].
    pub changes: Vec<ChangePoint>,
    /// The main findings, each dated by itself: confirmed ones about the feed, then the others, each earliest first; then
    /// leads.
    pub findings: Vec<Series>,
    /// How many more findings were confirmed than there was room for.
    pub unlisted: usize,
    /// The same for each segment by itself. They share the significance level.
    pub segments: Vec<SegmentTrend>,
    /// What went wrong or fell short without stopping the work.
    pub warnings: Vec<String>,
    /// How the result was made.
    pub settings: TrendSettings,
}

impl Trend {
    /// A trend with no notes in it yet.
    pub fn new(settings: TrendSettings) -> Self {
        Self {
            verdict: Verdict::TooFewNotes,
            p_value: 1.0,
            size: Size::UNKNOWN,
            tally: Tally::default(),
            undated: 0,
            periods: Vec::new(),
            tested: 0,
            has_more_changes: false,
            changes: Vec::new(),
            findings: Vec::new(),
            unlisted: 0,
            segments: Vec::new(),
            warnings: Vec::new(),
            settings,
        }
    }
}

/// The trend of the notes that have one value in a column.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SegmentTrend {
    /// The value.
    pub name: String,
    /// Its trend, over the periods in which it has notes.
    #[serde(flatten)]
    pub trend: Trend,
}

impl SegmentTrend {
    /// A segment's name and trend.
    pub fn new(name: impl Into<String>, trend: Trend) -> Self {
        Self { name: name.into(), trend }
    }
}

/// A stretch of time that has notes, such as a year.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Period {
    /// Its name, such as `2019-Q1`.
    pub name: String,
    /// Its notes with text, copies included.
    pub notes: usize,
    /// How many distinct ones were drawn, to compare the periods as wholes.
    pub sampled: usize,
    /// Its blank rows, which count only for the feed.
    pub skipped: usize,
    /// Whom its rows with text, and its blank ones, are about.
    #[serde(skip)]
    pub support: Support,
}

impl Period {
    /// A period with its counts.
    pub fn new(name: impl Into<String>, notes: usize, sampled: usize) -> Self {
        Self { name: name.into(), notes, sampled, skipped: 0, support: Support::default() }
    }
}

/// Two neighbouring runs of periods, by their places in [`Trend::periods`]: `start..boundary` and `boundary..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Window {
    /// The first period of the earlier run.
    pub start: usize,
    /// The first period of the later run.
    pub boundary: usize,
    /// The period after the later run.
    pub end: usize,
}

impl Window {
    /// The periods `start..boundary` against `boundary..end`.
    pub fn new(start: usize, boundary: usize, end: usize) -> Self {
        Self { start, boundary, end }
    }

    /// The earlier periods, which are side A, or the later ones, which are side B.
    pub fn periods(self, side: Side) -> std::ops::Range<usize> {
        match side {
            Side::A => self.start..self.boundary,
            Side::B => self.boundary..self.end,
        }
    }
}

/// A time at which the notes changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChangePoint {
    /// The periods that were found to differ.
    pub window: Window,
    /// A p-value that allows for the choice of periods and for the other changes.
    pub p_value: f64,
    /// Whether the two periods at the boundary differ by themselves. If not, the change is gradual or slight, and the
    /// boundary is only an estimate.
    pub pinpointed: bool,
    /// Whether its main finding comes back each year.
    pub is_seasonal: bool,
    /// The share of notes that differ between the two runs of periods.
    pub size: Size,
    /// How often its findings put an earlier note before a later one (AUROC), among notes that the
    /// search did not see. `None` if no notes were kept from it.
    pub separation: Option<f64>,
    /// Confirmed findings, then leads. Side A is the earlier run of `window`. P-values allow for the other changes.
    pub findings: Vec<Finding>,
}

impl ChangePoint {
    /// A change that is not pinpointed, and has no findings yet.
    pub fn new(window: Window, p_value: f64) -> Self {
        Self {
            window,
            p_value,
            pinpointed: false,
            is_seasonal: false,
            size: Size::UNKNOWN,
            separation: None,
            findings: Vec::new(),
        }
    }
}

/// Which way a finding moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// The later periods have more of it.
    Rose,
    /// The later periods have less of it.
    Fell,
}

impl Direction {
    /// The way that a finding moved, when its side A is the earlier one.
    pub fn of(finding: &Finding) -> Self {
        if finding.more_in == Side::B { Self::Rose } else { Self::Fell }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rose => "rose",
            Self::Fell => "fell",
        })
    }
}

/// The shape of a finding's course over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pattern {
    /// It moved, and stayed.
    Step,
    /// It moved, and went most of the way back at the end of its window.
    Passing,
    /// It moved little by little, so its onset is only the middle of a slope.
    Gradual,
    /// It comes back at the same time each year. Its window is the last such time, and the stretch before it.
    Seasonal,
}

/// When a finding began to move, by places in [`Trend::periods`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Onset {
    /// The name of the likeliest period, which is the boundary of the finding's window.
    pub period: String,
    /// The first period of a 95% interval.
    pub earliest: usize,
    /// Its last period.
    pub latest: usize,
}

impl Onset {
    /// The likeliest period's name, and an interval.
    pub fn new(period: impl Into<String>, interval: std::ops::RangeInclusive<usize>) -> Self {
        Self { period: period.into(), earliest: *interval.start(), latest: *interval.end() }
    }
}

/// A finding, followed through every period.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Series {
    /// The finding. Its side A is the earlier run of `window`, and B the later.
    #[serde(flatten)]
    pub finding: Finding,
    /// Which way it moved within `window`.
    pub direction: Direction,
    /// The periods before and after it moved.
    pub window: Window,
    /// When it moved.
    pub onset: Onset,
    /// Whether that lasted.
    pub pattern: Pattern,
    /// The part of each year in which it is high, such as `October to December`. A step may lie beneath that.
    pub season: Option<String>,
    /// Its value in each period, or `None` where too few notes have one.
    pub values: Vec<Option<PeriodValue>>,
}

impl Series {
    /// A finding that stepped at the boundary of `window`, with its value in each period.
    pub fn new(finding: Finding, window: Window, values: Vec<Option<PeriodValue>>) -> Self {
        let (direction, onset) = (Direction::of(&finding), Onset::new("", window.boundary..=window.boundary));
        Self { finding, direction, window, onset, pattern: Pattern::Step, season: None, values }
    }
}

/// A share or mean in one period.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PeriodValue {
    /// The share or mean.
    pub value: f64,
    /// An interval for it.
    pub interval: Interval,
    /// How many notes it rests on.
    pub notes: usize,
    /// Who stands behind it.
    #[serde(skip)]
    pub support: Support,
}

impl PeriodValue {
    /// A value from some notes.
    pub fn new(value: f64, interval: Interval, notes: usize) -> Self {
        Self { value, interval, notes, support: Support::default() }
    }
}

/// What is needed to repeat a trend.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrendSettings {
    /// The version of noteshift.
    pub version: String,
    /// The seed of all randomness.
    pub seed: u64,
    /// The significance level.
    pub alpha: f64,
    /// The encoder.
    pub encoder: EncoderInfo,
    /// The detector's name.
    pub detector: String,
    /// The finders' names.
    pub finders: Vec<String>,
    /// The attribute that held the dates.
    pub date: String,
    /// `day first` or `month first`, if the dates are of the form `03/04/2019`.
    pub date_order: Option<String>,
    /// The length of a period, such as `quarter`, or `label` for values that are not dates.
    pub by: String,
    /// The most notes that were drawn from one period, to compare the periods as wholes.
    pub per_period: usize,
    /// The attributes in which like was compared with like.
    pub adjust: Vec<String>,
    /// The attribute that made the segments.
    pub segment: Option<String>,
}

impl TrendSettings {
    /// Settings with no stage named but the encoder.
    pub fn new(seed: u64, alpha: f64, encoder: EncoderInfo) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            seed,
            alpha,
            encoder,
            detector: String::new(),
            finders: Vec::new(),
            date: String::new(),
            date_order: None,
            by: String::new(),
            per_period: 0,
            adjust: Vec::new(),
            segment: None,
        }
    }
}
