use std::path::Path;
use std::sync::Mutex;

use ndarray::{Array2, array};
use noteshift_core::{Corpus, Embeddings, Encoder, EncoderInfo, Note, Progress, Result, Side, Silent};
use noteshift_io::{ReadyMade, write_embeddings};

use crate::fixture;

#[track_caller]
fn assert_refused(result: Result<ReadyMade>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)) && !message.contains("secret"), "{message}");
}

fn corpus(ids: &[&str]) -> Corpus {
    ids.iter().map(|id| Note::new(*id, format!("secret {id}"))).collect()
}

/// Each id's vector repeats the number that it spells.
fn shard(path: impl AsRef<Path>, ids: &[&str], width: usize, precision: &str) {
    let vectors = Array2::from_shape_fn((ids.len(), width), |(row, _)| ids[row].parse().unwrap());
    let info = EncoderInfo::new("toy").with_setting("precision", precision);
    write_embeddings(path, ids, &Embeddings::new(vectors).unwrap(), &info).unwrap();
}

/// The file was written by pyarrow, in `fixtures/make.py`.
#[test]
fn every_kind_of_list_gives_the_same_vectors_and_faults_name_their_row() {
    let path = fixture("vectors.parquet");
    let notes = noteshift_io::read(&path).unwrap();
    let by_row = |column: &str| ReadyMade::new(column).by_row(Side::B, &notes, &path);
    let by_id = |column: &str| ReadyMade::new(column).by_id(Side::B, &notes, &path);
    for read in [&by_row as &dyn Fn(&str) -> Result<ReadyMade>, &by_id] {
        for column in ["embedding", "double", "large", "fixed"] {
            let vectors = read(column).unwrap().encode(&notes.texts(), &Silent).unwrap();
            assert_eq!(vectors.view(), array![[0.5, -1.0], [0.0, 0.0], [2.0, 0.25]], "{column}");
        }
        for column in ["nan", "infinite", "gap"] {
            assert_refused(read(column), &["row 3 of side B", "NaN or infinity"]);
        }
        assert_refused(read("null"), &["no embedding for 1 of", "side B", "row 3"]);
        assert_refused(read("ragged"), &["row 3 of side B", "has 3 numbers", "have 2"]);
        assert_refused(read("words"), &["`words`", "lists of 32-bit or 64-bit floats"]);
        assert_refused(read("text"), &["`text`", "lists of 32-bit or 64-bit floats"]);
        assert_refused(read("vector"), &["no column `vector`", "`double`"]);
    }
}

#[test]
fn shards_are_joined_by_id() {
    let folder = tempfile::tempdir().unwrap();
    let join = |notes: &Corpus| ReadyMade::new("embedding").by_id(Side::A, notes, &folder);
    let notes = corpus(&["3", "1", "4", "1"]);
    assert_refused(join(&notes), &["no .parquet files"]);
    std::fs::write(folder.path().join("_other.parquet"), "").unwrap();
    shard(folder.path().join("1.parquet"), &["1", "2"], 1, "f32");
    assert_refused(join(&notes), &["no embedding for 2 of", "side A", "row 1;"]);

    let second = folder.path().join("2.PARQUET");
    shard(&second, &["4", "3"], 1, "f32");
    let ready = join(&notes).unwrap();
    assert_eq!(ready.encode(&notes.texts(), &Silent).unwrap().view(), array![[3.0], [1.0], [4.0], [1.0]]);
    assert_eq!(ready.info().name(), "toy");
    assert!(ready.encode(&["secret 2"], &Silent).is_err());
    assert_refused(join(&Corpus::new(vec![Note::new("1", "x"), Note::new("1", "y")])), &["rows 1 and 2", "same id"]);

    shard(&second, &["4", "3", "3"], 1, "f32");
    assert_refused(join(&notes), &["2.PARQUET repeats the id in row 1"]);
    shard(&second, &["4", "3"], 2, "f32");
    assert_refused(join(&notes), &["row 3 of side A", "has 2 numbers"]);
    shard(&second, &["4", "3"], 1, "bf16");
    assert_refused(join(&notes), &["1.parquet and", "different encoders", "precision"]);
}

#[test]
fn one_archive_serves_both_sides_unless_their_ids_clash() {
    let folder = tempfile::tempdir().unwrap();
    shard(folder.path().join("all.parquet"), &["1", "2", "3"], 1, "f32");
    let join = |b: Corpus| {
        ReadyMade::new("embedding").by_id(Side::A, &corpus(&["1", "2"]), &folder)?.by_id(Side::B, &b, &folder)
    };
    assert!(join(corpus(&["2", "3"])).is_ok());
    assert_refused(join(Corpus::new(vec![Note::new("2", "secret, of another")])), &["row 1 of side B", "another note"]);
}

#[test]
fn cut_notes_and_one_text_with_two_vectors_are_warned_of() {
    #[derive(Default)]
    struct Warnings(Mutex<String>);
    impl Progress for Warnings {
        fn warn(&self, message: &str) {
            self.0.lock().unwrap().push_str(message);
        }
    }
    let notes = Corpus::new(vec![Note::new("007", "same"), Note::new("8", "same")]);
    let ready = ReadyMade::new("embedding").by_id(Side::A, &notes, fixture("embeddings-v1.parquet")).unwrap();
    let warnings = Warnings::default();
    assert_eq!(ready.encode(&["same"], &warnings).unwrap().view(), array![[0.5, -1.0]]);
    let warnings = warnings.0.into_inner().unwrap();
    assert!(warnings.contains("1 of the ready-made") && warnings.contains("1 notes repeat"), "{warnings}");
}

#[test]
fn the_version_1_fixture_opens_and_a_newer_file_is_refused() {
    let read = |path: &Path| ReadyMade::new("embedding").by_id(Side::A, &corpus(&["8"]), path);
    let vectors = read(&fixture("embeddings-v1.parquet")).unwrap().encode(&["secret 8"], &Silent).unwrap();
    assert_eq!(vectors.view(), array![[2.0, 0.1]]);

    let folder = tempfile::tempdir().unwrap();
    crate::write_version_2(&folder.path().join("new.parquet"));
    assert_refused(read(folder.path()), &["new.parquet", "version 2"]);
}
