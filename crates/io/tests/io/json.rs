use noteshift_io::Reader;

use crate::{assert_refused, groups, gzip, read, read_with, rows};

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
