use noteshift_io::Reader;

use crate::{assert_refused, attributes, fixture, groups, read, rows};

/// Written by pyarrow, in `fixtures/make.py`.
const FILES: [&str; 3] = ["notes.parquet", "notes.feather", "stream.arrow"];

#[test]
fn every_kind_of_column_becomes_strings() {
    let reader = Reader::new()
        .with_group_column("patient")
        .with_attribute("visit")
        .with_attribute("time")
        .with_attribute("day")
        .with_attribute("view");
    for name in FILES {
        let corpus = reader.read(fixture(name)).unwrap();
        assert_eq!(rows(&corpus), [("7", " 38 °C\n"), ("4611686018427387904", ""), ("row 3", "No fever.")]);
        assert_eq!(groups(&corpus), [Some("007"), None, Some("007")]);
        let column = |name| corpus.notes().iter().map(|note| note.attribute(name)).collect::<Vec<_>>();
        assert_eq!(column("view"), [Some(" 38 °C\n"), None, Some("No fever.")]);
        assert_eq!(column("day"), [Some("2024-01-31"), None, None]);
        assert_eq!(column("time"), [Some("2024-01-31T12:00:00Z"), None, None]);
        assert_eq!(column("visit"), [Some("17"), None, Some("0.5")]);
    }
}

#[test]
fn unusable_columns_are_named() {
    for name in FILES {
        let read = |column| Reader::new().with_text_column(column).read(fixture(name));
        assert_refused(read("note"), &["no column `note`", "`tags`, `Text`, `ID`"]);
        assert_refused(read("tags"), &["`tags`", "lists"]);
        assert_refused(read("bytes"), &["`bytes`", "UTF-8"]);
    }
}

#[test]
fn cut_off_and_misnamed_files_are_refused() {
    for name in FILES {
        let whole = std::fs::read(fixture(name)).unwrap();
        for bytes in [&whole[..whole.len() - 40], &whole[..100], b"", b"id,text\n1,secret\n"] {
            assert_refused(read(name, bytes), &[name, "cut off"]);
        }
    }
}

#[test]
fn the_last_int96_date_does_not_wrap_round() {
    let corpus = Reader::new().with_attribute("time").read(fixture("int96.parquet")).unwrap();
    let times: Vec<_> = corpus.notes().iter().filter_map(|note| note.attribute("time")).collect();
    assert_eq!(times, ["9999-12-31T00:00:00", "2024-01-31T12:00:00"]);
}

#[test]
fn batches_in_memory_are_read_as_their_file_is() {
    let file = std::fs::File::open(fixture("notes.feather")).unwrap();
    let batches: Vec<_> = arrow_ipc::reader::FileReader::try_new(file, None).unwrap().map(Result::unwrap).collect();
    let corpus = Reader::new().read_batches("query", &batches).unwrap();
    assert_eq!(corpus.notes(), Reader::new().read(fixture("notes.feather")).unwrap().notes());
    assert_refused(Reader::new().with_text_column("body").read_batches("query", &batches), &["query", "body"]);
}

#[test]
fn an_attribute_may_be_a_list() {
    for name in FILES {
        let corpus = Reader::new().with_attribute("tags").read(fixture(name)).unwrap();
        assert_eq!(attributes(&corpus, "tags"), [Some(r#"["a"]"#), Some("[]"), None]);
    }
}

#[test]
fn brotli_is_read_or_its_feature_is_named() {
    let read = noteshift_io::read(fixture("brotli.parquet"));
    if cfg!(feature = "brotli") {
        assert_eq!(read.unwrap().texts(), ["a", "b"]);
    } else {
        assert_refused(read, &["feature `brotli`"]);
    }
}
