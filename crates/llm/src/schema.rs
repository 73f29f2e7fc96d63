//! Asking for JSON, and finding it in an answer.

use serde_json::{Value, json};

pub(crate) fn string(max_chars: usize) -> Value {
    json!({"type": "string", "minLength": 1, "maxLength": max_chars})
}

pub(crate) fn list(item: Value, max_items: usize) -> Value {
    json!({"type": "array", "items": item, "minItems": 1, "maxItems": max_items})
}

pub(crate) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let required = fields.each_ref().map(|(name, _)| *name);
    let properties = Value::from_iter(fields);
    json!({"type": "object", "properties": properties, "required": required[..], "additionalProperties": false})
}

/// The JSON in an answer, whatever fence or chatter is around it.
pub(crate) fn json_in(answer: &str) -> Option<Value> {
    let fenced = answer.find("```").and_then(|fence| Some(fence + answer[fence..].find(['{', '['])?));
    let mut starts = [answer.find(['{', '[']), fenced].into_iter().flatten();
    starts.find_map(|start| serde_json::Deserializer::from_str(&answer[start..]).into_iter().next()?.ok())
}
