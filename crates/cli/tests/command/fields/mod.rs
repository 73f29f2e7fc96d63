//! Holds each JSON output to the fields that its version 1 has.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

/// `fields/NAME-v1.txt` has a line for each field. An output may gain fields, and may lose none.
#[track_caller]
pub(crate) fn assert_has_fields(name: &str, output: &Value) {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/command/fields/{name}-v1.txt"));
    let (promised, found) = (std::fs::read_to_string(fixture).unwrap(), paths("", output));
    let lost: Vec<_> = promised.lines().filter(|path| !found.contains(*path)).collect();
    assert!(lost.is_empty(), "{name} has lost {lost:?}, and has {found:?}");
}

fn paths(path: &str, value: &Value) -> BTreeSet<String> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, value)| paths(&format!("{path}.{key}"), value)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| paths(&format!("{path}[]"), item)).collect(),
        _ => [path.to_owned()].into(),
    }
}
