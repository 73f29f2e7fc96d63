//! Threads on which libtorch gives the same result however many there are.
//!
//! libtorch splits a sum among its threads, so its rounding depends on their number, and training magnifies that. Here
//! each operation runs on one thread, and the threads share out whole notes. No thread waits for another after each
//! operation, either.

use std::sync::{Mutex, PoisonError};

use noteshift_core::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tch::Tensor;

use crate::device::Backend;

/// A rayon pool with as many threads as libtorch would use, or with one for a GPU.
pub(crate) fn workers(backend: Backend) -> Result<ThreadPool> {
    // Setting a thread's count also sets the default of threads to come, which must be put back undisturbed.
    static SETTING_UP: Mutex<()> = Mutex::new(());
    let _setting_up = SETTING_UP.lock().unwrap_or_else(PoisonError::into_inner);
    let usual = tch::get_num_threads();
    let threads = if backend.device == tch::Device::Cpu { usual.max(1) as usize } else { 1 };
    let (ready, all_ready) = std::sync::mpsc::channel();
    let pool = ThreadPoolBuilder::new()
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
    Ok(pool)
}

/// A tensor is not `Sync`, but each thread may hold a handle of its own to the same numbers.
pub(crate) struct Shared(Mutex<Tensor>);

impl Shared {
    pub(crate) fn new(tensor: Tensor) -> Self {
        Self(Mutex::new(tensor))
    }

    pub(crate) fn get(&self) -> Tensor {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).shallow_clone()
    }
}

impl Clone for Shared {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}
