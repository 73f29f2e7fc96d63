//! What a check gives.

use noteshift_core::{About, Evidence, Quote, Unit};
use noteshift_impact::Outlook;
use serde::Serialize;

use crate::episode::{Episode, Manner, Move, Status};
use crate::observe::Observed;
use crate::series::{Direction, Kind, Series};
use crate::{Monitor, show};

/// The outcome of [`Monitor::check`].
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The periods that were checked, earliest first.
    pub periods: Vec<Checked>,
    /// The alerts that these periods raise.
    pub alerts: Vec<Alert>,
    /// Earlier alerts that still hold.
    pub open: Vec<Alert>,
    /// Earlier alerts that these periods end.
    pub ended: Vec<Alert>,
    /// What was unusual in the last period, but by no more than often happens in this feed. It alerts if it lasts.
    pub noticed: Vec<Change>,
    /// What was left out, and what to be careful of.
    pub warnings: Vec<String>,
}

/// One period of a [`Check`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// Its name, such as `2024-03`.
    pub name: String,
    /// Its rows, blanks and copies included.
    pub rows: usize,
    /// How many periods it was held against.
    pub baseline: usize,
    /// Whether it had been checked before.
    pub replaced: bool,
    /// Whether it came after a later period.
    pub late: bool,
    /// Whether its feed is broken, so that it is no guide to what is ordinary.
    pub broken: bool,
    /// The model's figures in it, as estimated from its scores, if the past notes had labels.
    pub model: Option<Outlook>,
}

/// One cause, from the period in which it was raised to the one in which it ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Alert {
    /// Its number, by which it is accepted or muted.
    pub id: u32,
    /// What happened, in the notes' own words where it has any.
    pub label: Quote,
    /// Where it stands.
    pub status: Status,
    /// The first period in which it held.
    pub since: String,
    /// The first period in which it no longer did.
    pub ended: Option<String>,
    /// The main thing that moved, as it was when the alert was raised.
    #[serde(flatten)]
    pub change: Change,
    /// That thing's value in the last period in which the alert held.
    pub latest: f64,
    /// What moved with it, the most telling first.
    pub related: Vec<Change>,
    /// The main thing's value in each period whose summary is still kept.
    pub history: Vec<Point>,
    /// Notes of the period that raised it. Only the check that raises it has any.
    pub evidence: Vec<Evidence>,
}

/// Something that left its ordinary range.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Whether it is about the feed, the content or the writing.
    pub about: About,
    /// The sort of thing.
    pub kind: Kind,
    /// What the values count.
    pub title: Quote,
    /// Whether they are shares.
    pub unit: Unit,
    /// Which way it went.
    pub direction: Direction,
    /// Whether it got there slowly.
    pub drift: bool,
    /// The value that was expected.
    pub ordinary: f64,
    /// Whether `ordinary` is an upper bound, since the thing was too rare to be kept.
    pub ordinary_at_most: bool,
    /// The value that was found.
    pub value: f64,
}

/// A value in one period.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// The period's name.
    pub period: String,
    /// The value.
    pub value: f64,
    /// Whether it is an upper bound, since the thing was too rare to be kept.
    pub at_most: bool,
    /// Whether the period before has lost its summary.
    #[serde(skip)]
    pub(crate) follows_gap: bool,
}

/// A stored number, without the digits that widening it would add.
fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

impl From<&Move> for Change {
    fn from(moved: &Move) -> Self {
        let kind = moved.series.kind;
        Self {
            about: kind.about(),
            kind,
            title: moved.title.as_str().into(),
            unit: kind.unit(),
            direction: moved.direction(),
            drift: moved.manner == Manner::Drift,
            ordinary: widened(moved.ordinary),
            ordinary_at_most: moved.is_ceiling,
            value: widened(moved.value),
        }
    }
}

impl Monitor {
    pub(crate) fn alert(&self, episode: &Episode) -> Alert {
        let name = |number: i32| self.periods.iter().find(|own| own.number == number).map(|own| own.name.clone());
        Alert {
            id: episode.id,
            label: show::label(&episode.head, &episode.members).into(),
            status: self.status(episode),
            since: name(episode.first()).unwrap_or_default(),
            ended: self.after(episode.last()).and_then(name).filter(|_| !episode.is_accepted()),
            change: (&episode.head).into(),
            latest: widened(episode.values.get(&episode.last()).copied().unwrap_or(episode.head.value)),
            related: episode.members.iter().map(Into::into).collect(),
            history: self.history(&episode.head.series, Some(episode)),
            evidence: Vec::new(),
        }
    }

    /// An episode knows its values even where a summary has only a ceiling.
    pub(crate) fn history(&self, series: &Series, episode: Option<&Episode>) -> Vec<Point> {
        let points = self.periods.iter().enumerate().filter_map(|(place, period)| {
            let kept = period.summary.as_ref()?.value(series)?;
            let exact =
                episode.and_then(|episode| episode.values.get(&period.number)).filter(|_| series.kind != Kind::Flaw);
            let value = widened(exact.copied().unwrap_or(kept.value as f32));
            let follows_gap = self.periods[..place].last().is_some_and(|before| before.summary.is_none());
            Some(Point { period: period.name.clone(), value, follows_gap, at_most: kept.is_ceiling && exact.is_none() })
        });
        points.collect()
    }
}

impl Alert {
    /// Adds what only the notes can tell: evidence, and the whole text of a stub or a sentence.
    pub(crate) fn with_notes(mut self, episode: &Episode, observed: &Observed<'_>) -> Self {
        let (series, fell) = (&episode.head.series, episode.head.direction() == Direction::Down);
        self.evidence = observed.evidence(series, series.kind == Kind::Overall || (series.kind.is_wording() && fell));

        let quoted = |moved: &Move| {
            let text = observed.commonest_text(&moved.series).filter(|_| moved.direction() == Direction::Up);
            let title = match text {
                Some(text) if moved.series.is_flaw(Series::CANNED) => format!("{}: “{text}”", moved.title),
                Some(text) if moved.series.kind == Kind::Template => format!("the sentence “{text}”"),
                _ => moved.title.clone(),
            };
            Move { title, ..moved.clone() }
        };
        let (head, members) = (quoted(&episode.head), episode.members.iter().map(quoted).collect::<Vec<_>>());
        self.label = show::label(&head, &members).into();
        (self.change, self.related) = ((&head).into(), members.iter().map(Into::into).collect());
        self
    }
}
