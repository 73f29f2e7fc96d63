use std::fs::{self, File};
use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::types::Float32Type;
use ndarray::array;
use noteshift_core::{Embeddings, EncoderInfo};
use noteshift_io::{
    Error, OutputFolder, check_writable, write_atomic, write_csv, write_embeddings, write_public, write_together,
};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use crate::{assert_refused, fixture};

fn assert_holds_the_sample(path: &Path) {
    let table = ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap()).unwrap();
    let stamp = |name: &str| table.schema().metadata().get(&format!("noteshift.{name}")).unwrap().to_string();
    assert_eq!(["format", "version", "truncated"].map(stamp), ["embeddings", "1", "1"]);
    assert_eq!(stamp("encoder"), r#"{"name":"toy","settings":{"scale":"1"}}"#);
    let batch = table.build().unwrap().next().unwrap().unwrap();
    assert_eq!(batch["id"].as_string::<i32>().iter().flatten().collect::<Vec<_>>(), ["007", "8"]);
    let vectors = batch["embedding"].as_list::<i32>().iter().flatten();
    let vectors: Vec<_> = vectors.map(|vector| vector.as_primitive::<Float32Type>().values().to_vec()).collect();
    assert_eq!(vectors, [[0.5, -1.0], [2.0, 0.1]]);
}

#[test]
fn embeddings_are_written_as_the_version_1_fixture_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.parquet");
    let info = EncoderInfo::new("toy").with_setting("scale", 1);
    let embeddings =
        Embeddings::new(array![[0.5, -1.0], [2.0, 0.1]]).unwrap().with_truncated(vec![false, true]).unwrap();
    write_embeddings(&path, &["007", "8"], &embeddings, &info).unwrap();
    assert_refused(write_embeddings(&path, &["7"], &embeddings, &info), &["1 ids for 2"]);
    assert_holds_the_sample(&path);
    assert_holds_the_sample(&fixture("embeddings-v1.parquet"));
    let digest = |path: &Path| {
        let table = ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap()).unwrap();
        table.schema().metadata().get("noteshift.digest").unwrap().to_string()
    };
    assert_eq!(digest(&path), digest(&fixture("embeddings-v1-digest.parquet")));
}

#[test]
fn a_bad_path_is_refused_early_and_a_good_one_is_untouched() {
    let folder = tempfile::tempdir().unwrap();
    check_writable(folder.path().join("new.html")).unwrap();
    assert_refused(check_writable(folder.path()), &["a folder"]);
    assert_refused(check_writable(folder.path().join("new/")), &["a folder"]);
    assert_refused(check_writable(folder.path().join("no/new.html")), &["new.html", "folder does not exist"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_not_rewritten_and_keeps_its_permissions_and_links() {
    use crate::{mode, set_mode};
    let folder = tempfile::tempdir().unwrap();
    let [plain, path, link] = ["plain", "report", "link"].map(|name| folder.path().join(name));
    fs::write(&plain, "").unwrap();
    write_public(&path, b"old").unwrap();
    assert_eq!(mode(&path), mode(&plain));

    set_mode(&path, 0o640);
    std::os::unix::fs::symlink(&path, &link).unwrap();
    let old = File::open(&path).unwrap();
    write_atomic(&link, b"new").unwrap();
    assert_eq!(std::io::read_to_string(old).unwrap(), "old");
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), mode(&path)), ("new", 0o640));
    write_together(&folder, |draft| write_atomic(draft.join("link"), b"newer")).unwrap();
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), mode(&path)), ("newer", 0o640));
    assert!(link.is_symlink());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn files_that_belong_together_are_all_replaced_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let write = |content: &str, second: &str| {
        write_together(&folder, |draft| {
            ["train", second].iter().try_for_each(|name| write_atomic(draft.join(name), content.as_bytes()))
        })
    };
    let contents = || ["train", "test"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    write("old", "test").unwrap();
    fs::create_dir(folder.path().join("taken")).unwrap();
    for second in ["no/such/folder", "taken"] {
        assert_refused(write("new", second), &[second]);
        assert_eq!(contents(), ["old", "old"]);
    }
    write("new", "test").unwrap();
    assert_eq!((contents(), fs::read_dir(&folder).unwrap().count()), (["new", "new"].map(String::from), 3));
}

