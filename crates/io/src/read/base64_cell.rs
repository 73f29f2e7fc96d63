//! Notes in base64.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use encoding_rs::{Encoding, UTF_8};

use super::Reader;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
/// A word, or a list such as `Nausea/Vomiting`, is in base64's alphabet too. None this long decodes to words by chance.
const SHORTEST_TEXT: usize = 24;
/// Nor is any as long as this.
const SHORTEST_FILE: usize = 200;
/// Encoders that wrap their output do so at 60 to 76 characters.
const SHORTEST_LINE: usize = 60;

/// What some base64 stands for.
pub(super) enum Decoded {
    Text(String),
    /// A PDF, a picture or the like.
    Binary,
    OtherEncoding,
}

/// `None` if it is not base64.
pub(super) fn decode(data: &str, encoding: &'static Encoding) -> Option<Decoded> {
    let bytes = BASE64.decode(data.split_ascii_whitespace().collect::<String>()).ok()?;
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((encoding, 0));
    let (text, is_malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    // One byte in ten of compressed data is a control code. Text may end with one.
    let controls = text.trim_end_matches('\0').chars().filter(|&c| c < ' ' && !c.is_whitespace()).count();
    Some(match is_malformed {
        _ if bytes.starts_with(b"%PDF") || 50 * controls > bytes.len() => Decoded::Binary,
        true => Decoded::OtherEncoding,
        false => Decoded::Text(text.into_owned()),
    })
}

/// What a cell stands for, if it is plainly base64, or could be and the reader expects that.
pub(super) fn read(cell: &str, reader: &Reader) -> Option<Decoded> {
    let cell = cell.trim();
    let is_in_alphabet = cell.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte));
    if !is_in_alphabet || cell.lines().rev().skip(1).any(|line| line.len() < SHORTEST_LINE) {
        return None;
    }
    let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    if cell.len() >= SHORTEST_FILE && kinds.iter().all(|is_of_kind| cell.as_bytes().iter().any(is_of_kind)) {
        return decode(cell, reader.encoding);
    }
    // Any bytes are text in some encodings, so they are no evidence.
    match decode(cell, if reader.base64 { reader.encoding } else { UTF_8 })? {
        Decoded::Text(text) if cell.len() >= SHORTEST_TEXT && text.contains(' ') => Some(Decoded::Text(text)),
        Decoded::Text(text) if reader.base64 && cell.len().is_multiple_of(4) => Some(Decoded::Text(text)),
        other if reader.base64 && (cell.len() >= SHORTEST_TEXT || cell.ends_with('=')) && !cell.contains('/') => {
            Some(other)
        }
        _ => None,
    }
}
