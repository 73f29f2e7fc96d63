//! The explanation that needs no language model.

use noteshift_core::{About, Finding, FindingKind, Novelty, Side, Unit, Verdict};

/// How many findings about the feed, the content and the writing are put into words.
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
    let mut subjects: Vec<About> = Vec::new();
    confirmed().for_each(|finding| subjects.extend((!subjects.contains(&finding.about)).then_some(finding.about)));
    let paragraph = |about: About| {
        let opening = match about {
            About::Feed => "The notes arrive differently.",
            About::Writing => "The writing style or layout differs.",
            _ => "What the notes say differs.",
        };
        Some(format!("{opening} {}", sentences(confirmed().filter(|finding| finding.about == about))?))
    };
    if subjects.is_empty() {
        let unclear = "The notes differ, but no single finding is strong enough to confirm.";
        let leads = sentences(findings.iter().take(2));
        return leads
            .map_or_else(|| unclear.to_owned(), |leads| format!("{unclear} The best leads, unconfirmed: {leads}"));
    }
    subjects.into_iter().filter_map(paragraph).collect::<Vec<_>>().join("\n")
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
        (FindingKind::Theme, _) => ("more often say", format!("any of “{label}”")),
        (FindingKind::Section, _) => ("more often have", format!("the heading “{label}”")),
        (FindingKind::Template, _) => ("more often repeat", format!("“{label}”")),
        (FindingKind::Flaw, _) => ("more often arrive with", format!("this flaw: {label}")),
        (FindingKind::Length, _) => ("have", "more words".to_owned()),
        (FindingKind::Number, Unit::Mean) if !label.contains('“') => ("have", format!("larger numbers in “{label}”")),
        (FindingKind::Number, Unit::Mean) => ("have", format!("a higher {label}")),
        (_, Unit::Share) => ("more often have", label.to_string()),
        _ => ("have", format!("more {label}")),
    };
    let [more, less] = [f64::max, f64::min].map(|pick| finding.unit.format(pick(finding.value_a, finding.value_b)));
    let mean = if finding.unit == Unit::Mean { "on average " } else { "" };
    let novelty = match finding.novelty {
        Some(Novelty::New) => "new: ",
        Some(Novelty::Gone) => "gone from B: ",
        _ => "",
    };
    (verb, format!("{object} ({novelty}{mean}{more} against {less})"))
}
