use noteshift_io::Reader;

use crate::{assert_refused, fixture, gzip};

#[test]
fn a_stream_is_known_by_its_first_bytes() {
    let (object, table) = (r#"{"text": "a"}"#, "id\ttext\n1\ta\n");
    let streams = [object.into(), format!("\n [{object}]").into(), gzip(object), table.into(), gzip(table)];
    for stream in streams {
        assert_eq!(Reader::new().read_from("pipe", &stream[..]).unwrap().texts(), ["a"]);
    }
    let workbooks = ["cover.xlsx", "old.xls"].into_iter().filter(|_| cfg!(feature = "excel"));
    for path in ["notes.parquet", "notes.feather", "stream.arrow"].into_iter().chain(workbooks).map(fixture) {
        let streamed = Reader::new().read_from("pipe", std::fs::File::open(&path).unwrap()).unwrap();
        assert_eq!(streamed.notes(), noteshift_io::read(path).unwrap().notes());
    }
}

#[test]
fn an_empty_or_endless_stream_is_refused() {
    assert_refused(Reader::new().read_from("pipe", std::io::empty()), &["pipe is empty"]);
    let endless = Reader::new().with_max_bytes(1 << 20).read_from("pipe", std::io::repeat(b'a'));
    assert_refused(endless, &["pipe", "1 MiB for a stream"]);
}
