//! `noteshift._native`, the compiled part of the Python package.
//!
//! It runs the command's own subcommands on what Python gives it, so it declares no option and no default. The package
//! itself is in `python/noteshift`.

// A test program would have to link libpython.
#![cfg(not(test))]

mod call;
mod failure;
mod flags;
mod frame;
mod worker;

/// The compiled part of noteshift. It is no public interface.
#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::call::call;
    #[pymodule_export]
    use crate::failure::Error;
    #[pymodule_export]
    use crate::flags::flags;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command as the whole of this process, and gives its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
        crate::failure::guarded(|| Ok(py.detach(|| noteshift_cli::main(arguments))))
    }

    /// A whole page as one sandboxed element.
    #[pyfunction]
    fn framed(page: &str) -> String {
        noteshift::report::framed(page)
    }
}
