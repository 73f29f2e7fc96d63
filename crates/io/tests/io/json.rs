use noteshift_io::Reader;

use crate::{assert_refused, attributes, groups, gzip, read, read_with, rows};

#[test]
fn values_become_strings_and_keys_may_be_left_out() {
    let file = concat!(
        "\u{feff}{\"ID\": 18446744073709551615, \" Text \": \" a\\nb \", \"other\": [{}]}\r\n\n",
        "{\"ID\": \"007\", \" Text \": null, \"patient\": 17.0}\n",
        "{\"patient\": \"\"}",
    );
    let corpus = read_with(&Reader::new().with_group_column("patient"), "a.ndjson.gz", gzip(file)).unwrap();
    assert_eq!(rows(&corpus), [("18446744073709551615", " a\nb "), ("007", ""), ("row 3", "")]);
    assert_eq!(groups(&corpus), [None, Some("17"), None]);
    assert_eq!(rows(&read("a.jsonl", "{\"text\":\"a\"}\n\n{\"text\":\"b\"}").unwrap()), [("1", "a"), ("2", "b")]);
}

#[test]
fn bad_lines_are_refused_without_their_text() {
    let deep = format!("{{\"text\": {}", "[".repeat(100_000));
    for line in ["\"secret\"", "[\"secret\"]", "{\"text\": \"secret", "{\"text\": secret}", "{} secret", &deep] {
        assert_refused(read("a.jsonl", format!("{{\"text\": \"a\"}}\n{line}\n")), &["line 2", "JSON object"]);
    }
    for number in ["NaN", "-Infinity"] {
        assert_refused(read("a.jsonl", format!(r#"{{"text": "secret", "age": {number}}}"#)), &["NaN", "null"]);
    }
    assert_refused(read("a.jsonl", r#"{"text": ["secret"]}"#), &["`text`", "a list", "line 1"]);
    assert_refused(read("a.jsonl", r#"{"text": "secret", "text": "secret"}"#), &["more than one"]);
    assert_refused(read("a.jsonl", r#"{"id": 123456789012345678901234, "text": "secret"}"#), &["`id`", "too large"]);
    assert_refused(read("a.jsonl", r#"{"id": 1, "note": "secret"}"#), &["no column `text`", "`id`, `note`"]);
}

#[test]
fn an_array_reads_as_its_lines_do() {
    let (a, b) = (r#"{"id": 1, "text": "a \"}] \\", "x": {"y": ["}"]}}"#, "{\r\n \"text\": \"é\",\r\n \"id\": 2\r\n}");
    for file in
        [format!("[{a},{b}]"), format!("\u{feff}\n[\n {a} ,\n {b}\n]\n"), format!("{a}\n{b}"), format!("[{a}][][{b}]")]
    {
        assert_eq!(rows(&read("a.json", &file).unwrap()), [("1", "a \"}] \\"), ("2", "é")], "{file}");
    }
    // One line, across many of the decoder's blocks.
    let texts: Vec<String> = (0..5000).map(|row| "é\\\"{".repeat(row % 17)).collect();
    let array = serde_json::Value::from_iter(texts.iter().map(|text| serde_json::json!({"text": text})));
    assert!(read("a.json.gz", gzip(array.to_string())).unwrap().texts() == texts);
}

#[test]
fn an_array_that_is_cut_off_or_holds_other_things_is_refused() {
    let whole = "[{\"text\": \"secret\"},\n{\"text\": \"secret\"}]";
    (1..whole.len()).for_each(|length| assert_refused(read("a.json", &whole[..length]), &["a.json", "ends too soon"]));
    for (file, cause) in [
        (r#"["secret"]"#, "other than an object"),
        (r#"[[1, "secret"]]"#, "other than an object"),
        (r#"[{"text": "secret"} {"text": "a"}]"#, "comma"),
        ("[{\"text\": \"a\"},\n{\"text\": \"secret\",\n\"age\": NaN}]", "record 2 (line 2), it has a bare NaN"),
        (r#"{"notes": [{"text": "secret"}]}"#, "are `notes`"),
        (r#"{"text": {"0": "secret", "1": "secret"}}"#, "a list or object"),
    ] {
        assert_refused(read("a.json", file), &[cause]);
    }
    let endless = [gzip("[{\"text\": \""), gzip("a".repeat(1 << 20)).repeat(200)].concat();
    assert_refused(read("a.json.gz", endless), &["128 MiB"]);
}

#[test]
fn an_attribute_may_be_a_list() {
    let reader = Reader::new().with_attribute("codes");
    let file = r#"[{"text": "a", "codes": ["E11.9", 17, null]}, {"text": "b", "codes": []}, {"text": "c"}]"#;
    let corpus = read_with(&reader, "a.json", file).unwrap();
    assert_eq!(attributes(&corpus, "codes"), [Some(r#"["E11.9","17"]"#), Some("[]"), None]);
    assert_refused(read_with(&reader, "a.json", r#"{"text": "a", "codes": [["secret"]]}"#), &["`codes`", "nested"]);
}
