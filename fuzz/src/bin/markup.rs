//! Any text is read as one note, or refused for its depth or its base64, and plain text is not changed.

#![no_main]

use std::sync::Arc;

use noteshift_io::arrow_array::{ArrayRef, RecordBatch, StringArray};
use noteshift_io::{Error, Reader};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let batch = RecordBatch::try_from_iter([("text", Arc::new(StringArray::from(vec![text])) as ArrayRef)]).unwrap();
    match Reader::new().read_batches("fuzz", &[batch]) {
        Ok(corpus) => {
            let [note] = corpus.notes() else { panic!("a row is one note") };
            assert!(note.markup().is_some() || note.text() == text);
        }
        Err(error) => assert!(matches!(error, Error::TooLarge { .. } | Error::Base64 { .. })),
    }
});
