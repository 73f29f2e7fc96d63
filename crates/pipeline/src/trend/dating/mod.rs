//! Giving each finding its own onset, from all the notes: propose → read → fit → test → list → present.
//!
//! The tested changes hand over their findings. A census adds the terms that their samples missed, or that moved at other
//! times.

mod bound;
mod course;
mod entrant;
mod levels;
mod list;
mod present;
mod propose;
mod record;
mod seasons;

use std::sync::Arc;

use noteshift_core::{Pattern, Property, Result, Series, task};
use noteshift_find::Search;
use rayon::prelude::*;

use self::entrant::Entrant;
pub(super) use self::propose::best_of_each_time;
pub(super) use self::record::Record;
use super::confirm::Trial;
use crate::Pipeline;

const MOST_LEADS: usize = 3;

pub(super) struct Dated {
    pub(super) series: Vec<Series>,
    pub(super) unlisted: usize,
    /// The smallest p-value of what no tested change had found.
    pub(super) p_value: f64,
}

/// Dates the findings of `trials`, `others` and the terms of all the notes, and marks the changes that are seasonal.
pub(super) fn date(
    pipeline: &Pipeline,
    record: &Record<'_>,
    trials: &mut [Trial],
    others: Vec<Arc<dyn Property>>,
) -> Result<Dated> {
    // A longer history holds more events.
    let usual = (record.names.len() / 2).clamp(Search::MOST_FINDINGS, 3 * Search::MOST_FINDINGS);
    let (progress, most) = (pipeline.progress(), pipeline.most_findings().unwrap_or(usual));
    let mut proposals = propose::of_trials(trials, true);
    proposals.extend(others.into_iter().chain(propose::terms(pipeline, record)?).map(|property| (property, None)));
    proposals.extend(propose::of_trials(trials, false).into_iter().take(MOST_LEADS));

    let (properties, origins): (Vec<_>, Vec<_>) = proposals.into_iter().unzip();
    let parts: Vec<_> = properties.iter().map(|property| present::parts(property)).collect();
    let all = [properties, parts.concat()].concat();
    let mut readings = task(progress, "Dating the findings", record.rows.len(), || record.read(&all, progress))?;
    let mut of_parts = readings.split_off(origins.len()).into_iter();
    let read = readings.into_iter().zip(parts).map(|(own, parts)| (own, of_parts.by_ref().take(parts.len()).collect()));

    let read: Vec<_> = read.zip(origins).collect();
    let enter = |((own, parts), origin)| Entrant::new(pipeline, record, own, parts, origin);
    let entrants: Vec<Entrant> = read.into_par_iter().filter_map(enter).collect();
    let p_value = entrants.iter().filter(|own| own.origin.is_none()).map(|own| own.p_value).fold(1.0, f64::min);
    for entrant in &entrants {
        if let Some(origin) = entrant.origin.as_ref().filter(|origin| origin.rank == 0 && origin.finding.confirmed) {
            trials[origin.trial].change.is_seasonal = entrant.course.pattern == Pattern::Seasonal;
        }
    }

    let (confirmed, leads): (Vec<_>, Vec<_>) = entrants.iter().partition(|entrant| entrant.is_confirmed());
    let mut causes = list::causes(record, confirmed, most);
    let unlisted = causes.drain(most.min(causes.len())..).count();
    causes.sort_by_key(|cause| (!cause.entrant.is_flaw(), cause.entrant.course.window.boundary));
    let leads = list::leads(record, leads, &causes).into_iter().take(most - causes.len());
    let series = causes.iter().filter_map(|cause| present::dated(record, cause));
    Ok(Dated {
        series: series.chain(leads.filter_map(|lead| present::lead(record, lead))).collect(),
        unlisted,
        p_value,
    })
}
