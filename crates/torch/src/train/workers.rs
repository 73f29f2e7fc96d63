//! Threads on which libtorch gives the same result however many there are.
//!
//! libtorch splits a sum among its threads, so its rounding depends on their number, and training magnifies that. Here
//! each operation runs on one thread, and the threads share out whole notes.

use std::sync::{Mutex, PoisonError};

use noteshift_core::{Error, Result};

use crate::device::Backend;

/// Runs `work` in a rayon pool with as many threads as libtorch would use, or with one for a GPU.
pub(crate) fn on_workers<T: Send>(backend: Backend, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // Setting a thread's count also sets the default of threads to come, which must be put back undisturbed.
    static SETTING_UP: Mutex<()> = Mutex::new(());
    let setting_up = SETTING_UP.lock().unwrap_or_else(PoisonError::into_inner);
    let usual = tch::get_num_threads();
    let threads = if backend.device == tch::Device::Cpu { usual.max(1) as usize } else { 1 };
    let (ready, all_ready) = std::sync::mpsc::channel();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .start_handler(move |_| {
            // Asking makes the thread take the default now, and not at its first operation.
            tch::get_num_threads();
            tch::set_num_threads(1);
            ready.send(()).ok();
        })
        .build()
        .map_err(Error::stage)?;
    all_ready.iter().take(pool.current_num_threads()).for_each(drop);
    tch::set_num_threads(usual);
    drop(setting_up);
    pool.install(work)
}
