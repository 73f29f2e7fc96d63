//! The same notes, as each system writes them. Ids count from 0.

use std::sync::Arc;

use base64::Engine;
use noteshift::io::arrow_array::{ArrayRef, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use serde_json::{Value, json};

pub(super) fn table(header: &str, notes: &[String], row: impl Fn(usize, &str) -> String) -> String {
    notes.iter().enumerate().fold(format!("{header}\n"), |file, (id, note)| file + &row(id, note) + "\n")
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

pub(super) fn csv(notes: &[String], wrap: impl Fn(&str) -> String) -> String {
    table("id,text", notes, |id, note| format!("{id},{}", quoted(&wrap(note))))
}

pub(super) fn html(note: &str) -> String {
    let line = |line| format!(r#"<p style="margin:0"><span style="font-family:Arial">{line}</span></p>"#);
    format!("<html><body>{}</body></html>", note.lines().map(line).collect::<String>())
}

pub(super) fn rtf(note: &str) -> String {
    format!(
        r"{{\rtf1\ansi\deff0{{\fonttbl{{\f0\fswiss Arial;}}}}\pard\plain\f0\fs20 {}}}",
        note.replace('\n', r"\par ")
    )
}

pub(super) fn hl7(note: &str) -> String {
    note.replace('\n', r"\.br\")
}

pub(super) fn base64(note: &str) -> String {
    base64::engine::general_purpose::STANDARD.encode(note)
}

/// Cut in the middle of words, with the last piece first.
pub(super) fn pieces(notes: &[String], side: &str) -> String {
    table("id,line,text", notes, |id, note| {
        let letters: Vec<char> = note.chars().collect();
        let row = |(line, piece): (usize, &[char])| format!("{side}{id},{line},{}", quoted(&String::from_iter(piece)));
        letters.chunks(50).enumerate().rev().map(row).collect::<Vec<_>>().join("\n")
    })
}

pub(super) fn parquet(notes: &[String]) -> Vec<u8> {
    let batch =
        RecordBatch::try_from_iter([("text", Arc::new(StringArray::from(notes.to_vec())) as ArrayRef)]).unwrap();
    let properties = WriterProperties::builder().set_compression(Compression::BROTLI(Default::default())).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// The first half are from 2023, and the rest from 2024.
fn date(id: usize, notes: &[String]) -> String {
    format!("{}-03-01", 2023 + 2 * id / notes.len())
}

pub(super) fn omop(notes: &[String]) -> String {
    let row = |id, note: &str| format!("{id},b{id},{},{}", date(id, notes), quoted(note));
    table("note_id,person_id,note_date,note_text", notes, row)
}

pub(super) fn fhir(notes: &[String]) -> String {
    table("", notes, |id, note| {
        let document = json!({
            "resourceType": "DocumentReference", "id": id.to_string(), "date": date(id, notes),
            "subject": {"reference": format!("Patient/b{id}")},
            "content": [{"attachment": {"contentType": "text/plain", "data": base64(note)}}],
        });
        document.to_string()
    })
}

pub(super) fn array(notes: &[String]) -> String {
    format!("{:#}", Value::from_iter(notes.iter().map(|note| json!({"text": note}))))
}
