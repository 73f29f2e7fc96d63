//! How long work reports on itself, since libraries do not print.

/// Hears how long work is going. Tasks follow one another and do not nest. Every method does nothing by default.
pub trait Progress: Send + Sync {
    /// A task of `total` steps begins. A total of 0 means that it is unknown.
    fn start(&self, _task: &str, _total: u64) {}

    /// The current task has done `steps` more steps.
    fn advance(&self, _steps: u64) {}

    /// The current task is over.
    fn finish(&self) {}

    /// Something went wrong that did not stop the work, such as a damaged cache. The message holds no note text.
    fn warn(&self, _message: &str) {}
}

/// Ignores all progress.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {}
