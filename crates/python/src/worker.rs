//! Long work on other threads, while the caller's thread looks after Python.
//!
//! Only the caller's thread ever takes the GIL. It runs the user's functions, so they see its state and feel Ctrl-C, and
//! their exceptions pass through no Rust error.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use noteshift::Progress;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::failure::guarded;

const TICK: Duration = Duration::from_millis(100);
/// How long cancelled work has to end. After that it ends unwatched, at its next step, and writes no result.
const GRACE: Duration = Duration::from_millis(500);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// A task, the steps that it has done, and their total.
type Step = (String, u64, u64);

enum Message {
    Job(Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>),
    Step(Step),
    Done,
}

/// The work's line to the caller's thread.
pub(crate) struct Line {
    messages: Sender<Message>,
    step: Mutex<Step>,
    warnings: Mutex<Vec<String>>,
    is_cancelled: AtomicBool,
}

/// The caller's end of a [`Line`].
pub(crate) struct Caller {
    pub(crate) line: Arc<Line>,
    messages: Receiver<Message>,
}

impl Line {
    /// Has the caller's thread run `job`. If that raises, the call ends with its exception and the work is cancelled.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> noteshift::Result<T> {
        let (reply, replied) = mpsc::channel();
        self.send(Message::Job(Box::new(move |py| job(py).map(|value| drop(reply.send(value))))));
        replied.recv().map_err(|_| noteshift::Error::Cancelled)
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        locked(&self.warnings).clone()
    }

    /// Nobody listens to work that was cancelled.
    fn send(&self, message: Message) {
        drop(self.messages.send(message));
    }
}

impl Progress for Line {
    fn start(&self, task: &str, total: u64) {
        *locked(&self.step) = (task.to_owned(), 0, total);
        self.send(Message::Step((task.to_owned(), 0, total)));
    }

    fn advance(&self, steps: u64) {
        locked(&self.step).1 += steps;
    }

    fn finish(&self) {
        self.send(Message::Step(std::mem::take(&mut locked(&self.step))));
    }

    fn warn(&self, message: &str) {
        locked(&self.warnings).push(message.to_owned());
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl Caller {
    pub(crate) fn new() -> Self {
        let (sender, messages) = mpsc::channel();
        let (step, warnings, is_cancelled) = Default::default();
        Self { line: Arc::new(Line { messages: sender, step, warnings, is_cancelled }), messages }
    }

    /// Runs `work` without the GIL, and calls `tick` with each [`Step`] meanwhile.
    pub(crate) fn run<T: Send + 'static>(
        mut self,
        tick: &Bound<'_, PyAny>,
        work: impl FnOnce() -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        // Each call has its own threads. A shared pool would be dead in a process that `multiprocessing` forked.
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| PyOSError::new_err(error.to_string()))?;
        let (line, (result, results)) = (self.line.clone(), mpsc::channel());
        pool.spawn(move || {
            drop(result.send(guarded(work)));
            line.send(Message::Done);
        });

        let served = guarded(|| self.serve(tick));
        self.line.is_cancelled.store(true, Ordering::Relaxed);
        drop(self);
        let outcome = tick.py().detach(move || results.recv_timeout(GRACE));
        served.and_then(|()| outcome.expect("the result is sent before the work is said to be done"))
    }

    fn serve(&mut self, tick: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = tick.py();
        loop {
            let messages = &mut self.messages;
            let message = py.detach(move || messages.recv_timeout(TICK));
            py.check_signals()?;
            let step = match &message {
                Ok(Message::Done) => return Ok(()),
                Ok(Message::Step(step)) => step.clone(),
                _ => locked(&self.line.step).clone(),
            };
            if !step.0.is_empty() {
                tick.call1(step)?;
            }
            if let Ok(Message::Job(job)) = message {
                job(py)?;
            }
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
