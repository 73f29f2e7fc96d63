//! Tests of the public API.

mod checksums;
mod columnar;
mod delimited;
mod embed;
mod escapes;
mod fhir;
mod folder;
mod groups;
mod json;
mod limits;
mod markup;
mod memory;
mod mutations;
mod omop;
mod output;
mod pieces;
mod ready_made;
mod real_data;
mod rows;
mod saved;
mod scratch;
mod store;
mod stream;
#[cfg(feature = "excel")]
mod workbook;

use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use noteshift_core::{Corpus, Note};
use noteshift_io::{Error, Reader};
use parquet::arrow::ArrowWriter;
use parquet::file::metadata::KeyValue;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn read_with(reader: &Reader, name: &str, bytes: impl AsRef<[u8]>) -> Result<Corpus, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    reader.read(path)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Corpus, Error> {
    read_with(&Reader::new(), name, bytes)
}

fn rows(corpus: &Corpus) -> Vec<(&str, &str)> {
    corpus.notes().iter().map(|note| (note.id(), note.text())).collect()
}

fn groups(corpus: &Corpus) -> Vec<Option<&str>> {
    corpus.notes().iter().map(Note::group).collect()
}

fn attributes<'a>(corpus: &'a Corpus, name: &str) -> Vec<Option<&'a str>> {
    corpus.notes().iter().map(|note| note.attribute(name)).collect()
}

fn base64(bytes: impl AsRef<[u8]>) -> String {
    base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes)
}

/// One warning must have every one of `parts`.
#[track_caller]
fn assert_warns(corpus: &Corpus, parts: &[&str]) {
    let warnings = corpus.warnings();
    assert!(warnings.iter().any(|warning| parts.iter().all(|part| warning.contains(part))), "{warnings:?}");
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// A Parquet file as a later release might write it.
fn write_version_2(path: &Path) {
    let schema = arrow_schema::Schema::new(vec![arrow_schema::Field::new("new", arrow_schema::DataType::Int32, true)]);
    let mut writer = ArrowWriter::try_new(std::fs::File::create(path).unwrap(), schema.into(), None).unwrap();
    writer.append_key_value_metadata(KeyValue::new("noteshift.version".into(), "2".to_owned()));
    writer.close().unwrap();
}

/// The message must have every one of `parts`. Notes in bad input say "secret", which must not come out.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, parts: &[&str]) {
    let error = result.unwrap_err();
    let message = error.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    assert!(!format!("{message} {error:?}").to_lowercase().contains("secret"), "{error:?}");
}

#[cfg(unix)]
fn mode(path: impl AsRef<Path>) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&std::fs::metadata(path).unwrap().permissions()) & 0o777
}

#[cfg(unix)]
fn set_mode(path: impl AsRef<Path>, mode: u32) {
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
}
