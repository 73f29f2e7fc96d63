//! An alert, as it is stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::series::{Direction, Kind, Series};
use crate::summary::Value;

/// Where an alert stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It held in the latest period.
    Open,
    /// What it is about has gone back.
    Ended,
    /// The user took the change as the new normal.
    Accepted,
    /// The user wants to hear no more of it, now or if it comes again.
    Muted,
}

/// How a series left its range.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Manner {
    /// Every earlier period had next to none of it.
    New,
    /// Every earlier period had plenty, and now there is next to none.
    Gone,
    Step,
    Drift,
}

/// A series that left its range.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Move {
    pub(crate) series: Series,
    pub(crate) title: String,
    pub(crate) manner: Manner,
    pub(crate) ordinary: f32,
    /// Whether `ordinary` is only an upper bound.
    pub(crate) is_ceiling: bool,
    pub(crate) value: f32,
    /// How far it went on its scale, in standard deviations of one note.
    pub(crate) size: f32,
}

impl Move {
    pub(crate) fn direction(&self) -> Direction {
        Direction::of((self.value - self.ordinary).into())
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.series == other.series && self.direction() == other.direction()
    }

    /// Whether a period with it is no guide to what is ordinary.
    pub(crate) fn breaks_the_feed(&self) -> bool {
        self.manner != Manner::Drift
            && match self.series.kind {
                Kind::Flaw | Kind::SegmentFlaw => self.direction() == Direction::Up,
                Kind::Volume => self.direction() == Direction::Down,
                Kind::Segment => self.manner == Manner::Gone,
                _ => false,
            }
    }

    /// How much of this move another value has made: 0 if it is ordinary, and 1 if it is the same.
    pub(crate) fn part_reached(&self, value: f64) -> f64 {
        let [ordinary, own, other] =
            [self.ordinary.into(), self.value.into(), value].map(|value| self.series.kind.scale().apply(value));
        (other - ordinary) / (own - ordinary)
    }

    /// Whether a later value is still out. It must come most of the way back, so that an alert does not flicker.
    pub(crate) fn holds_at(&self, value: Value) -> bool {
        const PART_LEFT: f64 = 0.4;
        // A flaw that is too rare to be found has gone.
        !(value.is_ceiling && self.direction() == Direction::Up) && self.part_reached(value.value) > PART_LEFT
    }
}

/// One cause, through all the periods in which it held.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Episode {
    pub(crate) id: u32,
    /// It decides when the episode ends.
    pub(crate) head: Move,
    /// What moved with it, the most telling first.
    pub(crate) members: Vec<Move>,
    /// The head's value in each of those periods, by their numbers. It is not empty.
    pub(crate) values: BTreeMap<i32, f32>,
    /// Accepted or muted, if the user said so.
    pub(crate) answer: Option<Status>,
}

impl Episode {
    pub(crate) fn first(&self) -> i32 {
        self.values.keys().next().copied().unwrap_or_default()
    }

    pub(crate) fn last(&self) -> i32 {
        self.values.keys().next_back().copied().unwrap_or_default()
    }

    pub(crate) fn is_accepted(&self) -> bool {
        self.answer == Some(Status::Accepted)
    }

    /// Whether it holds in a period, and has not been accepted.
    pub(crate) fn is_active_in(&self, period: i32) -> bool {
        !self.is_accepted() && self.values.contains_key(&period)
    }

    pub(crate) fn moves(&self) -> impl Iterator<Item = &Move> {
        [&self.head].into_iter().chain(&self.members)
    }
}
