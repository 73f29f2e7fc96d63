//! A flipped bit must not pass for data.

use std::fs;
use std::path::Path;

use ndarray::array;
use noteshift_core::{Corpus, Encoder, Note, Side, Silent};
use noteshift_io::ReadyMade;

use crate::{assert_refused, fixture, read};

fn flipped(name: &str, within: &[u8]) -> Vec<u8> {
    let mut bytes = fs::read(fixture(name)).unwrap();
    let at = bytes.windows(within.len()).position(|window| window == within).unwrap();
    bytes[at] ^= 1;
    bytes
}

fn notes() -> Corpus {
    Corpus::new(vec![Note::new("007", "a"), Note::new("8", "b")])
}

/// The file was written by pyarrow, in `fixtures/make.py`.
#[test]
fn the_checksums_of_pages_are_checked() {
    let notes = noteshift_io::read(fixture("checksums.parquet")).unwrap();
    assert_refused(read("a.parquet", flipped("checksums.parquet", b" one")), &["damaged", "CRC"]);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.parquet");
    fs::write(&path, flipped("checksums.parquet", &[0.5f32, -1.0].map(f32::to_le_bytes).concat())).unwrap();
    assert!(ReadyMade::new("embedding").by_row(Side::A, &notes, fixture("checksums.parquet")).is_ok());
    assert!(ReadyMade::new("embedding").by_row(Side::A, &notes, &path).unwrap_err().to_string().contains("CRC"));
}

#[test]
fn no_flipped_bit_changes_what_our_own_file_gives() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.parquet");
    let give = |path: &Path| {
        let ready = ReadyMade::new("embedding").by_id(Side::A, &notes(), path)?;
        Ok::<_, noteshift_core::Error>((ready.encode(&["a", "b"], &Silent)?.view().to_owned(), ready.info()))
    };
    let whole = give(&fixture("embeddings-v1-digest.parquet")).unwrap();
    assert_eq!(whole.0, array![[0.5, -1.0], [2.0, 0.1]]);
    let bytes = fs::read(fixture("embeddings-v1-digest.parquet")).unwrap();
    for at in 0..bytes.len() {
        let mut bytes = bytes.clone();
        bytes[at] ^= 1;
        fs::write(&path, bytes).unwrap();
        assert!(give(&path).ok().is_none_or(|given| given == whole), "byte {at}");
    }
}

#[test]
fn our_own_file_still_opens_after_pyarrow_has_filtered_it() {
    let notes = Corpus::new(vec![Note::new("8", "b")]);
    let ready = ReadyMade::new("embedding").by_id(Side::A, &notes, fixture("filtered.parquet")).unwrap();
    assert_eq!(
        (ready.info().name(), ready.encode(&["b"], &Silent).unwrap().view()),
        ("toy", array![[2.0, 0.1]].view())
    );
}
