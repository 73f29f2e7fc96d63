//! Results for programs.

use noteshift_core::{Comparison, Trend};
use serde::Serialize;

use crate::plain::is_command;

/// A comparison as indented JSON, with `"schema": 1` first. Control characters are escaped, so it is safe to print.
pub fn json(comparison: &Comparison) -> String {
    versioned_json(1, comparison)
}

/// A trend in the manner of [`json`].
pub fn trend_json(trend: &Trend) -> String {
    versioned_json(1, trend)
}

/// Any struct or map in the manner of [`json`], with the given number as its `schema`.
///
/// # Panics
/// If `result` is neither, or holds a map whose keys JSON cannot write.
pub fn versioned_json(schema: u32, result: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        schema: u32,
        #[serde(flatten)]
        result: T,
    }
    escape_commands(
        &serde_json::to_string_pretty(&Versioned { schema, result }).expect("results have only string keys"),
    )
}

/// Any JSON, indented and safe to print.
pub fn printable_json(value: &serde_json::Value) -> String {
    escape_commands(&format!("{value:#}"))
}

fn escape_commands(json: &str) -> String {
    // JSON requires only the C0 controls to be escaped. Any other that is left stands inside a string.
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && is_command(character) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
