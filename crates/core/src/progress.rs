//! How long work reports on itself, since libraries do not print.

/// Hears how long work is going. Tasks follow one another and do not nest, but their steps may come from several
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
}

/// Ignores all progress.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {}
