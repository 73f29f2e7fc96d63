//! What is worth reading in all the notes.

use std::collections::HashMap;
use std::sync::Arc;

use noteshift_core::{Finder, Property, Result, task};
use noteshift_find::{Census, Terms};
use rayon::prelude::*;

use super::course::{Course, bar};
use super::entrant::Origin;
use super::levels::{Levels, Mix};
use super::record::Record;
use crate::Pipeline;
use crate::trend::confirm::Trial;
use crate::trend::rows::Aspect;

const MOST_TERMS: usize = 360;
/// Fewer uses than this could not be confirmed.
const FEWEST_USES: usize = 6;

/// The trials' confirmed findings, or else their leads. Each trial's first come before any one's second.
pub(super) fn of_trials(trials: &[Trial], confirmed: bool) -> Vec<(Arc<dyn Property>, Option<Origin>)> {
    let mut all = Vec::new();
    for (trial, own) in trials.iter().enumerate() {
        let found = own.change.findings.iter().zip(&own.properties).filter(|found| found.0.confirmed == confirmed);
        for (rank, (finding, property)) in found.enumerate() {
            all.push((
                Arc::clone(property),
                Origin { trial, rank, window: own.change.window, finding: finding.clone() },
            ));
        }
    }
    all.sort_by_key(|(_, origin)| origin.rank);
    all.into_iter().map(|(property, origin)| (property, Some(origin))).collect()
}

/// The terms of most interest at each time.
pub(super) fn terms(pipeline: &Pipeline, record: &Record<'_>) -> Result<Vec<Arc<dyn Property>>> {
    if !pipeline.settings().finders.iter().any(|name| name == Terms::new().name()) {
        return Ok(Vec::new());
    }
    let (mut notes, mut cells) = (Vec::<(&str, u32, usize)>::new(), Vec::<(usize, usize, f64)>::new());
    for (row, unit) in record.rows.iter().filter_map(|row| Some((row, row.unit(Aspect::Text)?))) {
        if cells.last().is_none_or(|cell| (cell.0, cell.1) != (row.period, record.stratum(row))) {
            cells.push((row.period, record.stratum(row), 0.0));
        }
        let cell = cells.len() - 1;
        cells[cell].2 += f64::from(notes.last().is_none_or(|last| (last.1, last.2) != (cell as u32, unit)));
        notes.push((row.note.text(), cell as u32, unit));
    }
    let (progress, periods) = (pipeline.progress(), record.names.len());
    let census = task(progress, "Counting the terms of every note", 2 * notes.len(), || {
        Census::take(&notes, FEWEST_USES, progress)
    })?;

    let mix = Mix::of(cells.iter().copied(), periods);
    let course = |(place, counts): (usize, &[(u32, u32)])| {
        let sums =
            counts.iter().map(|&(cell, count)| (cells[cell as usize].0, cells[cell as usize].1, f64::from(count)));
        let levels = Levels::of_sums(&mix, sums, None);
        let course = Course::of(&levels, record.seasons.as_ref()).filter(|course| course.gain > 2.0 * bar(periods))?;
        Some((course.interest(&levels, census.is_phrase(place)), course.window.boundary, place))
    };
    let moved = census.counts().into_par_iter().enumerate().filter_map(course).collect();
    Ok(best_of_each_time(moved, MOST_TERMS).into_par_iter().filter_map(|place| census.term(place)).collect())
}

/// At most `most` of some items, each after its score and its time. Every time gives its best before any gives a second.
pub(in crate::trend) fn best_of_each_time<T>(mut items: Vec<(f64, usize, T)>, most: usize) -> Vec<T> {
    items.sort_by(|x, y| y.0.total_cmp(&x.0));
    let mut taken: HashMap<usize, usize> = HashMap::new();
    let with_turn = |(_, time, item)| (*taken.entry(time).and_modify(|turn| *turn += 1).or_default(), item);
    let mut turns: Vec<(usize, T)> = items.into_iter().map(with_turn).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    turns.into_iter().take(most).map(|(_, item)| item).collect()
}
