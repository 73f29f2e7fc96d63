//! Errors and panics as exceptions.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use noteshift::io::Error as FileError;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::flags::Subcommand;

pyo3::create_exception!(noteshift, Error, PyValueError, "Bad input or a bad option. The message holds no note text.");

const NO_TORCH: &str = ". The Python package has no BERT model of its own: for an encoder, give a function from texts \
                        to vectors, such as encoder=SentenceTransformer(name)";

/// An `OSError` if the system refused a file, and otherwise [`Error`].
pub(crate) fn exception(error: &(dyn std::error::Error + 'static), subcommand: &Subcommand) -> PyErr {
    let message = subcommand.reword(&error.to_string());
    let of_library = error.downcast_ref::<noteshift::Error>();
    match (of_library, error.downcast_ref().or_else(|| of_library?.downcast_ref())) {
        (_, Some(FileError::Read { cause, .. } | FileError::Write { cause, .. })) => {
            io::Error::new(cause.kind(), message).into()
        }
        (Some(noteshift::Error::NotBuilt { .. }), _) => Error::new_err(message + NO_TORCH),
        _ => Error::new_err(message),
    }
}

/// Turns a panic into an exception that `except Exception` catches. Its own message could quote a note.
pub(crate) fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(PyRuntimeError::new_err("noteshift met a fault of its own; standard error says where")))
}
