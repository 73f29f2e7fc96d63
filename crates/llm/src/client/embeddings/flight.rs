//! Several requests at once.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use noteshift_core::Result;

use crate::client::may_pass;

/// What `ask` gives for each job, in order, with up to `at_once` under way. No job is begun after one has failed.
///
/// A server that stays busy may take only one request at a time, so it gets the rest of the jobs that way.
pub(super) fn in_flight<J: Sync, T: Send + Sync>(
    jobs: &[J],
    at_once: usize,
    ask: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let outcomes: Vec<OnceLock<Result<T>>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = || {
        while !has_failed.load(Relaxed) {
            let place = next.fetch_add(1, Relaxed);
            let Some(job) = jobs.get(place) else { break };
            has_failed.fetch_or(outcomes[place].get_or_init(|| ask(job)).is_err(), Relaxed);
        }
    };
    let threads = at_once.min(jobs.len());
    thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));

    let settle = |(outcome, job): (OnceLock<Result<T>>, &J)| match outcome.into_inner() {
        Some(Err(error)) if threads > 1 && error.downcast_ref().is_some_and(may_pass) => ask(job),
        outcome => outcome.unwrap_or_else(|| ask(job)),
    };
    outcomes.into_iter().zip(jobs).map(settle).collect()
}
