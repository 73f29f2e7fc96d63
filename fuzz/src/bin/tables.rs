//! Any delimited or JSON text is read or refused, and a JSON array that is read has a note for each of its items.

#![no_main]

use noteshift_io::Reader;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The binary formats have parsers of their own.
    if ["PAR1", "ARROW1", "PK"].iter().any(|magic| text.starts_with(magic)) {
        return;
    }
    let flagged = Reader::new().with_backslash_escapes(true).with_base64(true);
    for reader in [flagged.clone().with_part_column("line").with_attribute("tags"), flagged] {
        drop(reader.read_from("fuzz", text.as_bytes()));
    }
    if let Ok(corpus) = Reader::new().read_from("fuzz", text.as_bytes())
        && let Ok(Value::Array(items)) = serde_json::from_str(text)
        && items.first().is_some_and(|first| first["text"].is_string())
    {
        assert_eq!(corpus.len(), items.len());
    }
});
