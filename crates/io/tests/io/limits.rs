use noteshift_io::Reader;

use crate::{assert_refused, fixture, gzip, read, read_with};

fn padded(start: &str, mebibytes: usize) -> Vec<u8> {
    [gzip(start), gzip("a".repeat(1 << 20)).repeat(mebibytes)].concat()
}

#[test]
fn a_huge_note_or_line_is_refused() {
    assert_refused(read("a.csv.gz", padded("text\n", 65)), &["record 1", "64 MiB for one note"]);
    assert_refused(read("a.jsonl.gz", padded("{\"text\": \"", 500)), &["line 1", "128 MiB for one record"]);
    assert_refused(read("a.csv", format!("text\n{}", ",".repeat(200_000))), &["record 1", "100000 fields"]);
}

#[test]
fn the_decompressed_size_is_limited() {
    let reader = Reader::new().with_max_bytes(1 << 20);
    let file = gzip(format!("text\n{}", "\n".repeat(2 << 20)));
    assert_refused(read_with(&reader, "a.csv.gz", file), &["1 MiB once decompressed"]);
    for name in ["notes.parquet", "notes.feather"] {
        assert_refused(Reader::new().with_max_bytes(10).read(fixture(name)), &["10 bytes once decompressed"]);
    }
}
