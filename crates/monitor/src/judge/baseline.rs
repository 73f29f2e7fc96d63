//! Which periods each series is held against, and all that is unusual in one period.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::range::{Course, Past, WINDOW};
use crate::Monitor;
use crate::episode::{Episode, Manner, Move};
use crate::period::{Period, season};
use crate::series::{Direction, Family, Series};
use crate::summary::{Summary, Value};

/// A move that ends within this many periods was a blip, and tells how much its series varies.
const LONGEST_BLIP: usize = 2;

/// The periods that one is held against.
pub(super) struct Baseline<'a> {
    monitor: &'a Monitor,
    period: i32,
    /// The period before it in the history, broken or not.
    previous: Option<&'a Period>,
    sound: Vec<(&'a Period, &'a Summary)>,
}

impl<'a> Baseline<'a> {
    /// Of the periods that are `chosen`, those that are not broken.
    pub(super) fn new(monitor: &'a Monitor, period: i32, chosen: impl Fn(&Period) -> bool) -> Self {
        let sound = monitor.periods.iter().filter(|own| chosen(own) && monitor.is_in_baseline(own));
        let sound = sound.filter_map(|own| Some((own, own.summary.as_ref()?))).collect();
        Self { monitor, period, previous: monitor.periods.iter().rfind(|own| own.number < period), sound }
    }

    pub(super) fn len(&self) -> usize {
        self.sound.len()
    }

    /// The size that only the largest eighth of the recent periods' own largest moves reached.
    pub(super) fn churn(&self) -> f32 {
        let mut largest: Vec<f32> = self.sound.iter().rev().take(WINDOW).map(|(own, _)| own.largest).collect();
        largest.sort_by(|x, y| y.total_cmp(x));
        largest.get(largest.len().saturating_sub(1) / 8).copied().unwrap_or(0.0)
    }

    /// Whether a series moved in the period before, by too little for an alert.
    pub(super) fn noticed(&self, series: &Series) -> bool {
        self.previous.is_some_and(|previous| previous.noticed.contains(series))
    }

    /// How far a period's notes are from the nearest of the baseline's.
    pub(super) fn distance(&self, series: &Series, summary: &Summary) -> Option<Value> {
        let held = self.episodes_holding(series);
        let others = self.sound.iter().filter(|(own, _)| !held.iter().any(|episode| episode.is_active_in(own.number)));
        let distances = others.filter_map(|(_, other)| summary.centre.as_ref()?.distance(other.centre.as_ref()?));
        distances.min_by(|x, y| x.value.total_cmp(&y.value))
    }

    /// Each series that left its range in `summary`, whose values `now` gives. The rate of false alerts is divided among
    /// the families, and each family's part among its series, so the chance that any is here by chance is within it.
    pub(super) fn unusual(&self, summary: &Summary, now: impl Fn(&Series) -> Option<Value> + Sync) -> Vec<Move> {
        let all = self.sound.iter().flat_map(|(_, other)| other.series()).chain(summary.series());
        let all: Vec<&Series> = all.collect::<BTreeSet<_>>().into_iter().collect();
        let mut counts: HashMap<Family, usize> = HashMap::new();
        all.iter().for_each(|series| *counts.entry(series.kind.family()).or_default() += 1);
        let settings = &self.monitor.settings;
        let mut accepted: HashMap<&Series, Vec<i32>> = HashMap::new();
        for episode in self.monitor.episodes.iter().filter(|episode| episode.is_accepted()) {
            episode.moves().for_each(|own| accepted.entry(&own.series).or_default().push(new_normal_from(episode)));
        }
        let origin = self.monitor.drift_origin();

        let unusual = |&series: &&Series| {
            let course = Course {
                series,
                period: self.period,
                now: now(series)?,
                past: self.past(series, accepted.get(series).map_or(&[], Vec::as_slice)),
                season: season(settings.step),
                rate: settings.false_alerts / (Family::COUNT * counts[&series.kind.family()]) as f64,
            };
            let moved = course.unusual(if series.kind.family() == Family::Content { origin } else { i32::MIN })?;
            // A name that too few patients have may not be told.
            let is_named = summary.value(series).is_some_and(|value| !value.is_ceiling);
            ((is_named || moved.direction() == Direction::Down) && !self.is_seasonal(&moved)).then_some(moved)
        };
        let mut moves: Vec<Move> = all.par_iter().filter_map(unusual).collect();
        moves.sort_by(|x, y| y.size.total_cmp(&x.size));
        moves
    }

    /// `changes` are the periods from which the series has a new normal.
    fn past(&self, series: &Series, changes: &[i32]) -> Vec<Past> {
        let held = self.episodes_holding(series);
        let noticed = self.previous.filter(|_| self.noticed(series)).map(|previous| previous.number);
        let past = |&(own, summary): &(&Period, &Summary)| {
            let period = own.number;
            let is_held = Some(period) == noticed || held.iter().any(|episode| episode.is_active_in(period));
            let era = changes.iter().filter(|&&change| change <= period).count();
            Some(Past { period, value: summary.value(series).filter(|_| !is_held)?, era })
        };
        self.sound.iter().filter_map(past).collect()
    }

    /// The episodes whose periods are no guide to what is ordinary for a series.
    fn episodes_holding(&self, series: &Series) -> Vec<&'a Episode> {
        let previous = self.previous.map(|previous| previous.number);
        let is_over = |episode: &Episode| Some(episode.last()) < previous && episode.values.len() <= LONGEST_BLIP;
        self.monitor.episodes.iter().filter(|episode| episode.head.series == *series && !is_over(episode)).collect()
    }

    /// Whether the series went most of this way at about this time in each of the last two cycles, alert or not.
    fn is_seasonal(&self, moved: &Move) -> bool {
        const MOST_OF_THE_WAY: f64 = 0.6;
        let Some(season) = season(self.monitor.settings.step) else { return false };
        // A flu season comes a few weeks early or late, and a weekend does not.
        let slack = season / 12;
        let went_there = |cycles: i32| {
            let near =
                self.monitor.periods.iter().filter(|own| (own.number + cycles * season - self.period).abs() <= slack);
            let mut values = near.filter_map(|own| own.summary.as_ref()?.value(&moved.series));
            values.any(|value| moved.part_reached(value.value) > MOST_OF_THE_WAY)
        };
        went_there(1) && went_there(2)
    }
}

/// An accepted drift has a new level only where it stands now.
pub(crate) fn new_normal_from(episode: &Episode) -> i32 {
    if episode.head.manner == Manner::Drift { episode.last() } else { episode.first() }
}
