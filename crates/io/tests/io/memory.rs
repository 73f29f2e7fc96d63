//! Frames, arrays and functions that a program has in memory.

use std::sync::Arc;

use noteshift_core::ndarray::{Array2, array};
use noteshift_core::{Corpus, Encoder, Note, Side, Silent};
use noteshift_io::arrow_array::{ArrayRef, Float64Array, StringArray};
use noteshift_io::{Frame, Reader, ReadyMade, TextFunction};

use crate::assert_refused;

/// A column with no chunks cannot be fetched.
struct Chunks(Vec<(&'static str, Vec<ArrayRef>)>);

impl Frame for Chunks {
    fn columns(&self) -> Vec<String> {
        self.0.iter().map(|column| column.0.to_owned()).collect()
    }

    fn column(&self, index: usize) -> Result<Vec<ArrayRef>, &'static str> {
        Some(self.0[index].1.clone()).filter(|chunks| !chunks.is_empty()).ok_or("pictures")
    }
}

fn texts(texts: &[&str]) -> ArrayRef {
    Arc::new(StringArray::from(texts.to_vec()))
}

#[test]
fn a_frames_chunks_need_not_line_up_and_only_what_is_read_is_fetched() {
    let ids = vec![Arc::new(Float64Array::from(vec![7.0, 8.0, f64::NAN])) as ArrayRef];
    let text = vec![texts(&["a"]), texts(&[]), texts(&["b", "c"])];
    let frame = Chunks(vec![
        ("scan", vec![]),
        ("text", text),
        ("patient", vec![]),
        ("id", ids),
        ("short", vec![texts(&["x"])]),
    ]);
    let corpus = Reader::new().read_frame("ward", &frame).unwrap();
    assert_eq!(corpus.notes(), [("7", "a"), ("8", "b"), ("row 3", "c")].map(|(id, text)| Note::new(id, text)));
    assert_refused(Reader::new().with_attribute("scan").read_frame("ward", &frame), &["`scan` of ward holds pictures"]);
    assert_refused(Reader::new().with_attribute("short").read_frame("ward", &frame), &["differ in length"]);
}

#[test]
fn an_array_needs_a_finite_row_for_each_note_that_is_not_blank() {
    let notes: Corpus = ["a", "", "b"].map(|text| Note::new(text, text)).into_iter().collect();
    let of = |rows: Array2<f32>| ReadyMade::new("").by_array(Side::B, &notes, rows.view());
    let encoder = of(array![[1.0], [f32::NAN], [3.0]]).unwrap();
    assert_eq!(encoder.encode(&["b", "a"], &Silent).unwrap().view(), array![[3.0], [1.0]]);
    assert!(of(array![[1.0], [2.0], [f32::NAN]]).unwrap_err().to_string().contains("row 3 of side B"));
    assert!(of(array![[1.0], [2.0]]).unwrap_err().to_string().contains("expected 3 rows"));
}

#[test]
fn a_function_gets_batches_from_all_over_the_texts_and_its_rows_go_back_in_order() {
    let texts = Vec::from_iter((0..600).map(|number| number.to_string()));
    let function = TextFunction::new("numbers", |batch| {
        let numbers = Vec::from_iter(batch.iter().map(|text| text.parse::<f64>().unwrap()));
        assert_eq!((numbers.len(), numbers.iter().filter(|&&number| number < 300.0).count()), (200, 100));
        Ok(Array2::from_shape_vec((batch.len(), 1), numbers).unwrap())
    });
    let rows = function.encode(&Vec::from_iter(texts.iter().map(String::as_str)), &Silent).unwrap();
    assert_eq!(rows.view().column(0).to_vec(), Vec::from_iter((0..600u16).map(f32::from)));
}
