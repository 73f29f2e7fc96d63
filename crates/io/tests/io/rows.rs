//! Any CSV file, a row at a time.

use std::fs;

use noteshift_io::{CsvReader, Error, write_csv};

fn cells(csv: &CsvReader<2>) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    let ends_whole = csv.for_each(|_, cells| {
        rows.push(cells.map(str::to_owned));
        Ok::<_, Error>(())
    });
    assert!(ends_whole.unwrap());
    rows
}

#[test]
fn rows_come_back_as_written_except_that_formulas_are_made_text() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["rows.csv", "rows.csv.gz"] {
        let path = folder.path().join(name);
        let rows = [["Value", "Other", "Note"], ["-0.5", "", "a,\"b\"\r\nc"], ["-2+3", "", " =SUM(A1)"]];
        write_csv(&path, |file| rows.iter().try_for_each(|row| file.row(row))).unwrap();
        let csv = CsvReader::open(&path, ["note", "value"]).unwrap();
        assert!(csv.has_column("other") && !csv.has_column("id"));
        assert_eq!(cells(&csv), [["a,\"b\"\r\nc", "-0.5"], ["' =SUM(A1)", "'-2+3"]]);
    }
}

#[test]
fn a_failure_while_writing_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    fs::write(&path, "old").unwrap();
    let failed = write_csv(&path, |file| file.row(["a", "b"]).and_then(|()| file.row(["too narrow"])));
    assert!(matches!(failed, Err(Error::Write { .. })));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
