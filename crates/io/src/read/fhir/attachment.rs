//! The text in a resource's attachments.

use encoding_rs::{Encoding, UTF_8};
use serde_json::Value;

use super::string;
use crate::read::base64_cell::{Decoded, decode};
use crate::read::remarks::PassedOver;

/// The plainest first. An attachment with no type is judged by its bytes.
const TEXT_TYPES: [&str; 7] =
    ["text/plain", "text/markdown", "text/html", "application/xhtml+xml", "text/rtf", "application/rtf", ""];

/// Attachments of different types are one document in several forms. Those of one type are its pages.
pub(super) fn text(attachments: &[&Value]) -> Result<String, PassedOver> {
    let (mut pages, mut reasons) = (Vec::new(), Vec::new());
    for attachment in attachments {
        match read(attachment) {
            Ok(page) => pages.push(page),
            Err(reason) => reasons.push(reason),
        }
    }
    let reason = reasons.into_iter().min().unwrap_or(PassedOver::NoAttachment);
    let plainest = pages.iter().map(|(rank, _)| *rank).min().ok_or(reason)?;
    let mut pages: Vec<_> = pages.into_iter().filter(|(rank, _)| *rank == plainest).map(|(_, text)| text).collect();
    pages.dedup();
    Ok(pages.join("\n"))
}

/// The place of an attachment's type in [`TEXT_TYPES`], and its text.
fn read(attachment: &Value) -> Result<(usize, String), PassedOver> {
    let Some(data) = attachment["data"].as_str() else {
        return Err(if attachment["url"].is_string() { PassedOver::Linked } else { PassedOver::NoAttachment });
    };
    let stated = string(attachment, &["/contentType"]).to_ascii_lowercase();
    let mut parts = stated.split(';').map(str::trim);
    let kind = parts.next().unwrap_or_default();
    let rank = TEXT_TYPES.iter().position(|&known| known == kind).ok_or(PassedOver::NotText)?;
    let charset = parts.find_map(|part| part.strip_prefix("charset")?.trim_start().strip_prefix('='));
    let known = |label: &str| Encoding::for_label_no_replacement(label.trim_matches([' ', '"']).as_bytes());
    match charset.map_or(Some(UTF_8), known).and_then(|encoding| decode(data, encoding)) {
        Some(Decoded::Text(text)) => Ok((rank, text)),
        Some(Decoded::Binary) => Err(PassedOver::NotText),
        Some(Decoded::OtherEncoding) | None => Err(PassedOver::Undecodable),
    }
}
