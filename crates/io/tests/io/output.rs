use std::fs::{self, File};
use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::types::Float32Type;
use ndarray::array;
use noteshift_core::{Embeddings, EncoderInfo};
use noteshift_io::{check_writable, write_atomic, write_embeddings, write_together};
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
    write_atomic(&path, b"old").unwrap();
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
