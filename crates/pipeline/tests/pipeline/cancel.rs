use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use noteshift::synth::Ward;
use noteshift::{Error, Pipeline, Progress};

/// Cancels once so many tasks have begun.
struct Impatient {
    tasks: Arc<AtomicUsize>,
    patience: usize,
}

impl Progress for Impatient {
    fn start(&self, _: &str, _: u64) {
        self.tasks.fetch_add(1, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.tasks.load(Ordering::Relaxed) >= self.patience
    }
}

#[test]
fn a_run_can_be_cancelled_in_any_task_and_stops_by_the_next() {
    let (a, b) = (Ward::new().notes(40, 0), Ward::new().notes(40, 1));
    let run = |patience| {
        let tasks = Arc::new(AtomicUsize::new(0));
        let pipeline = Pipeline::builder().progress(Impatient { tasks: tasks.clone(), patience }).build().unwrap();
        (pipeline.explain(&a, &b), tasks.load(Ordering::Relaxed))
    };
    let (whole, tasks) = run(usize::MAX);
    assert!(whole.is_ok() && tasks > 2);
    for patience in 0..tasks {
        let (outcome, begun) = run(patience);
        assert!(matches!(outcome, Err(Error::Cancelled)) && begun <= patience + 1, "{patience}: {begun} began");
    }
}
