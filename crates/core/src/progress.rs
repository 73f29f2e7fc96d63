//! How long work reports on itself, since libraries do not print.

/// Hears how long work is going, and can stop it. Tasks follow one another and do not nest, but their steps may come from several
/// threads. Every method does nothing by default.
///
/// ```
/// struct Log;
///
/// impl noteshift_core::Progress for Log {
///     fn start(&self, task: &str, _total: u64) {
///         eprintln!("{task:?}");
///     }
///
///     fn warn(&self, message: &str) {
///         eprintln!("warning: {message:?}");
///     }
/// }
/// ```
pub trait Progress: Send + Sync {
    /// A task of `total` steps begins. A total of 0 means that it is unknown.
    fn start(&self, _task: &str, _total: u64) {}

    /// The current task has done `steps` more steps.
    fn advance(&self, _steps: u64) {}

    /// The current task is over.
    fn finish(&self) {}

    /// Something went wrong that did not stop the work, such as a damaged cache. The message holds no note text.
    fn warn(&self, _message: &str) {}

    /// Whether to give up. Long work asks between its steps, and then ends with [`Error::Cancelled`](crate::Error).
    /// What it has stored is kept, and no file is left half written.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Ignores all progress.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {}

/// Runs `work` as one task of `total` steps, which is finished even if the work fails.
pub fn task<T>(progress: &dyn Progress, name: &str, total: usize, work: impl FnOnce() -> T) -> T {
    progress.start(name, total as u64);
    let outcome = work();
    progress.finish();
    outcome
}
