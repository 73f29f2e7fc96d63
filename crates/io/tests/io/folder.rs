use std::fs;

use noteshift_io::{Reader, read};
use tempfile::TempDir;

use crate::{assert_refused, gzip, rows};

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

#[test]
fn text_files_are_read_in_order_of_path() {
    let folder = folder(&[
        ("ward/2.1.TXT", b"\xef\xbb\xbf b\r\n"),
        ("z.txt.gz", &gzip("c")),
        ("01.txt", b""),
        ("._01.txt", b"\xff"),
        (".git/a.txt", b"hidden"),
        ("01.ann", b"other"),
    ]);
    assert_eq!(rows(&read(&folder).unwrap()), [("01", ""), ("ward/2.1", " b\r\n"), ("z", "c")]);
    assert_refused(Reader::new().with_group_column("patient").read(&folder), &["no column `patient`"]);
}

#[test]
fn faults_name_the_files() {
    assert_refused(read(folder(&[("a.csv", b""), ("b.docx", b"")])), &["no .txt files", "2", "`csv`, `docx`"]);
    assert_refused(read(folder(&[("a.txt", b"secret\n\xb0")])), &["line 2", "a.txt", "--encoding"]);
}
