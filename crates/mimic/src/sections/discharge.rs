//! The words with which writers turn from the admission to the discharge.

use std::sync::LazyLock;

use regex::Regex;

/// The word, with the usual slips of typing, and its abbreviation.
const DISCHARGE: &str = r"(?:(?:pre-?)?di[sch]{2,4}[ar]{1,2}ge?|d/?c)";
const MARK: &str = r"(?:___|\[\*\*[\w\x20()/-]*\*\*\])";
/// The start of a line, with any ornament.
pub(super) const LINE: &str = r"(?m:^)[\x20\t*#=<>\[(_-]*";

const EXAM: &str = r"(?:physical )?(?:exam|examination|pex?|p/e)";

/// The discharge as a time, and not as something that a wound has.
static CUE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        format!(
            r"\b(?:on|at|upon|by|before|prior\s+to|(?:time|day|date|morning)\s+of)\s+(?:(?:the|his|her)\s+)?(?:hospital\s+)?{DISCHARGE}\b"
        ),
        r"\b(?:when|was|being)\s+discharged\b|\b(?:upon|before|when|prior\s+to)\s+leaving\b".into(),
        format!(r"\b(?:{DISCHARGE}d?|death)(?: |-)(?:(?:day|neuro[a-z]*|mental|status|focused|pertinent) )*{EXAM}\b"),
        format!(r"\b{DISCHARGE} (?:physical|vitals?|v/?s|labs?|weight|wt|mse|day)\b"),
        format!(r"\b(?:{EXAM}|vitals|vs) ?[-(/] ?{DISCHARGE}\b"),
        format!(r"{LINE}(?:{EXAM}|vitals|vs)[\x20\t,:]+{DISCHARGE} ?(?::|\r?(?m:$))"),
        format!(r"{LINE}(?:{DISCHARGE} ?:|(?-i:Discharge|DISCHARGE|D/C) ?(?:[-*=>\])(]|{MARK}|[0-9]+[/-]|\r?(?m:$)))"),
    ])
});

/// A subheading that tells of a later exam if it is below another. At the very top, `___ PHYSICAL EXAM` or
/// `Exam on transfer` is the admission's.
static LATER_CUE: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:on|at|upon|after|before|prior to)(?: (?:the )?(?:time|day) of)?";
    let later = r"transfer|final|last|latest|most recent|repeat|follow-?up|exit|floor|[a-z]*icu|post[\x20-]?(?:op[a-z]*|procedure)";
    any_of(&[
        format!(r"{LINE}(?:{MARK}|{later}) {EXAM}\b"),
        format!(r"{LINE}{EXAM} (?:{time} )?(?:{MARK}|(?:{later}|leaving|surgery)\b)"),
        format!(r"{LINE}{time} (?:{MARK}|transfer[a-z\x20]*) ?:"),
        format!(
            r"{LINE}(?:{EXAM} {time} )?(?:pod|hd|(?:hospital|post[\x20-]?op[a-z]*) day)[\x20\t#]*(?:[2-9]|[1-9][0-9])\b"
        ),
    ])
});

/// The title of a list of medications from during or after the stay.
static LATER_LIST: LazyLock<Regex> = LazyLock::new(|| {
    let (list, later) = (r"(?:medications?|medicines|meds)", format!("(?:transfer|{DISCHARGE})"));
    let time = r"(?:on|at|upon|prior to)(?: (?:the )?(?:time|day) of)?";
    any_of(&[
        format!(r"{LINE}(?:{later}|inpatient|in-?hospital|floor|[a-z]*icu|ccu) {list}\b"),
        format!(r"{LINE}(?:current )?{list} (?:{time} |\((?:{time} )?){later}\b"),
        format!(r"{LINE}{list} in (?:the )?(?:hospital|[a-z]*icu|ccu)\b"),
        format!(r"{LINE}(?:{time} )?{later}(?: (?:to|from) [a-z_\x20]*)? ?:"),
    ])
});

/// A heading that is set off on a line of its own, and has every word blanked.
static BLANKED: LazyLock<Regex> = LazyLock::new(|| any_of(&[format!(r"\n ?\r?\n(?:{MARK} ?)+: ?\r?\n")]));

/// Any of the patterns, in any letter case. A space stands for a run of blanks within a line.
pub(super) fn any_of(patterns: &[String]) -> Regex {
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
    let text_start = exam.find(char::is_alphanumeric).unwrap_or(exam.len());
    let cues = CUE.find(exam).into_iter().chain(LATER_CUE.find_iter(exam).find(|cue| cue.start() > text_start));
    cues.map(|cue| cue.start()).min().map_or(exam.len(), |cue| sentence_start(exam, cue))
}

/// The length of the part of a list of medications that comes before a later list.
pub(super) fn length_before_later_list(medications: &str) -> usize {
    LATER_LIST.find(medications).map_or(medications.len(), |title| title.start())
}

/// Where the sentence or line begins that holds `position`.
pub(super) fn sentence_start(text: &str, position: usize) -> usize {
    let is_start = |&end: &usize| text.as_bytes()[end - 1] == b'\n' || text.as_bytes()[end - 1..].starts_with(b". ");
    (1..=position).rev().find(is_start).unwrap_or(0)
}

/// Where the last empty line before `position` ends.
pub(super) fn paragraph_start(text: &str, position: usize) -> usize {
    let mut start = position;
    for line in text[..position].split_inclusive('\n').rev() {
        if line.ends_with('\n') && line.trim().is_empty() {
            break;
        }
        start -= line.len();
    }
    start
}
