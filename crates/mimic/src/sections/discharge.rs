//! The words with which writers turn from the admission to the discharge.

use std::sync::LazyLock;

use regex::Regex;

/// The word, with the usual slips of typing, and its abbreviation.
const DISCHARGE: &str = r"(?:(?:pre-?)?di[sch]{2,4}[ar]{1,2}ge?|d/?c)";
const MARK: &str = r"(?:___|\[\*\*[\w\x20()/-]*\*\*\])";
/// The start of a line, with any ornament.
const LINE: &str = r"(?m:^)[\x20\t*#=<>\[(_-]*";

/// The discharge as a time, and not as something that a wound has.
static CUE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        format!(
            r"\b(?:on|at|upon|before|prior\s+to|(?:time|day|morning)\s+of)\s+(?:the\s+)?(?:hospital\s+)?{DISCHARGE}\b"
        ),
        format!(
            r"\b(?:{DISCHARGE}|death) (?:(?:day|physical|neurologic(?:al)?|mental|status) )*(?:exam|examination)\b"
        ),
        format!(r"\b{DISCHARGE} (?:physical|pe|vitals?|vs|labs?|weight|wt|mse)\b"),
        format!(r"\b(?:exam|examination|pe|vitals|vs) ?[-(/] ?{DISCHARGE}\b"),
        format!(r"{LINE}(?:{DISCHARGE} ?:|(?-i:Discharge|DISCHARGE|D/C) ?(?:[-*=>\])]|{MARK}|\r?(?m:$)))"),
    ])
});

/// A subheading that tells of a later exam if it is below another. At the very top, `___ PHYSICAL EXAM` or
/// `Exam on transfer` is the admission's.
static LATER_CUE: LazyLock<Regex> = LazyLock::new(|| {
    let (exam, time) = (r"(?:physical )?(?:exam|examination|pe)", r"(?:on|at|upon)");
    any_of(&[
        format!(r"{LINE}(?:{MARK}|transfer|final|last|post-?op(?:erative)?) {exam}\b"),
        format!(r"{LINE}{exam} {time} (?:{MARK}|transfer|leaving)"),
        format!(r"{LINE}{time} (?:{MARK}|transfer[a-z\x20]*) ?:"),
        format!(r"{LINE}(?:pod|hd|hospital day)[\x20\t#]*(?:[2-9]|[1-9][0-9])\b"),
        format!(r"{LINE}(?:(?:{exam} )?{time} )?time of death\b"),
        format!(r"{LINE}(?:(?:the )?(?:patient|pt) )?(?:expired|deceased) ?(?:\.|\r?(?m:$))"),
    ])
});

/// A heading that is set off on a line of its own, and has every word blanked.
static BLANKED: LazyLock<Regex> = LazyLock::new(|| any_of(&[format!(r"\n ?\r?\n(?:{MARK} ?)+: ?\r?\n")]));

/// Any of the patterns, in any letter case. A space stands for a run of blanks within a line.
fn any_of(patterns: &[String]) -> Regex {
    let pattern = patterns.join("|").replace(' ', r"(?:(?:[\x20\t]|(?u:\xA0))+)");
    Regex::new(&format!("(?i-u){pattern}")).expect("the pattern is valid")
}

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

/// The length of the part of a section that comes before any wholly blanked heading.
pub(super) fn length_before_blanked(body: &str) -> usize {
    let text_start = body.find(char::is_alphanumeric).unwrap_or(body.len());
    BLANKED.find_at(body, text_start).map_or(body.len(), |heading| heading.start())
}

/// The length of the part of an exam that comes before any sentence about the discharge.
pub(super) fn length_before(exam: &str) -> usize {
    let is_below_text = |cue: &regex::Match<'_>| exam[..cue.start()].contains(char::is_alphanumeric);
    let cues = CUE.find(exam).into_iter().chain(LATER_CUE.find_iter(exam).find(is_below_text));
    let Some(cue) = cues.map(|cue| cue.start()).min() else { return exam.len() };
    let line = exam[..cue].rfind('\n').map_or(0, |end| end + 1);
    exam[line..cue].rfind(". ").map_or(line, |end| line + end + 1)
}
