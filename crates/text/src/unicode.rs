//! Text that can be stored in several ways, and scripts that put no spaces between words.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_segmenter::WordSegmenter;
use icu_segmenter::options::WordBreakInvariantOptions;

/// The text in Unicode's form NFKC, without soft hyphens and joiners. Whatever reads the same is then equal.
pub fn normal_form(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    ComposingNormalizerBorrowed::new_nfkc().normalize(&text.replace(is_invisible, "")).into_owned().into()
}

pub(crate) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{feff}')
}

/// Whether a character is Thai, Lao, Burmese, Khmer, Japanese or Chinese.
pub fn is_spaceless(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}')
}

/// The words of a run of spaceless script, each with its offset, by ICU's dictionaries.
pub(crate) fn segment(run: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = WordSegmenter::new_dictionary(WordBreakInvariantOptions::default()).segment_str(run);
    let pieces = ends.scan(0, |start, end| Some((*start, &run[std::mem::replace(start, end)..end])));
    pieces.filter(|(_, piece)| piece.contains(char::is_alphabetic))
}
