//! The shape that a property's levels take over time, and when it begins.
//!
//! Real periods differ by more than chance, so every gain in fit is held against the scatter that is left (its
//! dispersion), and not against chance alone.

use std::ops::RangeInclusive;

use noteshift_core::{Pattern, Side, Window};

use super::levels::Levels;
use super::seasons::{Season, Seasons};

/// The 95% point of the likelihood ratio for the place of a change: −2 ln(1 − √0.95).
const WITHIN_INTERVAL: f64 = 7.35;
/// A move has passed when this share of it is undone, and it has not overshot by more than is left.
const UNDONE: f64 = 2.0 / 3.0;
/// A course with less clarity than this is one of the ups and downs of a restless series.
const CLEAR: f64 = 100.0;
const FEWEST_PERIODS_OF_A_SLOPE: usize = 5;

#[derive(Clone)]
pub(super) struct Course {
    pub(super) pattern: Pattern,
    pub(super) window: Window,
    pub(super) onset: RangeInclusive<usize>,
    pub(super) season: Option<Season>,
    /// Its gain in fit over a flat line.
    pub(super) gain: f64,
    /// The same in units of the dispersion.
    pub(super) clarity: f64,
}

impl Course {
    /// `None` if the levels are flat.
    pub(super) fn of(levels: &Levels, seasons: Option<&Seasons>) -> Option<Self> {
        let (periods, flat) = (levels.periods(), levels.fit_of_runs(&[]));
        let (step, pair) = (best(levels, (1..periods).map(|edge| [edge]))?, best_pair(levels));
        let fit_of_pair = pair.map_or(step.1, |pair| pair.1);
        let exact = levels.fit_of_runs(&Vec::from_iter(1..periods));
        let filled = (0..periods).filter(|&period| levels.total(period..period + 1).count > 0.0).count();
        let dispersion = |fit: f64| ((exact - fit) / filled.saturating_sub(3).max(1) as f64).max(1.0);
        // What a further edge must gain, having been put wherever it fits best.
        let price = bar(periods) * dispersion(fit_of_pair).min(levels.jitter());
        let pair = pair.filter(|pair| pair.1 > step.1 + price);
        let (edges, fit) = pair.map_or((step.0.to_vec(), step.1), |pair| (pair.0.to_vec(), pair.1));
        if fit <= flat + 1e-6 {
            return None;
        }

        let course = |pattern, window, onset, fit: f64| Self {
            pattern,
            window,
            onset,
            season: None,
            gain: fit - flat,
            clarity: (fit - flat) / dispersion(fit),
        };
        if let Some(season) = seasons.and_then(|seasons| seasons.best(levels)).filter(|season| season.fit > fit) {
            let times = season.times();
            let [.., before, last] = &times[..] else { return None };
            let window = Window::new(before.end, last.start, last.end);
            let course = course(Pattern::Seasonal, window, last.start..=last.start, season.fit);
            return Some(Self { season: Some(season), ..course });
        }
        let slope = if filled >= FEWEST_PERIODS_OF_A_SLOPE { levels.fit_of_slope() } else { flat };
        if slope > step.1 && slope + price > fit_of_pair {
            return Some(course(Pattern::Gradual, Window::new(0, step.0[0], periods), 1..=periods - 1, slope));
        }

        let (pattern, place) = shape(levels, &edges);
        let end = if pattern == Pattern::Passing { edges[1] } else { periods };
        let onset = interval(levels, &edges, place, fit - WITHIN_INTERVAL * dispersion(fit));
        Some(course(pattern, Window::new(0, edges[place], end), onset, fit))
    }

    /// Whether a period is among those that moved. The others are what they are compared with.
    pub(super) fn has(&self, period: usize) -> bool {
        match (&self.season, self.pattern) {
            (Some(season), Pattern::Seasonal) => season.has[period],
            _ => self.window.periods(Side::B).contains(&period),
        }
    }

