use noteshift_io::Reader;
use serde_json::{Value, json};

use crate::{assert_refused, assert_warns, attributes, base64, groups, read, read_with, rows};

fn inline(kind: &str, bytes: impl AsRef<[u8]>) -> Value {
    json!({"contentType": kind, "data": base64(bytes)})
}

fn document(id: &str, attachments: &[Value]) -> Value {
    json!({
        "resourceType": "DocumentReference", "id": id, "status": "superseded", "date": "2024-01-31T10:00:00-05:00",
        "text": {"status": "generated", "div": "<div>A summary</div>"},
        "subject": {"reference": "Patient/17"}, "type": {"coding": [{"code": "11506-3", "display": "Progress note"}]},
        "content": Value::from_iter(attachments.iter().map(|attachment| json!({"attachment": attachment}))),
    })
}

fn report(id: &str, text: &str) -> Value {
    json!({
        "resourceType": "DiagnosticReport", "id": id, "effectivePeriod": {"start": "2023-05-01"}, "issued": "2025-01-01",
        "subject": {"reference": "https://example.org/fhir/Patient/17/_history/2"}, "code": {"text": "Chest film"},
        "presentedForm": [inline("text/plain", text)],
    })
}

fn with(mut resource: Value, key: &str, value: Value) -> Value {
    resource[key] = value;
    resource
}

fn lines(resources: &[Value]) -> String {
    resources.iter().map(|resource| format!("{resource}\n")).collect()
}

fn bundle(resources: &[Value]) -> Value {
    json!({"resourceType": "Bundle", "entry": Value::from_iter(resources.iter().map(|one| json!({"resource": one})))})
}

#[test]
fn a_bulk_export_and_a_bundle_give_the_same_notes() {
    let resources = [document("a", &[inline("text/plain", "No fever.")]), report("b", "Clear.")];
    let reader = Reader::new().with_attribute("date").with_attribute("type");
    for (name, file) in [
        ("a.ndjson", lines(&resources)),
        ("a.json", format!("{:#}", bundle(&resources))),
        ("a.ndjson", lines(&[bundle(&[bundle(&resources[..1])]), bundle(&resources[1..])])),
    ] {
        let corpus = read_with(&reader, name, file).unwrap();
        assert_eq!((rows(&corpus), groups(&corpus)), (vec![("a", "No fever."), ("b", "Clear.")], vec![Some("17"); 2]));
        assert_eq!(attributes(&corpus, "date"), [Some("2024-01-31T10:00:00-05:00"), Some("2023-05-01")]);
        assert_eq!(attributes(&corpus, "type"), [Some("Progress note"), Some("Chest film")]);
        assert_eq!(corpus.warnings(), [""; 0]);
    }
}

#[test]
fn attachments_are_read_in_their_type_and_charset() {
    let wide: Vec<u8> = "38°".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for attachments in [
        vec![inline("text/plain; charset=\"ISO-8859-1\"", b"38\xb0")],
        vec![inline("Text/Plain;charset=utf-16le", wide)],
        vec![inline("application/pdf", "%PDF"), inline("text/html", "<p>38&deg;</p>")],
        vec![inline("application/rtf", r"{\rtf1 38\'b0}"), json!({"url": "Binary/1"})],
        vec![inline("text/html", "<p>Other</p>"), inline("text/plain", "38°")],
    ] {
        assert_eq!(read("a.ndjson", lines(&[document("a", &attachments)])).unwrap().texts(), ["38°"]);
    }
    let pages = document("a", &[inline("text/plain", "One."), inline("text/plain", "Two.")]);
    assert_eq!(read("a.ndjson", lines(&[pages])).unwrap().texts(), ["One.\nTwo."]);
}

#[test]
fn whatever_gives_no_note_is_counted() {
    let plain = document("a", &[inline("text/plain", "secret")]);
    let lost = [
        json!({"resourceType": "Patient", "id": "17"}),
        with(plain.clone(), "status", json!("entered-in-error")),
        with(plain.clone(), "docStatus", json!("entered-in-error")),
        document("b", &[json!({"contentType": "text/plain", "url": "Binary/1"})]),
        document("c", &[inline("image/png", "secret")]),
        document("d", &[inline("text/plain", b"secret \xb0")]),
        document("e", &[json!({"data": "secret!"})]),
        document("f", &[]),
    ];
    let counts =
        ["2 entered in error", "1 linked by URL", "1 not text", "2 not valid", "1 with no", "1 of resource types"];
    assert_refused(read("a.ndjson", lines(&lost)), &counts);
    let corpus = read("a.ndjson", lines(&lost) + &lines(&[plain])).unwrap();
    assert_eq!(corpus.len(), 1);
    assert_warns(&corpus, &counts);
}

#[test]
fn a_note_that_is_served_as_both_resources_is_read_once() {
    let twin = |id| document(id, &[inline("text/plain", "Clear.")]);
    let corpus = read("a.ndjson", lines(&[report("a", "Clear."), twin("b"), twin("c")])).unwrap();
    assert_eq!(rows(&corpus), [("a", "Clear."), ("c", "Clear.")]);
    assert_warns(&corpus, &["1 given as both"]);
}

#[test]
fn a_flat_table_is_not_fhir_and_depth_is_limited() {
    assert_eq!(read("a.jsonl", r#"{"resourceType": "DocumentReference", "text": "a"}"#).unwrap().texts(), ["a"]);
    let deep = format!(r#"{{"resourceType": "Bundle", "entry": {}"secret"{}}}"#, "[".repeat(200), "]".repeat(200));
    assert_refused(read("a.json", deep), &["record 1", "recursion limit"]);
}
