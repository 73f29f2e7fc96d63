use std::sync::Arc;

use arrow_array::{ArrayRef, DictionaryArray, Int8Array, RecordBatch, StringArray};
use noteshift_io::Reader;

use crate::{assert_refused, fixture, gzip, read, read_with};

fn padded(start: &str, mebibytes: usize) -> Vec<u8> {
    [gzip(start), gzip("a".repeat(1 << 20)).repeat(mebibytes)].concat()
}

#[test]
fn a_huge_note_or_line_is_refused() {
    assert_refused(read("a.csv.gz", padded("text\n", 65)), &["record 1", "64 MiB for one note"]);
    assert_refused(read("a.jsonl.gz", padded("{\"text\": \"", 200)), &["line 1", "128 MiB for one record"]);
    assert_refused(read("a.csv", format!("text\n{}", ",".repeat(200_000))), &["record 1", "100000 fields"]);
}

#[test]
fn the_decompressed_size_is_limited() {
    let reader = Reader::new().with_max_bytes(1 << 20);
    let file = gzip(format!("text\n{}", "\n".repeat(2 << 20)));
    assert_refused(read_with(&reader, "a.csv.gz", file), &["1 MiB once decompressed"]);
    let rows = [gzip("text\n"), gzip("a b\n".repeat(1 << 20)).repeat(1000)].concat();
    assert_refused(read("a.csv.gz", rows), &["times its size once decompressed"]);
    for name in ["notes.parquet", "notes.feather"] {
        assert_refused(Reader::new().with_max_bytes(10).read(fixture(name)), &["10 bytes once decompressed"]);
    }
}

#[test]
fn ids_count_towards_the_limits_and_so_does_a_quote_that_stays_open() {
    assert_refused(read("a.csv.gz", padded("text,id\nx,", 65)), &["record 1", "64 MiB for one note"]);
    let lines = [gzip("text\n\""), gzip(format!("{}\n", "a".repeat(1 << 20))).repeat(200)].concat();
    assert_refused(read("a.csv.gz", lines), &["128 MiB for one record", "quote"]);
}

#[test]
fn a_huge_note_in_a_folder_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("huge.txt.gz"), padded("", 65)).unwrap();
    assert_refused(noteshift_io::read(&folder), &["huge.txt.gz", "64 MiB"]);
}

#[test]
fn a_dictionary_is_measured_as_it_expands() {
    // A terabyte, were it expanded at once.
    let texts =
        DictionaryArray::new(Int8Array::from(vec![0; 1 << 20]), Arc::new(StringArray::from(vec!["a".repeat(1 << 20)])));
    let batch = RecordBatch::try_from_iter([("text", Arc::new(texts) as ArrayRef)]).unwrap();
    let mut writer = arrow_ipc::writer::FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(&batch).unwrap();
    let reader = Reader::new().with_max_bytes(16 << 20);
    assert_refused(read_with(&reader, "a.arrow", writer.into_inner().unwrap()), &["16 MiB once decompressed"]);
}

#[test]
fn json_of_any_depth_is_passed_over_or_refused() {
    let deep = format!("{}{}", "[".repeat(200_000), "]".repeat(200_000));
    assert_eq!(read("a.jsonl", format!(r#"{{"other": {deep}, "text": "a"}}"#)).unwrap().texts(), ["a"]);
    assert_refused(read("a.jsonl", format!(r#"{{"text": {deep}}}"#)), &["line 1", "a list"]);
}