    /// Whether it begins within a period of another, and lasts about as long.
    pub(super) fn coincides(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|course| course.window.periods(Side::B));
        match (self.pattern, other.pattern) {
            (Pattern::Seasonal, Pattern::Seasonal) | (Pattern::Gradual, Pattern::Gradual) => true,
            (Pattern::Seasonal | Pattern::Gradual, _) | (_, Pattern::Seasonal | Pattern::Gradual) => false,
            _ => {
                own.start.abs_diff(theirs.start) <= 1 && own.len().max(theirs.len()) <= 3 * own.len().min(theirs.len())
            }
        }
    }

    /// How much a reader would want to hear of it. `is_phrase` says that the property is a term of several words.
    pub(super) fn interest(&self, levels: &Levels, is_phrase: bool) -> f64 {
        let [from, to] = [Side::A, Side::B].map(|side| levels.total(self.window.periods(side)));
        // One period by itself is often one sender's batch, and a new phrase of old words is often its wording.
        let is_blip = self.pattern == Pattern::Passing && self.window.periods(Side::B).len() == 1;
        levels.importance(from, to) * (self.clarity / CLEAR).min(1.0)
            / if is_blip { 8.0 } else { 1.0 }
            / if is_phrase { 4.0 } else { 1.0 }
    }
}

/// About what the best edge among so many periods gains by chance, with a margin.
pub(super) fn bar(periods: usize) -> f64 {
    2.0 * (periods as f64).ln() + 6.0
}

fn best<const N: usize>(levels: &Levels, edges: impl Iterator<Item = [usize; N]>) -> Option<([usize; N], f64)> {
    edges.map(|edges| (edges, levels.fit_of_runs(&edges))).max_by(|x, y| x.1.total_cmp(&y.1))
}

/// Tries runs whose lengths double, and then moves each edge of the best.
fn best_pair(levels: &Levels) -> Option<([usize; 2], f64)> {
    let periods = levels.periods();
    let lengths = (0..=periods.ilog2()).map(|power| 1usize << power);
    let runs = lengths.flat_map(|length| (1..periods.saturating_sub(length)).map(move |start| [start, start + length]));
    let mut pair = best(levels, runs)?;
    for kept in [0, 1, 0, 1] {
        let edge = pair.0[kept];
        pair =
            best(levels, (1..periods).filter(|&other| other != edge).map(|other| [edge.min(other), edge.max(other)]))?;
    }
    Some(pair)
}

/// The pattern of one or two edges, and which is the onset.
fn shape(levels: &Levels, edges: &[usize]) -> (Pattern, usize) {
    let &[first, second] = edges else { return (Pattern::Step, 0) };
    let runs = [0..first, first..second, second..levels.periods()];
    // The typical period, since another spike may lie before or after.
    let [before, after] = [&runs[0], &runs[2]].map(|run| levels.typical(run.clone()));
    let runs = runs.map(|run| levels.total(run));
    let undone = |[before, during, after]: [f64; 3]| (during - after) / (during - before);
    let plain = [before, runs[1].mean(), after];
    // What is left of a rare thing counts for much, and going from rare to rarer for little.
    if undone(plain.map(|level| levels.steady(level))) >= UNDONE && undone(plain) < 2.0 - UNDONE {
        return (Pattern::Passing, 0);
    }
    (Pattern::Step, usize::from(levels.importance(runs[1], runs[2]) > levels.importance(runs[0], runs[1])))
}

/// The first and last place for one of the edges that fits at least as well as `least`.
fn interval(levels: &Levels, edges: &[usize], place: usize, least: f64) -> RangeInclusive<usize> {
    let room = place.checked_sub(1).map_or(0, |before| edges[before]) + 1
        ..edges.get(place + 1).copied().unwrap_or(levels.periods());
    let fits = |&edge: &usize| {
        let mut moved = edges.to_vec();
        moved[place] = edge;
        levels.fit_of_runs(&moved) >= least
    };
    room.clone().find(fits).unwrap_or(edges[place])..=room.rev().find(fits).unwrap_or(edges[place])
}
