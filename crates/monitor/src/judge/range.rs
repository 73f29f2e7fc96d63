//! Whether one series has left the range of its own past.

use super::tails::{sampling, student};
use crate::FEWEST_PATIENTS;
use crate::episode::{Manner, Move};
use crate::series::{Direction, Family, Kind, Scale, Series};
use crate::summary::Value;

/// How many of the latest periods say what is ordinary.
pub(crate) const WINDOW: usize = 24;
/// A drift is the distance of the latest few periods from at most this many of the earliest.
pub(crate) const ANCHOR: usize = 12;
const RECENT: usize = 6;

/// A series in one period of its baseline.
#[derive(Clone, Copy)]
pub(super) struct Past {
    pub(super) period: i32,
    pub(super) value: Value,
    /// It rises with each accepted change. Earlier eras tell of the spread, and not of the level.
    pub(super) era: usize,
}

/// A series now, and its baseline, earliest first.
pub(super) struct Course<'a> {
    pub(super) series: &'a Series,
    pub(super) period: i32,
    pub(super) now: Value,
    pub(super) past: Vec<Past>,
    pub(super) season: Option<i32>,
    /// The chance of a false move that this series may have.
    pub(super) rate: f64,
}

/// What is expected on the series' scale, and how surely.
struct Forecast {
    centre: f64,
    /// The variance of one period about it.
    variance: f64,
    /// How many periods the centre rests on.
    periods: usize,
    degrees: usize,
}

impl Course<'_> {
    /// Half of the rate is for a step, a quarter for novelty, and a quarter for a drift since the period `origin`.
    pub(super) fn unusual(&self, origin: i32) -> Option<Move> {
        let window = &self.past[self.past.len().saturating_sub(WINDOW)..];
        let era = self.past.last()?.era;
        let level = &window[window.partition_point(|past| past.era < era)..];
        let whole = &self.past[self.past.partition_point(|past| past.era < era || past.period < origin)..];
        self.novelty(level).or_else(|| self.step(window, level)).or_else(|| self.drift(whole))
    }

    /// What was next to absent in every period, or is so now, has shown no spread to go by. Sampling alone is its measure,
    /// which lets a short history see a broken feed.
    fn novelty(&self, level: &[Past]) -> Option<Move> {
        const NEW_FOLD: f64 = 5.0;
        const BROKEN_FOLD: f64 = 3.0;
        const GONE_FOLD: f64 = 10.0;
        let (kind, now) = (self.series.kind, self.now.value);
        let values = || level.iter().map(|past| past.value);
        let pooled = pooled(level);
        let (manner, against) = match kind {
            _ if kind.scale() != Scale::Arcsine => return None,
            _ if values().all(|past| GONE_FOLD * now < past.value) => {
                (Manner::Gone, values().map(|past| past.value).fold(1.0, f64::min))
            }
            Kind::Flaw | Kind::SegmentFlaw | Kind::Watch => {
                let highest = values().map(|past| past.value).fold(0.0, f64::max);
                (now > BROKEN_FOLD * highest).then_some((Manner::New, highest))?
            }
            _ => (values().all(|past| past.is_ceiling) && now >= NEW_FOLD * pooled.value)
                .then_some((Manner::New, pooled.value))?,
        };
        let is_unusual = sampling(self.now, Value { value: against, ..pooled }) < self.rate / 4.0;
        self.moved(manner, kind.scale().apply(pooled.value), level).filter(|_| is_unusual)
    }

    /// A prediction interval from the series' own spread, which is never taken to be less than sampling gives.
    fn step(&self, window: &[Past], level: &[Past]) -> Option<Move> {
        let steady = Forecast::of(window.iter().map(|past| (past.era, self.scaled(past.value))).collect());
        let seasonal = self.seasonal(window);
        // Where either forecast might be chosen, they share the step's part.
        let rate = self.rate / if seasonal.is_some() { 4.0 } else { 2.0 };
        let forecast = seasonal.filter(|seasonal| 2.0 * seasonal.variance < steady.variance).unwrap_or(steady);
        let moved = self.moved(Manner::Step, forecast.centre, level)?;

        let usual_noise = mean(window.iter().map(|past| past.value.noise()));
        let variance = forecast.variance.max(usual_noise);
        let error = variance * (1.0 + 1.0 / forecast.periods as f64) + (self.now.noise() - usual_noise).max(0.0);
        let t = (self.scaled(self.now) - forecast.centre) / error.sqrt();
        let expected = Value { value: moved.ordinary.into(), ..pooled(level) };
        (student(t, forecast.degrees) < rate && self.beats_sampling(self.now, expected, rate)).then_some(moved)
    }

    /// The same period of the last cycle, moved by the usual change from one cycle to the next. It needs two cycles.
    fn seasonal(&self, window: &[Past]) -> Option<Forecast> {
        let (season, era) = (self.season?, window.last()?.era);
        let a_cycle_before = |period: i32| {
            let past = self.past.iter().find(|past| past.period == period - season && past.era == era)?;
            Some(self.scaled(past.value))
        };
        let change = |past: &Past| Some((era, self.scaled(past.value) - a_cycle_before(past.period)?));
        let changes: Vec<_> = window.iter().filter_map(change).collect();
        let last_cycle = a_cycle_before(self.period).filter(|_| changes.len() >= WINDOW.min(season as usize))?;
        let change = Forecast::of(changes);
        Some(Forecast { centre: last_cycle + change.centre, ..change })
    }

    /// A two-sample t-test of the latest periods against the earliest.
    fn drift(&self, whole: &[Past]) -> Option<Move> {
        let (early, late) = whole.split_at(whole.len().checked_sub(RECENT - 1).filter(|&early| early >= RECENT)?);
        let early = &early[..early.len().min(ANCHOR)];
        let before = mean(early.iter().map(|past| self.scaled(past.value)));
        let moved = self.moved(Manner::Drift, before, early)?;

        let late: Vec<Past> = late.iter().copied().chain([Past { value: self.now, ..early[0] }]).collect();
        let sides = early.iter().map(|past| (0, past)).chain(late.iter().map(|past| (1, past)));
        let after = Forecast::of(sides.map(|(side, past)| (side, self.scaled(past.value))).collect());
        let variance = after.variance.max(mean(early.iter().chain(&late).map(|past| past.value.noise())));
        let t = (after.centre - before) / (variance / early.len() as f64 + variance / RECENT as f64).sqrt();
        let rate = self.rate / 4.0;
        let is_unusual = student(t, after.degrees) < rate && self.beats_sampling(pooled(&late), pooled(early), rate);
        (is_unusual && Direction::of(t) == moved.direction()).then_some(moved)
    }

    fn beats_sampling(&self, now: Value, before: Value, rate: f64) -> bool {
        self.series.kind.scale() != Scale::Arcsine || sampling(now, before) < rate
    }

    /// The move from `centre`, if it is known and would matter.
    fn moved(&self, manner: Manner, centre: f64, baseline: &[Past]) -> Option<Move> {
        let kind = self.series.kind;
        let spread = mean(baseline.iter().map(|past| past.value.spread).chain([self.now.spread]));
        let difference = self.scaled(self.now) - centre;
        let is_ceiling = 2 * baseline.iter().filter(|past| past.value.is_ceiling).count() >= baseline.len();
        let is_known = match Direction::of(difference) {
            Direction::Up => !self.now.is_ceiling,
            Direction::Down => !is_ceiling && kind != Kind::Overall,
        };
        let (ordinary, size) = (kind.scale().undo(centre), difference.abs() / spread.max(f64::MIN_POSITIVE));
        (is_known && matters(kind, manner, ordinary, self.now, size)).then(|| Move {
            series: self.series.clone(),
            title: self.series.title(),
            manner,
            ordinary: ordinary as f32,
            is_ceiling,
            value: self.now.value as f32,
            size: size.min(f32::MAX.into()) as f32,
        })
    }

    fn scaled(&self, value: Value) -> f64 {
        self.series.kind.scale().apply(value.value)
    }
}

