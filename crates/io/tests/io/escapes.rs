use noteshift_io::Reader;

use crate::{assert_refused, assert_warns, base64, groups, read, read_with};

fn texts(undoes: bool, name: &str, file: &str) -> Vec<String> {
    let corpus = read_with(&Reader::new().with_backslash_escapes(undoes), name, file).unwrap();
    corpus.texts().into_iter().map(str::to_owned).collect()
}

#[test]
fn sparks_quotes_need_the_flag() {
    let file = "id,text\n1,\"A \\\"secret\\\", \\\\ 5\\\"\"\n2,C:\\new\n3,\"\"\n";
    for (name, file) in [("a.csv", file.to_owned()), ("a.tsv", file.replace(',', "\t"))] {
        assert_refused(read(name, &file), &["backslash", "Spark", "--backslash-escapes"]);
        assert_eq!(texts(true, name, &file).join("|").replace('\t', ","), r#"A "secret", \ 5"|C:\new|"#);
    }
}

#[test]
fn postgres_copy_needs_the_flag() {
    let file = "mrn\ttext\n1\t\"A\" secret\\r\\nb\\tc\\\\n\n2\t\\N\n\\N\td\n\\.\n";
    for (name, file) in
        [("a.tsv", file.to_owned()), ("a.csv", file.replace('\t', "|")), ("a.csv", file.replace('\t', ","))]
    {
        assert_refused(read(name, &file), &["backslash", "PostgreSQL", "--backslash-escapes"]);
        let corpus = read_with(&Reader::new().with_backslash_escapes(true), name, &file).unwrap();
        assert_eq!(
            (corpus.texts(), groups(&corpus)),
            (vec!["\"A\" secret\r\nb\tc\\n", "", "d"], vec![Some("1"), Some("2"), None])
        );
    }
    assert_eq!(texts(true, "a.csv", "id,text\n1,a\\, b\n"), ["a, b"]);
    assert_eq!(texts(true, "a.tsv", "text\na\\nb\n\\N\n"), ["a\nb", ""]);
}

#[test]
fn a_notes_own_backslashes_stay() {
    for (name, file, expected) in [
        ("a.tsv", "id\ttext\n1\tn\\v\n", r"n\v"),
        ("a.tsv", "id\ttext\n1\tC:\\new\\scans\n", r"C:\new\scans"),
        ("a.csv", "id,text\n1,\"a \\\"\"b\"\", C:\\new\\\"\n", r#"a \"b", C:\new\"#),
    ] {
        assert_eq!(read(name, file).unwrap().texts(), [expected]);
        assert_eq!(texts(true, name, file), [expected]);
    }
    assert_eq!(texts(false, "a.tsv", "id\ttext\n1\tC:\\new\n"), [r"C:\new"]);
}

#[test]
fn base64_needs_the_flag() {
    let long = "A secret, at 38 °C. ".repeat(20);
    let wrapped = base64(&long).as_bytes().chunks(76).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\r\n");
    let cells = [
        base64("A secret of some length"),
        wrapped,
        base64("<p>Ok</p>"),
        base64("%PDF-1.7 ".repeat(40)),
        "Stable".into(),
    ];
    let file = format!("text\n\"{}\"\n", cells.join("\"\n\""));
    assert_refused(read("a.csv", &file), &["record 1", "base64", "--base64"]);
    let reader = Reader::new().with_base64(true);
    let corpus = read_with(&reader, "a.csv", &file).unwrap();
    assert_eq!(corpus.texts(), ["A secret of some length", &long, "Ok", "Stable"]);
    assert_warns(&corpus, &["1 not text"]);

    let latin = format!("text\n{}\n", base64(b"secret 38\xb0"));
    assert_refused(read_with(&reader, "a.csv", &latin), &["record 1", "--encoding"]);
    assert_eq!(read_with(&reader.with_encoding("latin1").unwrap(), "a.csv", latin).unwrap().texts(), ["secret 38°"]);
}

#[test]
fn words_are_not_taken_for_base64() {
    let words =
        ["Well", "Nausea/Vomiting/Diarrhea/Headache/Dizziness", "Fever\nCough\nRash\nHeadache\nFatigue\nChills"];
    let file = format!("text\n\"{}\"\n", words.join("\"\n\""));
    for base64 in [false, true] {
        assert_eq!(read_with(&Reader::new().with_base64(base64), "a.csv", &file).unwrap().texts(), words);
    }
}
