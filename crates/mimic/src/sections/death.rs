//! Where an exam at death begins.

use std::sync::LazyLock;

use regex::Regex;

use super::discharge::{LINE, any_of, paragraph_start, sentence_start};

static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"\b(?:died|deceased|passed\s+away|time\s+of\s+death|death (?:note|pronounce[a-z]*)|to\s+pronounce)\b".into(),
        // Air is expired too, and a murmur pronounced.
        r"\bexpired ?(?:[.,;(]|(?m:$))|\bexpired\s+(?:at|on|in|after|with|peacefully|comfortably|___|\[\*\*)".into(),
        r"\b(?:patient|pt|he|she)\s+(?:(?:was|has|had)\s+)?(?:expired|pronounced\s+(?:at|on|by))\b".into(),
        r"\b(?:pronounced|declared|is|was)\s+(?:brain\s+)?dead\b|\bdeath\s+(?:was\s+)?(?:pronounced|declared)".into(),
        format!(r"{LINE}(?:pronounced (?:at|on|by)|dead ?(?:\.|(?m:$)))"),
    ])
});

static RELATIVE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"\b(?:(?:grand)?(?:mother|father|son|daughter)|wife|husband|spouse|partner|brother|sister|friend)\b".into()
    ])
});

/// What is found before a death is pronounced. Any of it may be true of the living, so it counts only beside a statement.
static SIGN: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"\bcalled to\b|\b(?:unresponsive|pulseless|asystol|apneic|lifeless)".into(),
        r"\b(?:no|absent|without) (?:[a-z/]+ ){0,3}(?:pulses?|sounds|respirations?|breathing|response)\b".into(),
        r"\bpupils? (?:[a-z]+ ){0,3}fixed\b|\bfixed(?:,| and) dilated\b".into(),
    ])
});

/// The length of the part of an exam that comes before the patient's death is found or stated.
pub(super) fn length_before(exam: &str) -> usize {
    let mut sentences =
        STATEMENT.find_iter(exam).map(|statement| sentence_start(exam, statement.start())..statement.start());
    let Some(statement) = sentences.find(|subject| !RELATIVE.is_match(&exam[subject.clone()])) else {
        return exam.len();
    };
    let sign = SIGN.find_at(&exam[..statement.start], paragraph_start(exam, statement.start));
    sign.map_or(statement.start, |sign| sentence_start(exam, sign.start()))
}