/// Whether a move is large enough to tell anyone of. Sizes are Cohen's: 0.2 is small, 0.5 medium and 0.8 large.
fn matters(kind: Kind, manner: Manner, ordinary: f64, now: Value, size: f64) -> bool {
    let (fold, points) = (ordinary.max(now.value) / ordinary.min(now.value), (ordinary - now.value).abs());
    match kind {
        Kind::Volume => fold >= 1.5,
        Kind::Harm => ordinary - now.value >= 0.03,
        Kind::Overall | Kind::Score => size >= 0.2,
        Kind::Watch => size >= 0.2 || fold >= 2.0,
        // One clinic's form letter to a handful of patients is a large share of a small segment.
        Kind::SegmentFlaw => points >= 0.2 && points * now.notes >= FEWEST_PATIENTS as f64,
        Kind::Flaw | Kind::Segment => size >= 0.3 || (fold >= 2.0 && points >= 0.02),
        _ if kind.scale() != Scale::Arcsine || (kind.family() == Family::Content && manner == Manner::Drift) => {
            size >= 0.5
        }
        _ => size >= 0.3 || (fold >= 3.0 && points >= 0.01),
    }
}

impl Forecast {
    /// The mean of the last era, with the variance within all of them.
    fn of(values: Vec<(usize, f64)>) -> Self {
        let mut forecast = Self { centre: 0.0, variance: 0.0, periods: 0, degrees: 0 };
        for era in values.chunk_by(|x, y| x.0 == y.0) {
            (forecast.centre, forecast.periods) = (mean(era.iter().map(|own| own.1)), era.len());
            forecast.variance += era.iter().map(|own| (own.1 - forecast.centre).powi(2)).sum::<f64>();
            forecast.degrees += era.len() - 1;
        }
        Self { variance: forecast.variance / forecast.degrees.max(1) as f64, ..forecast }
    }
}

/// Several periods as one.
fn pooled(periods: &[Past]) -> Value {
    let notes: f64 = periods.iter().map(|past| past.value.notes).sum();
    Value::new(periods.iter().map(|past| past.value.value * past.value.notes).sum::<f64>() / notes, notes, 1.0)
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
