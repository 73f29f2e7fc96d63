//! The words with which writers turn from the admission to the discharge.

use std::sync::LazyLock;

use regex::Regex;

/// The discharge as a time, and not as something that a wound has.
static CUE: LazyLock<Regex> = LazyLock::new(|| {
    let cues = [
        r"\b(?:on|at|upon|before|prior\s+to|(?:time|day|morning)\s+of)\s+(?:the\s+)?(?:hospital\s+)?(?:discharge|d/?c)\b",
        r"\b(?:discharge|d/?c|death)[ \t]+(?:(?:day|physical|neurologic(?:al)?|mental|status)[ \t]+)*(?:exam|examination)\b",
        r"\b(?:discharge|d/?c)[ \t]+(?:physical|pe|vitals?|vs|labs?|weight|wt|mse)\b",
        r"\b(?:exam|examination|pe|vitals|vs)[ \t]*[-(/][ \t]*(?:discharge|d/c)\b",
        r"(?m:^)[ \t*#=<>\[(_-]*(?:discharge[ \t]*:|(?-i:Discharge|DISCHARGE|D/C)[ \t]*(?:[-*=>\])]|\r?(?m:$)))",
    ];
    Regex::new(&format!("(?i-u){}", cues.join("|"))).expect("the pattern is valid")
});

/// A subheading whose time has been blanked, such as `___ PHYSICAL EXAM` or `On ___:`.
static BLANKED_CUE: LazyLock<Regex> = LazyLock::new(|| {
    let (mark, exam) = (r"(?:___|\[\*\*[\w ()/-]*\*\*\])", r"(?:physical[ \t]+)?(?:exam|examination|pe)");
    let time = r"(?:on|at|upon)";
    let pattern =
        format!(r"(?im-u)^[ \t*#=-]*(?:{mark}[ \t]+{exam}\b|{exam}[ \t]+{time}[ \t]+{mark}|{time}[ \t]+{mark}[ \t]*:)");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Whether a heading's [name](super::names) puts what follows at the end of the stay.
pub(super) fn is_heading(name: &str) -> bool {
    if !name.contains("discharge") && !name.contains("death") {
        return false;
    }
    // A history or a list of medications may be taken from the discharge summary of an earlier stay.
    let is_earlier = |word| ["last", "recent", "previous", "per", "from", "summary"].contains(&word);
    !name.split(' ').any(is_earlier)
        && (name.starts_with("discharge") || name == "at time of death" || CUE.is_match(name))
}

/// The length of the part of an exam that comes before any sentence about the discharge.
pub(super) fn length_before(exam: &str) -> usize {
    // A blanked subheading at the very top is the admission's.
    let is_below_text = |cue: &regex::Match<'_>| exam[..cue.start()].contains(char::is_alphanumeric);
    let cues = CUE.find(exam).into_iter().chain(BLANKED_CUE.find_iter(exam).find(is_below_text));
    let Some(cue) = cues.map(|cue| cue.start()).min() else { return exam.len() };
    let line = exam[..cue].rfind('\n').map_or(0, |end| end + 1);
    exam[line..cue].rfind(". ").map_or(line, |end| line + end + 1)
}
