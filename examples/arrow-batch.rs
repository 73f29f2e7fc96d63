//! Takes notes from Arrow batches, as DataFusion, DuckDB or a Flight client hands them over.

use std::error::Error;
use std::sync::Arc;

use noteshift::io::Reader;
use noteshift::io::arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use noteshift::{Corpus, Pipeline};

/// Stands in for a query.
fn query(notes: &Corpus, first_patient: i64) -> Result<RecordBatch, Box<dyn Error>> {
    let patients: Int64Array = (first_patient..).take(notes.len()).map(|row| row / 2).collect();
    let columns: [(&str, ArrayRef); 2] =
        [("patient_id", Arc::new(patients)), ("body", Arc::new(StringArray::from(notes.texts())))];
    Ok(RecordBatch::try_from_iter(columns)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (earlier, later) = noteshift::synth::demo(0);

    // The columns are read as a file's would be, so `patient_id` makes the groups.
    let reader = Reader::new().with_text_column("body");
    let a = reader.read_batches("2019", &[query(&earlier, 0)?])?;
    let b = reader.read_batches("2024", &[query(&later, 1000)?])?;
    println!("{}", Pipeline::builder().build()?.explain(&a, &b)?);
    Ok(())
}
