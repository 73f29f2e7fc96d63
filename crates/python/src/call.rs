//! One subcommand, on what Python has in memory.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::Arc;

use noteshift::impact::Scorer;
use noteshift::io::TextFunction;
use noteshift::ndarray::Array2;
use noteshift_cli::{Host, OwnEncoder};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::failure::{Error, exception, guarded};
use crate::flags::Subcommand;
use crate::frame::frame;
use crate::worker::{Caller, Line};

/// A `noteshift._call.Request`.
#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    words: Vec<String>,
    arguments: Vec<OsString>,
    frames: HashMap<String, Bound<'py, PyAny>>,
    encoder: Option<Function>,
    embeddings: Vec<Matrix>,
    model: Option<Function>,
}

/// A `noteshift._models.Function`.
#[derive(FromPyObject)]
struct Function {
    name: String,
    classes: Vec<String>,
    call: Py<PyAny>,
}

/// A `noteshift._models.Matrix`.
#[derive(FromPyObject)]
struct Matrix {
    rows: usize,
    width: usize,
    doubles: PyBackedBytes,
}

/// Runs a subcommand, and gives its summary, its JSON, its page and its warnings.
#[pyfunction]
pub(crate) fn call(request: Request<'_>, tick: &Bound<'_, PyAny>) -> PyResult<(String, String, String, Vec<String>)> {
    guarded(|| {
        let Request { words, arguments, frames, encoder, embeddings, model } = request;
        let subcommand = Subcommand::new(&words)?;
        let matches =
            subcommand.parse(words.into_iter().map(Into::into).chain(arguments).collect(), model.is_some())?;

        let caller = Caller::new();
        let line = caller.line.clone();
        let mut host = Host::new(line.clone());
        for (name, table) in frames {
            host.frames.insert(name.into(), frame(table, &line)?);
        }
        let arrays: Vec<_> = embeddings.iter().map(|own| own.array(|number| number as f32)).collect::<PyResult<_>>()?;
        let arrays = (!arrays.is_empty()).then_some(OwnEncoder::Arrays(arrays));
        host.encoder = encoder.map(|own| OwnEncoder::Function(own.through(&line))).or(arrays);
        host.scorer = model.map(|own| {
            let classes = own.classes.clone();
            Scorer::new(own.through(&line)).with_classes(classes)
        });

        caller.run(tick, move || {
            let answer = host.call(&matches).map_err(|error| exception(&*error, &subcommand))?;
            let warnings = line.warnings().iter().map(|warning| subcommand.reword(warning)).collect();
            Ok((answer.summary, answer.json, answer.page, warnings))
        })
    })
}

impl Function {
    fn through(self, line: &Arc<Line>) -> TextFunction {
        let (call, line) = (Arc::new(self.call), line.clone());
        TextFunction::new(self.name, move |texts| {
            let (call, texts) = (call.clone(), Vec::from_iter(texts.iter().map(ToString::to_string)));
            line.ask(move |py| call.bind(py).call1((texts,))?.extract::<Matrix>()?.array(|number| number))
        })
    }
}

impl Matrix {
    fn array<T>(&self, cast: fn(f64) -> T) -> PyResult<Array2<T>> {
        let numbers = self.doubles.as_chunks().0.iter().map(|&bytes| cast(f64::from_ne_bytes(bytes)));
        let array = Array2::from_shape_vec((self.rows, self.width), numbers.collect());
        array.map_err(|_| Error::new_err("the numbers do not fill their rows"))
    }
}
