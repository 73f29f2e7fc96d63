//! Python's tables as frames.

use std::sync::Arc;

use arrow_array::builder::{LargeListBuilder, LargeStringBuilder};
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::{ArrayRef, LargeStringArray, RecordBatch, RecordBatchReader};
use noteshift::io::Frame;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyCapsule;

use crate::failure::Error;
use crate::worker::Line;

const STREAM: &str = "__arrow_c_stream__";

/// `table` is an Arrow stream, or else a `noteshift._frames.Columns`.
pub(crate) fn frame(table: Bound<'_, PyAny>, line: &Arc<Line>) -> PyResult<Box<dyn Frame>> {
    if table.hasattr(STREAM)? {
        return Ok(Box::new(Stream::import(&table)?));
    }
    Ok(Box::new(Columns {
        names: table.getattr("names")?.extract()?,
        table: Arc::new(table.unbind()),
        line: line.clone(),
    }))
}

/// All that an Arrow stream held. It shares the producer's memory.
struct Stream {
    names: Vec<String>,
    batches: Vec<RecordBatch>,
}

impl Stream {
    fn import(table: &Bound<'_, PyAny>) -> PyResult<Self> {
        let capsule = table.call_method0(STREAM)?.cast_into::<PyCapsule>()?;
        let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
        // SAFETY: by Arrow's PyCapsule interface, a capsule of that name holds an `ArrowArrayStream`. It lives until the
        // end of this function, and `from_raw` leaves a released stream in it.
        #[expect(unsafe_code, reason = "the Arrow C interface is a pointer")]
        let reader = unsafe { RecordBatchStreamReader::from_raw(stream.cast().as_ptr()) };
        // Arrow's own message could quote a value.
        let reader =
            reader.map_err(|_| Error::new_err("an Arrow stream is no table, or has a type that is not standard"))?;
        let names = reader.schema().fields().iter().map(|field| field.name().clone()).collect();
        let batches: Result<_, _> = reader.collect();
        Ok(Self { names, batches: batches.map_err(|_| Error::new_err("an Arrow stream failed before its end"))? })
    }
}

impl Frame for Stream {
    fn columns(&self) -> Vec<String> {
        self.names.clone()
    }

    fn column(&self, index: usize) -> Result<Vec<ArrayRef>, &'static str> {
        let checked = |batch: &RecordBatch| {
            let chunk = batch.column(index);
            chunk
                .to_data()
                .validate_full()
                .map(|()| chunk.clone())
                .map_err(|_| "text that is not UTF-8, or damaged data")
        };
        self.batches.iter().map(checked).collect()
    }
}

/// A table that Python converts a column at a time, so that those which are not read cost nothing and cannot fail.
struct Columns {
    names: Vec<String>,
    table: Arc<Py<PyAny>>,
    line: Arc<Line>,
}

/// What Python gives for a column that is not in Arrow's form.
#[derive(FromPyObject)]
enum Cells {
    Texts(Vec<Option<PyBackedStr>>),
    Lists(Vec<Option<Vec<Option<String>>>>),
}

impl Frame for Columns {
    fn columns(&self) -> Vec<String> {
        self.names.clone()
    }

    fn column(&self, index: usize) -> Result<Vec<ArrayRef>, &'static str> {
        let table = self.table.clone();
        let fetch = move |py: Python<'_>| {
            let column = table.bind(py).call_method1("column", (index,))?;
            if column.hasattr(STREAM)? {
                return Ok(Stream::import(&column)?.column(0));
            }
            let chunk: ArrayRef = match column.extract()? {
                None => return Ok(Err("dicts, bytes that are not UTF-8, or other values with no text form")),
                Some(Cells::Texts(texts)) => Arc::new(LargeStringArray::from_iter(texts)),
                Some(Cells::Lists(lists)) => {
                    let mut builder = LargeListBuilder::new(LargeStringBuilder::new());
                    builder.extend(lists);
                    Arc::new(builder.finish())
                }
            };
            Ok(Ok(vec![chunk]))
        };
        self.line.ask(fetch).unwrap_or(Err("values that were not fetched, since the work was cancelled"))
    }
}
