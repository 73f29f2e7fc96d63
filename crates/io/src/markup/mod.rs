//! Marked-up text to what a person would see of it.

mod hl7;
mod html;
mod rtf;
mod tags;

use noteshift_core::Markup;

use crate::Limit;

/// The markup that a text is in, and the text without it. `None` is for plain text.
pub(crate) fn visible(text: &str) -> Result<Option<(Markup, String)>, Limit> {
    let is_rtf = |text: &str| memchr::memmem::find(text.as_bytes(), rtf::OPENING.as_bytes()).is_some();
    // An HL7 message may carry a document, whose own backslashes it then escapes.
    let unescaped = if is_rtf(text) { None } else { hl7::unescape(text) };
    let document = unescaped.as_deref().unwrap_or(text);
    if is_rtf(document) {
        return Ok(Some((Markup::Rtf, rtf::visible(document)?)));
    }
    Ok(html::visible(document).map(|seen| (Markup::Html, seen)).or(unescaped.map(|seen| (Markup::Hl7, seen))))
}

/// Whether a raised character would run into the number before it, so that 10⁹ read as 109.
fn is_exponent(before: Option<char>, raised: char) -> bool {
    raised.is_ascii_digit() && before.is_some_and(|before| before.is_ascii_digit())
}
