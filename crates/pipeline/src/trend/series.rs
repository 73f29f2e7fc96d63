//! Following the main findings through every period.

use std::collections::HashSet;

use noteshift_core::{About, FindingKind, Note, PeriodValue, Progress, Reading, Series, Support, Texts, Unit};

use super::confirm::Trial;
use super::flaws::Batches;
use super::sample::{Aspect, Sample};

/// Findings of two changes that move the same way, and are this correlated over the notes, are one.
const SAME_FINDING: f64 = 0.7;
const MOST_LEADS: usize = 3;
const FEWEST_UNITS_FOR_A_MEAN: usize = 5;

/// As many findings as one search lists, shared among the changes. One that several changes found is listed once.
pub(super) fn follow(sample: &Sample<'_>, trials: &[Trial], progress: &dyn Progress) -> Vec<Series> {
    let most = trials.iter().map(|trial| trial.properties.len()).max().unwrap_or(0);
    progress.start("Following the findings", most as u64);
    let texts = Texts::new(sample.rows.iter().map(|row| row.note.text()).collect());
    let batches = Batches::of(&sample.rows, sample.periods.len());
    let mut listed: Vec<(Series, Vec<Option<f64>>)> = Vec::new();
    for (trial, rank) in by_priority(trials) {
        let leads = listed.iter().filter(|(series, _)| !series.finding.confirmed).count();
        if listed.len() == most || leads == MOST_LEADS {
            break;
        }
        let (finding, window) = (&trial.change.findings[rank], trial.change.window);
        let property = &trial.properties[rank];
        let aspect = if finding.kind == FindingKind::Flaw { Aspect::Feed } else { Aspect::Text };
        let value = |reading: Reading| reading.value.filter(|value| value.is_finite());
        let said = |row: usize| sample.rows[row].unit(aspect).and_then(|_| value(property.read(&texts, row)));
        let values: Vec<Option<f64>> = match aspect {
            Aspect::Feed => batches.read(property).map(value).collect(),
            Aspect::Text => (0..sample.rows.len()).map(said).collect(),
        };
        let repeats = |(other, theirs): &(Series, Vec<Option<f64>>)| {
            let is_namesake = (other.finding.kind, &other.finding.label) == (finding.kind, &finding.label);
            let is_alike = other.finding.more_in == finding.more_in && correlation(&values, theirs) >= SAME_FINDING;
            other.window != window && (is_namesake || is_alike)
        };
        if !listed.iter().any(repeats) {
            listed
                .push((Series::new(finding.clone(), window, by_period(sample, aspect, finding.unit, &values)), values));
            progress.advance(1);
        }
    }
    progress.finish();
    let mut listed: Vec<Series> = listed.into_iter().map(|(series, _)| series).collect();
    listed
        .sort_by_key(|series| (!series.finding.confirmed, series.finding.about != About::Feed, series.window.boundary));
    listed
}

/// Every finding, confirmed ones first and of those the feed's. The other places go to the changes in proportion to their size.
fn by_priority(trials: &[Trial]) -> Vec<(&Trial, usize)> {
    let mut all: Vec<(&Trial, usize)> =
        trials.iter().flat_map(|trial| (0..trial.properties.len()).map(move |rank| (trial, rank))).collect();
    let standing = |&(trial, rank): &(&Trial, usize)| {
        let finding = &trial.change.findings[rank];
        (finding.confirmed, finding.about == About::Feed)
    };
    let claim = |&(trial, rank): &(&Trial, usize)| trial.change.size.value.max(0.01) / (rank as f64 + 0.5);
    all.sort_by(|x, y| standing(y).cmp(&standing(x)).then(claim(y).total_cmp(&claim(x))));
    all
}

/// Over the notes that have both values. It is NaN, which passes no bar, if either is constant.
fn correlation(x: &[Option<f64>], y: &[Option<f64>]) -> f64 {
    let pairs: Vec<(f64, f64)> = x.iter().zip(y).filter_map(|(x, y)| x.zip(*y)).collect();
    let mean = |of: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / pairs.len() as f64;
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let spread = (mean(&|x, _| (x - mean_x).powi(2)) * mean(&|_, y| (y - mean_y).powi(2))).sqrt();
    mean(&|x, y| (x - mean_x) * (y - mean_y)) / spread
}

fn by_period(sample: &Sample<'_>, aspect: Aspect, unit: Unit, values: &[Option<f64>]) -> Vec<Option<PeriodValue>> {
    let mut periods = vec![Vec::new(); sample.periods.len()];
    for (row, value) in sample.rows.iter().zip(values) {
        periods[row.period].extend(row.unit(aspect).zip(*value).map(|(group, value)| (group, row.note, value)));
    }
    periods.iter().map(|values| estimate(values, unit)).collect()
}

/// The mean of some values, each with its group and note.
fn estimate(values: &[(usize, &Note, f64)], unit: Unit) -> Option<PeriodValue> {
    let groups: HashSet<usize> = values.iter().map(|&(group, ..)| group).collect();
    if unit != Unit::Share && groups.len() < FEWEST_UNITS_FOR_A_MEAN {
        return None;
    }
    let by_group: Vec<(usize, f64)> = values.iter().map(|&(group, _, value)| (group, value)).collect();
    let (mean, interval) = noteshift_math::mean_interval(&by_group, unit)?;
    let mut estimate = PeriodValue::new(mean, interval, values.len());
    estimate.support = Support::of(unit, values.iter().map(|&(_, note, value)| (note, value)));
    Some(estimate)
}
