//! A property's level in each period, and how well a model of those levels fits.

use std::collections::BTreeMap;
use std::ops::{Add, Range, Sub};

use noteshift_core::Unit;

use super::record::Visit;

/// Some observations: how many, and their sum.
#[derive(Clone, Copy, Default)]
pub(super) struct Total {
    pub(super) count: f64,
    pub(super) sum: f64,
}

impl Total {
    pub(super) fn mean(self) -> f64 {
        if self.count > 0.0 { self.sum / self.count } else { 0.0 }
    }
}

impl Add for Total {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum }
    }
}

impl Sub for Total {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { count: self.count - other.count, sum: self.sum - other.sum }
    }
}

pub(super) struct Levels {
    /// The total before each period, and before the end.
    before: Vec<Total>,
    /// A quantity's variance. A share has none of its own.
    variance: Option<f64>,
}

/// How many observations each stratum has in each period.
pub(super) struct Mix {
    periods: Vec<f64>,
    strata: Vec<(f64, Vec<(usize, f64)>)>,
}

impl Mix {
    /// Each cell is a period, a stratum and a count.
    pub(super) fn of(cells: impl IntoIterator<Item = (usize, usize, f64)>, periods: usize) -> Self {
        let mut mix = Self { periods: vec![0.0; periods], strata: Vec::new() };
        for (period, stratum, count) in cells {
            mix.strata.resize(mix.strata.len().max(stratum + 1), (0.0, Vec::new()));
            mix.periods[period] += count;
            mix.strata[stratum].0 += count;
            mix.strata[stratum].1.push((period, count));
        }
        mix
    }
}

impl Levels {
    pub(super) fn of(visits: &[Visit], periods: usize, unit: Unit) -> Self {
        let cells = || visits.chunk_by(|x, y| (x.period, x.stratum) == (y.period, y.stratum));
        let mix = Mix::of(cells().map(|own| (own[0].period, own[0].stratum, own.len() as f64)), periods);
        let sums = cells().map(|own| (own[0].period, own[0].stratum, own.iter().map(|visit| visit.value).sum()));
        let variance = (unit != Unit::Share).then(|| {
            let mean = |of: fn(f64) -> f64| visits.iter().map(|own| of(own.value)).sum::<f64>() / visits.len() as f64;
            (mean(|value| value * value) - mean(|value| value).powi(2)).max(f64::MIN_POSITIVE)
        });
        Self::of_sums(&mix, sums, variance)
    }

    /// Each sum comes after its period and stratum. A period is held against what its mix of strata would give
    /// (indirect standardisation), so that a change of mix alone leaves the levels flat.
    pub(super) fn of_sums(mix: &Mix, sums: impl Iterator<Item = (usize, usize, f64)>, variance: Option<f64>) -> Self {
        let mut found = Vec::from_iter(mix.periods.iter().map(|&count| Total { count, sum: 0.0 }));
        let (mut strata, mut expected) = (BTreeMap::<usize, f64>::new(), vec![0.0; found.len()]);
        for (period, stratum, sum) in sums {
            found[period].sum += sum;
            *strata.entry(stratum).or_default() += sum;
        }
        for (stratum, sum) in strata {
            let (all, counts) = &mix.strata[stratum];
            counts.iter().for_each(|&(period, count)| expected[period] += count * sum / all);
        }
        let overall = found.iter().copied().fold(Total::default(), Add::add).mean();
        let mut before = vec![Total::default()];
        for (Total { count, sum }, expected) in found.into_iter().zip(expected) {
            let total = match variance {
                Some(_) => Total { count, sum: sum - expected + count * overall },
                // The count becomes that of the average notes which would have as much of it.
                None if overall > 0.0 => Total { count: (expected / overall).max(sum), sum },
                None => Total { count, sum },
            };
            before.push(before[before.len() - 1] + total);
        }
        Self { before, variance }
    }

    pub(super) fn periods(&self) -> usize {
        self.before.len() - 1
    }

    pub(super) fn total(&self, periods: Range<usize>) -> Total {
        self.before[periods.end] - self.before[periods.start]
    }

    /// Twice the log likelihood of some observations at a level.
    pub(super) fn fit_at(&self, Total { count, sum }: Total, level: f64) -> f64 {
        const SLIGHT: f64 = 1e-12;
        match self.variance {
            Some(variance) => level * (2.0 * sum - count * level) / variance,
            None => 2.0 * (sum * level.max(SLIGHT).ln() + (count - sum) * (1.0 - level).max(SLIGHT).ln()),
        }
    }

    /// The same at their own level.
    pub(super) fn fit(&self, total: Total) -> f64 {
        self.fit_at(total, total.mean())
    }

    /// The fit of a level before the first of some edges, and of one after each.
    pub(super) fn fit_of_runs(&self, edges: &[usize]) -> f64 {
        let starts = [0].into_iter().chain(edges.iter().copied());
        starts
            .zip(edges.iter().copied().chain([self.periods()]))
            .map(|(start, end)| self.fit(self.total(start..end)))
            .sum()
    }

    /// The periods of a run that have observations.
    fn filled(&self, periods: Range<usize>) -> Vec<Total> {
        periods.map(|period| self.total(period..period + 1)).filter(|total| total.count > 0.0).collect()
    }

    /// The median level of some periods.
    pub(super) fn typical(&self, periods: Range<usize>) -> f64 {
        median(self.filled(periods).into_iter().map(Total::mean).collect())
    }

    /// How many times as much as by chance two neighbouring periods typically differ. A few steps do not raise it.
    pub(super) fn jitter(&self) -> f64 {
        const MEDIAN_OF_CHI_SQUARED: f64 = 0.455;
        let gain = |pair: &[Total]| self.fit(pair[0]) + self.fit(pair[1]) - self.fit(pair[0] + pair[1]);
        (median(self.filled(0..self.periods()).windows(2).map(gain).collect()) / MEDIAN_OF_CHI_SQUARED).max(1.0)
    }

    /// A level, on a scale where its noise is the same whatever it is.
    pub(super) fn steady(&self, level: f64) -> f64 {
        if self.variance.is_some() { level } else { level.clamp(0.0, 1.0).sqrt().asin() }
    }

    /// The fit of a straight line on the [`steady`](Self::steady) scale.
    pub(super) fn fit_of_slope(&self) -> f64 {
        let points = || (0..self.periods()).map(|period| (period as f64, self.total(period..period + 1)));
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            let weighted = points().map(|(time, own)| own.count * of(time, self.steady(own.mean())));
            weighted.sum::<f64>() / self.total(0..self.periods()).count
        };
        let (middle, height) = (mean(&|time, _| time), mean(&|_, level| level));
        let slope = mean(&|time, level| (time - middle) * level) / mean(&|time, _| (time - middle).powi(2));
        let level = |line: f64| if self.variance.is_some() { line } else { line.clamp(0.01, 1.56).sin().powi(2) };
        points().map(|(time, own)| self.fit_at(own, level(height + slope * (time - middle)))).sum()
    }

    /// How much a move between two levels matters. For shares it is the change times the change in log odds, so 0% → 3%
    /// is more than 60% → 67%.
    pub(super) fn importance(&self, from: Total, to: Total) -> f64 {
        let log_odds = |total: Total| ((total.sum + 0.5) / (total.count - total.sum + 0.5)).ln();
        let change = to.mean() - from.mean();
        change * self.variance.map_or_else(|| log_odds(to) - log_odds(from), |variance| change / variance)
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len().saturating_sub(1) / 2).map_or(0.0, |low| low.midpoint(values[values.len() / 2]))
}
