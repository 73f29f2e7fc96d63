//! Users' text, made safe to show.

use textwrap::core::display_width;

/// Whether a character commands a terminal, or reorders the text round it (Unicode's `Bidi_Control`).
pub(crate) fn is_command(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with each run of white space as one space, and each command as U+FFFD, so that a reader sees it was there.
pub(crate) fn inline(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if !character.is_whitespace() {
            shown.push(if is_command(character) { char::REPLACEMENT_CHARACTER } else { character });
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

/// The start of a text that is already safe, in at most `width` columns.
pub(crate) fn head(text: &str, width: usize) -> String {
    if display_width(text) <= width {
        return text.to_owned();
    }
    let kept: String = fitting(text.chars(), width.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end())
}

/// The end of a text that is already safe, in at most `width` columns.
pub(crate) fn tail(text: &str, width: usize) -> String {
    if display_width(text) <= width {
        return text.to_owned();
    }
    let bytes: usize = fitting(text.chars().rev(), width.saturating_sub(1)).map(char::len_utf8).sum();
    format!("…{}", text[text.len() - bytes..].trim_start())
}

fn fitting(characters: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    let mut used = 0;
    characters.take_while(move |character| {
        used += display_width(character.encode_utf8(&mut [0; 4]));
        used <= width
    })
}
