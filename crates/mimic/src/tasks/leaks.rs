//! The mortality task's filters, for notes that give the answer away.

use std::sync::LazyLock;

use regex::Regex;

use crate::SectionKind;

/// Unlike the original, it needs whole words, and so leaves "studied" alone.
const DEATH: &str = r"(?:ha[ds]\s+)?(?:expired|died|passed\s+away|deceased)\b";

static MENTION: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"\b(?:(?:patient|pt)\s+)?{DEATH}")));
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"\b(?:patient|pt)\s+{DEATH}|he\s+expired|pronounced\s+(?:expired|dead|deceased)|time\s+of\s+death"
    ))
});

fn pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?i-u){pattern}")).expect("the pattern is valid")
}

/// An admission note without the first mention of death in its exam and in its medications, or `None` if it still
/// states that the patient died.
pub(super) fn filter(note: &str) -> Option<String> {
    let is_edited = |paragraph: &str| {
        [SectionKind::PhysicalExam, SectionKind::AdmissionMedications]
            .iter()
            .any(|section| paragraph.starts_with(section.label()))
    };
    let edit = |paragraph| if is_edited(paragraph) { MENTION.replace(paragraph, "") } else { paragraph.into() };
    let edited = note.split("\n\n").map(edit).collect::<Vec<_>>().join("\n\n");
    (!STATEMENT.is_match(&edited)).then_some(edited)
}
