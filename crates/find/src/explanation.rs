//! The explanation that needs no language model.

use noteshift_core::{Finding, FindingKind, Side, Unit, Verdict};

/// How many findings of content, and how many of style, are put into words.
const MOST_OF_EACH: usize = 4;

/// A few sentences on the strongest confirmed findings, in the notes' own words. Without a shift it says only that.
pub fn describe(verdict: Verdict, findings: &[Finding]) -> String {
    match verdict {
        Verdict::Shifted => {}
        Verdict::TooFewNotes => {
            return "There are too few distinct notes or groups to tell whether they shifted.".to_owned();
        }
        _ => return "No shift was found.".to_owned(),
    }
    let confirmed = || findings.iter().filter(|finding| finding.confirmed);
    let content = sentences(confirmed().filter(|finding| !finding.kind.is_structural()));
    let style = sentences(confirmed().filter(|finding| finding.kind.is_structural()));
    match (content, style) {
        (Some(content), Some(style)) if confirmed().take(1).any(|first| first.kind.is_structural()) => {
            format!("The writing style or layout differs. {style}\nThe wording differs too. {content}")
        }
        (Some(content), Some(style)) => format!("{content}\nThe writing style or layout differs too. {style}"),
        (Some(content), None) => content,
        (None, Some(style)) => format!("The writing style or layout differs. {style}"),
        (None, None) => {
            let unclear = "The notes differ, but no single finding is strong enough to confirm.";
            let leads = sentences(findings.iter().take(2));
            leads.map_or_else(|| unclear.to_owned(), |leads| format!("{unclear} The best leads, unconfirmed: {leads}"))
        }
    }
}

/// A sentence for each side, starting with the side of the strongest finding.
fn sentences<'a>(findings: impl Iterator<Item = &'a Finding>) -> Option<String> {
    let findings: Vec<&Finding> = findings.take(MOST_OF_EACH).collect();
    let first = findings.first()?.more_in;
    let sentence = |side: Side| {
        // What shares a verb is listed under it.
        let mut clauses: Vec<(&str, Vec<String>)> = Vec::new();
        for (verb, object) in findings.iter().filter(|finding| finding.more_in == side).map(|finding| clause(finding)) {
            match clauses.iter_mut().find(|clause| clause.0 == verb) {
                Some(clause) => clause.1.push(object),
                None => clauses.push((verb, vec![object])),
            }
        }
        let clauses = clauses.into_iter().map(|(verb, objects)| format!("{verb} {}", list(objects, " and ")));
        let clauses = list(clauses.collect(), ", and ");
        (!clauses.is_empty()).then(|| format!("Notes in {side} {clauses}."))
    };
    Some([first, first.other()].into_iter().filter_map(sentence).collect::<Vec<_>>().join(" "))
}

fn list(mut items: Vec<String>, before_last: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { items.join(", ") + before_last + &last }
}

/// The verb and object that continue "Notes in A …".
fn clause(finding: &Finding) -> (&'static str, String) {
    let label = &finding.label;
    let (verb, object) = match (finding.kind, finding.unit) {
        (FindingKind::Term, _) => ("more often say", format!("“{label}”")),
        (FindingKind::Theme, _) => ("more often use words such as", format!("“{label}”")),
        (FindingKind::Section, _) => ("more often have", format!("the heading “{label}”")),
        (FindingKind::Template, _) => ("more often repeat", format!("“{label}”")),
        (FindingKind::Length, _) => ("have", "more words".to_owned()),
        (FindingKind::Number, Unit::Mean) if !label.contains('“') => ("have", format!("larger numbers in “{label}”")),
        (FindingKind::Number, Unit::Mean) => ("have", format!("a higher {label}")),
        (_, Unit::Share) => ("more often have", label.to_string()),
        _ => ("have", format!("more {label}")),
    };
    let [more, less] = [f64::max, f64::min].map(|pick| finding.unit.format(pick(finding.value_a, finding.value_b)));
    let mean = if finding.unit == Unit::Mean { "on average " } else { "" };
    (verb, format!("{object} ({mean}{more} against {less})"))
}
