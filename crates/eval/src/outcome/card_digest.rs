//! A checksum of a model's card that does not depend on how its JSON is laid out.

use std::collections::BTreeMap;

use serde_json::Value;

/// The kind's version is left out, so that its loader can refuse a newer one by name.
pub(super) fn card_digest(mut card: Value) -> String {
    card.as_object_mut().and_then(|fields| fields.remove("kind_version"));
    blake3::hash(canonical(&card).as_bytes()).to_string()
}

fn canonical(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(",");
    match value {
        Value::Array(items) => format!("[{}]", join(items.iter().map(canonical).collect())),
        Value::Object(fields) => {
            let field = |(name, value): (&String, _)| format!("{}:{}", Value::from(name.as_str()), canonical(value));
            format!("{{{}}}", join(BTreeMap::from_iter(fields).into_iter().map(field).collect()))
        }
        // A JSON parser may change the last bit of a float.
        Value::Number(number) if number.is_f64() => (number.as_f64().unwrap_or_default() as f32).to_string(),
        other => other.to_string(),
    }
}
