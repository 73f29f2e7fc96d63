//! Where a later exam begins that has no heading to say so.

use std::sync::LazyLock;

use regex::Regex;

use super::discharge::{LINE, any_of, paragraph_start};

/// The labels of the systems that an exam goes through once. The nervous system has parts that repeat.
const SYSTEMS: [&str; 8] = [
    "vs|vitals?|vital signs",
    "gen|general",
    "heent",
    "neck",
    "lungs?|pulm|pulmonary|resp|respiratory",
    "heart|cv|cor|cardiac|cardiovascular",
    "abd|abdomen",
    "ext|extr|extremities",
];
const VITAL_SIGNS: usize = 0;

static LABEL: LazyLock<Regex> = LazyLock::new(|| any_of(&[format!("{LINE}(?:({})) ?[:-]", SYSTEMS.join(")|("))]));

/// The length of the part of an exam that comes before it goes through the systems again. One label may come twice, as
/// two sets of vital signs do, so that takes two in a row.
pub(super) fn length_before(exam: &str) -> usize {
    let label = |found: regex::Captures<'_>| {
        Some((found.iter().skip(1).position(|system| system.is_some())?, found.get(0)?.start()))
    };
    let (systems, starts): (Vec<usize>, Vec<usize>) = LABEL.captures_iter(exam).filter_map(label).unzip();
    let mut seen = [false; SYSTEMS.len()];
    let again = systems.windows(2).position(|pair| {
        let repeats = pair[0] != pair[1] && seen[pair[0]] && seen[pair[1]];
        seen[pair[0]] = true;
        repeats
    });
    let Some(again) = again else { return exam.len() };
    // Vital signs open an exam, also when the first had none.
    let first = again - usize::from(systems[again - 1] == VITAL_SIGNS);
    Some(paragraph_start(exam, starts[first])).filter(|&gap| gap > starts[first - 1]).unwrap_or(starts[first])
}
