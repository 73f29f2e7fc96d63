//! Users' text, made safe to show.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use textwrap::core::display_width;

/// Shortening drops the piece of a word that it cuts, unless that would lose too much.
const LONGEST_DROPPED_WORD: usize = 12;

/// Whether a character commands a terminal, or reorders the text round it (Unicode's `Bidi_Control`).
pub(crate) fn is_command(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Any text as one line that is safe for a terminal: each control character, and each that reorders text, is a space.
pub fn printable(text: &str) -> String {
    text.replace(is_command, " ")
}

/// The text with each run of white space as one space, and each command as U+FFFD, so that a reader sees it was there.
pub(crate) fn inline(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if !character.is_whitespace() {
            // XML refuses the last two.
            let is_unsafe = is_command(character) || matches!(character, '\u{fffe}' | '\u{ffff}');
            shown.push(if is_unsafe { char::REPLACEMENT_CHARACTER } else { character });
        } else if !shown.ends_with(' ') {
            shown.push(' ');
        }
    }
    shown
}

/// [`inline`], with no space at either end.
pub(crate) fn line(text: &str) -> String {
    inline(text.trim())
}

/// Each line as a [`line`].
pub(crate) fn lines(text: &str) -> String {
    text.trim().lines().map(line).collect::<Vec<_>>().join("\n")
}

/// The blocks that are not empty, with a blank line between each two.
pub(crate) fn blocks(blocks: impl IntoIterator<Item = String>) -> String {
    blocks.into_iter().filter(|block| !block.trim().is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A [`line`] that Markdown shows as it is, within a line of its own markup.
pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in line(text).chars() {
        if r"\`*_[]<>|&#~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    // GitHub's Markdown would make a link of a bare address.
    escaped.replace("://", r"\://").replace("www.", r"www\.")
}

/// [`markdown`] that cannot start a list either.
pub(crate) fn markdown_paragraph(text: &str) -> String {
    let mut escaped = markdown(text);
    let rest = escaped.trim_start_matches(|character: char| character.is_ascii_digit());
    let digits = escaped.len() - rest.len();
    let marks: &[char] = if digits == 0 { &['-', '+'] } else { &['.', ')'] };
    if rest.starts_with(marks) {
        escaped.insert(digits, '\\');
    }
    escaped
}

/// A relative path as the target of a link, which cannot name a host.
pub(crate) fn link(path: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'/');
    utf8_percent_encode(path.trim_start_matches('/'), ENCODED).to_string()
}

/// The start of a text that is already safe, in at most `width` columns.
pub(crate) fn head(text: &str, width: usize) -> String {
    if display_width(text) <= width {
        return text.to_owned();
    }
    let kept: String = fitting(text.chars(), width.saturating_sub(1)).collect();
    let whole_words = kept.rsplit_once(' ').filter(|(_, cut)| cut.len() < LONGEST_DROPPED_WORD);
    format!("{}…", whole_words.map_or(kept.as_str(), |(words, _)| words).trim_end())
}

/// The end of a text that is already safe, in at most `width` columns.
pub(crate) fn tail(text: &str, width: usize) -> String {
    if display_width(text) <= width {
        return text.to_owned();
    }
    let bytes: usize = fitting(text.chars().rev(), width.saturating_sub(1)).map(char::len_utf8).sum();
    let kept = &text[text.len() - bytes..];
    let whole_words = kept.split_once(' ').filter(|(cut, _)| cut.len() < LONGEST_DROPPED_WORD);
    format!("…{}", whole_words.map_or(kept, |(_, words)| words).trim_start())
}

fn fitting(characters: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    let mut used = 0;
    characters.take_while(move |character| {
        used += display_width(character.encode_utf8(&mut [0; 4]));
        used <= width
    })
}