#[cfg(unix)]
#[test]
fn a_file_is_private_even_in_place_of_one_that_everyone_could_read() {
    use crate::{mode, set_mode};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let embeddings = Embeddings::new(array![[0.5]]).unwrap();
    let writers: [&dyn Fn() -> Result<(), Error>; 4] = [
        &|| write_atomic(&path, b"a note"),
        &|| write_csv(&path, |file| file.row(["a note"])),
        &|| write_embeddings(&path, &["7"], &embeddings, &EncoderInfo::new("toy")),
        &|| write_together(&folder, |draft| write_atomic(draft.join("out"), b"a note")),
    ];
    for write in writers {
        write().unwrap();
        assert_eq!(mode(&path), 0o600);
        set_mode(&path, 0o664);
        write().unwrap();
        assert_eq!(mode(&path), 0o600);
        fs::remove_file(&path).unwrap();
    }
}

const RESULT: [&str; 2] = ["result.json", "result.csv"];

/// Writes a result, and a plot that it did not announce.
fn write_result(folder: impl AsRef<Path>, run: usize) -> Result<(), Error> {
    let content = format!(r#"{{"schema": 1, "run": {run}}}"#);
    OutputFolder::open(folder, RESULT)?.write(|draft| {
        RESULT.iter().chain(&["plot.svg"]).try_for_each(|name| write_atomic(draft.join(name), content.as_bytes()))
    })
}

#[test]
fn an_output_folder_replaces_only_its_own_unchanged_files() {
    for (name, earlier_runs) in
        [("result.csv", 0), ("result.json", 0), ("plot.svg", 0), ("result.csv", 2), ("plot.svg", 1)]
    {
        let folder = tempfile::tempdir().unwrap();
        (0..earlier_runs).for_each(|run| write_result(&folder, run).unwrap());
        fs::write(folder.path().join(name), "mine").unwrap();
        let contents = || [RESULT[0], RESULT[1], "plot.svg"].map(|name| fs::read(folder.path().join(name)).ok());
        let before = contents();
        assert_refused(write_result(&folder, 9), &[name, "not written by noteshift"]);
        assert_eq!(contents(), before);
        assert_eq!(OutputFolder::open(&folder, RESULT).is_err(), RESULT.contains(&name));
    }
}

#[test]
fn a_whole_result_is_known_without_its_ledger() {
    let folder = tempfile::tempdir().unwrap();
    for run in 0..2 {
        write_result(&folder, run).unwrap();
        fs::remove_file(folder.path().join(".noteshift-files.json")).unwrap();
    }
    fs::write(folder.path().join("result.json"), r#"{"mine": 1}"#).unwrap();
    assert_refused(write_result(&folder, 2), &["result.json"]);
}

#[test]
fn a_ledger_of_version_1_is_read_and_a_newer_one_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (ledger, first) =
        (folder.path().join(".noteshift-files.json"), fs::read_to_string(fixture("files-v1.json")).unwrap());
    // The fixture has BLAKE3's published digest of no bytes.
    fs::write(folder.path().join("result.csv"), "").unwrap();
    assert_refused(write_result(&folder, 0), &["result.csv"]);
    fs::write(&ledger, first.replace("\"version\": 1", "\"version\": 2")).unwrap();
    assert!(matches!(write_result(&folder, 0), Err(Error::NewerVersion { found: 2, .. })));
    fs::write(&ledger, first).unwrap();
    write_result(&folder, 0).unwrap();
}

#[test]
fn results_that_are_written_at_once_do_not_mix() {
    let folder = tempfile::tempdir().unwrap();
    let out = &OutputFolder::open(&folder, RESULT).unwrap();
    for _ in 0..10 {
        std::thread::scope(|scope| {
            for run in 0..4 {
                let fill =
                    move |draft: &Path| RESULT.iter().try_for_each(|name| write_atomic(draft.join(name), &[run]));
                scope.spawn(move || out.write(fill).unwrap());
            }
        });
        let [json, csv] = RESULT.map(|name| fs::read(folder.path().join(name)).unwrap());
        assert_eq!(json, csv);
    }
}
