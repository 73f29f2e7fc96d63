use noteshift_io::Reader;
use serde_json::json;

use crate::{assert_refused, fixture, groups, read_with, rows};

fn reopened(reader: &Reader) -> Reader {
    serde_json::from_value(json!(reader)).unwrap()
}

#[test]
fn settings_of_version_1_still_apply() {
    let stored: Reader = serde_json::from_slice(&std::fs::read(fixture("reader-v1.json")).unwrap()).unwrap();
    for reader in [reopened(&stored), stored] {
        let file = b"key|line|ward|date|note\n7|2|east||\\n38\xb0\n7|1|east|2024-01-31|<p>\n8|1|||SG90\n";
        let corpus = read_with(&reader, "a.csv", file).unwrap();
        assert_eq!((rows(&corpus), groups(&corpus)), (vec![("7", "<p>\n38°"), ("8", "Hot")], vec![Some("east"), None]));
        assert_eq!(corpus.notes()[0].attribute("date"), Some("2024-01-31"));
        assert_eq!(json!(reader)["sheet"], "May");
        assert_refused(read_with(&reader, "a.csv", "\n".repeat(1001)), &["1000 bytes"]);
    }
}

#[test]
fn groups_stay_found_or_off() {
    let file = "mrn,text\n7,a\n";
    assert_eq!(groups(&read_with(&reopened(&Reader::new()), "a.csv", file).unwrap()), [Some("7")]);
    assert_eq!(groups(&read_with(&reopened(&Reader::new().without_groups()), "a.csv", file).unwrap()), [None]);
}

#[test]
fn a_later_version_is_refused() {
    let error = serde_json::from_value::<Reader>(json!({"version": 2})).unwrap_err();
    assert!(error.to_string().contains("version 2"), "{error}");
}
