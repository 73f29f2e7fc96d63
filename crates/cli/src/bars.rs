//! Progress on standard error.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use noteshift::Progress;

use crate::output::tell;

/// Draws a bar for each task when standard error is a terminal, and prints warnings wherever it goes.
#[derive(Debug)]
pub(crate) struct Bars(ProgressBar);

impl Default for Bars {
    fn default() -> Self {
        Self(ProgressBar::hidden())
    }
}

impl Progress for Bars {
    fn start(&self, task: &str, total: u64) {
        let layout =
            if total == 0 { "{spinner} {msg} ({elapsed})" } else { "{msg} {wide_bar} {pos}/{len}, {eta} left" };
        self.0.reset();
        self.0.set_style(ProgressStyle::with_template(layout).expect("the layout is valid"));
        self.0.set_length(total);
        self.0.set_message(noteshift::report::printable(task));
        self.0.set_draw_target(ProgressDrawTarget::stderr());
        self.0.enable_steady_tick(Duration::from_millis(200));
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }

    fn finish(&self) {
        self.0.disable_steady_tick();
        self.0.finish_and_clear();
    }

    fn warn(&self, message: &str) {
        self.0.suspend(|| tell(format_args!("warning: {message}")));
    }
}
