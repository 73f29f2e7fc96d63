//! The escape codes of HL7 version 2, with the standard's own delimiters.

use encoding_rs::WINDOWS_1252;

/// What stands between two backslashes.
enum Code {
    Text(&'static str),
    /// A formatting command. Unlike a single letter, it is no accident.
    Command(&'static str),
    Bytes(Vec<u8>),
}

/// The text without its codes, if it has any. `D\T\P` in a text with other backslashes is shorthand, and no code.
pub(super) fn unescape(text: &str) -> Option<String> {
    let (first, mut rest) = text.split_once('\\')?;
    let (mut seen, mut bytes) = (first.to_owned(), Vec::new());
    let (mut is_sure, mut has_stray) = (false, false);
    loop {
        let code = rest.split_once('\\').and_then(|(name, after)| Some((code(name)?, after)));
        is_sure |= matches!(code, Some((Code::Command(_) | Code::Bytes(_), _)));
        has_stray |= code.is_none();
        let (code, after) = code.unwrap_or((Code::Text("\\"), rest));
        match code {
            Code::Bytes(more) => bytes.extend(more),
            Code::Text(meaning) | Code::Command(meaning) => {
                flush(&mut bytes, &mut seen);
                seen.push_str(meaning);
            }
        }
        let (plain, next) = after.split_once('\\').map_or((after, None), |(plain, next)| (plain, Some(next)));
        // One character, or one line end, may take several codes.
        if !plain.is_empty() || next.is_none() {
            flush(&mut bytes, &mut seen);
        }
        seen.push_str(plain);
        match next {
            Some(next) => rest = next,
            None => return (is_sure || !has_stray).then_some(seen),
        }
    }
}

fn code(name: &str) -> Option<Code> {
    if let Some(hex) = name.strip_prefix('X') {
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let byte = |pair: &[u8]| u8::try_from(16 * digit(pair[0])? + digit(*pair.get(1)?)?).ok();
        return hex.as_bytes().chunks(2).map(byte).collect::<Option<_>>().filter(|_| !hex.is_empty()).map(Code::Bytes);
    }
    Some(match name {
        "F" => Code::Text("|"),
        "S" => Code::Text("^"),
        "T" => Code::Text("&"),
        "R" => Code::Text("~"),
        "E" => Code::Text("\\"),
        "H" | "N" => Code::Text(""),
        _ => match name.trim_end_matches(|c: char| c.is_ascii_digit() || " +-".contains(c)) {
            ".br" | ".sp" | ".ce" => Code::Command("\n"),
            ".sk" => Code::Command(" "),
            ".fi" | ".nf" | ".in" | ".ti" => Code::Command(""),
            _ => return None,
        },
    })
}

/// The message's header named the character set, and is gone. What is not UTF-8 is taken for Latin-1.
fn flush(bytes: &mut Vec<u8>, seen: &mut String) {
    let text = str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Into::into);
    seen.push_str(&text.replace("\r\n", "\n").replace('\r', "\n"));
    bytes.clear();
}
