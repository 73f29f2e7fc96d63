use std::fs;

use noteshift_io::{Reader, read};
use tempfile::TempDir;

use crate::{assert_refused, assert_warns, attributes, fixture, gzip, rows};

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
    assert_refused(read(folder(&[("a.pdf", b""), ("b.docx", b"")])), &["no .txt", "2", "`docx`, `pdf`"]);
    assert_refused(read(folder(&[("a.txt", b"secret\n\xb0")])), &["line 2", "a.txt", "--encoding"]);
}

#[test]
fn rtf_and_html_files_are_notes_and_the_rest_are_counted() {
    let files = folder(&[
        ("site=east/1.rtf", br"{\rtf1 a}"),
        ("site=west/2.htm", b"<p>b</p>"),
        ("site=west/3.txt", b"c"),
        ("4.docx", b""),
        ("index.csv", b"text\nd\n"),
    ]);
    let corpus = Reader::new().with_attribute("site").read(&files).unwrap();
    assert_eq!(
        (corpus.texts(), attributes(&corpus, "site")),
        (vec!["a", "b", "c"], vec![Some("east"), Some("west"), Some("west")])
    );
    assert_warns(&corpus, &["2 of the 5 files", "`csv`, `docx`"]);
}

#[test]
fn parts_are_one_table_with_their_partitions_as_columns() {
    let files = folder(&[
        ("_SUCCESS", b""),
        ("_temporary/0/part-9.csv", b"text\nunfinished\n"),
        ("README.txt", b"An export."),
        ("date=2024-01-31 10%3A00/part-0.csv", b"text\na\nb\n"),
        ("date=2024-01-31 10%3A00/.part-0.csv.crc", b"\xff"),
        ("date=2024-01-31 10%3A00/part-1.csv", b""),
        ("date=2024-02-01/part-0.csv.gz", &gzip("n,TEXT\n1,c\n")),
        ("date=__HIVE_DEFAULT_PARTITION__/part-0.csv", b"text\nd\n"),
    ]);
    let corpus = Reader::new().with_attribute("date").read(&files).unwrap();
    assert_eq!(rows(&corpus), [("1", "a"), ("2", "b"), ("3", "c"), ("4", "d")]);
    let first = Some("2024-01-31 10:00");
    assert_eq!(attributes(&corpus, "date"), [first, first, Some("2024-02-01"), None]);
    assert_warns(&corpus, &["1 of the 5 files", "`txt`"]);
}

#[test]
fn parquet_parts_need_no_extension() {
    let part = fs::read(fixture("notes.parquet")).unwrap();
    let files =
        folder(&[("year=2023/000000_0", &part), ("year=2024/part-0.snappy.parquet", &part), ("_metadata", &part)]);
    let corpus = Reader::new().with_attribute("year").read(&files).unwrap();
    assert_eq!(attributes(&corpus, "year"), [[Some("2023"); 3], [Some("2024"); 3]].concat());
    assert_eq!((rows(&corpus)[5], corpus.warnings()), (("row 6", "No fever."), &[][..]));
    assert_refused(read(folder(&[("a.parquet", &part), ("_delta_log/0.json", b"{}")])), &["Delta"]);
}

#[test]
fn a_part_that_does_not_fit_is_named() {
    let first = ("a.csv", b"id,text\n1,secret\n".as_slice());
    assert_refused(read(folder(&[first, ("b.csv", b"text\nsecret\n")])), &["b.csv", "`id`"]);
    assert_refused(read(folder(&[first, ("b.csv", b"id,text\n2,secret,\n")])), &["b.csv", "record 1 (line 2)"]);
    let files = folder(&[first, ("b.csv", first.1), ("c.csv", first.1)]);
    assert_refused(Reader::new().with_max_bytes(20).read(files), &["20 bytes"]);
}
