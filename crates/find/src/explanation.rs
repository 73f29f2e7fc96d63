//! The explanation that needs no language model.

use noteshift_core::{Finding, Kind, Side, Unit, Verdict};

const MOST_OF_CONTENT: usize = 3;
const MOST_OF_STYLE: usize = 3;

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
    let content = sentences(confirmed().filter(|finding| !finding.kind.is_structural()), MOST_OF_CONTENT);
    let style = sentences(confirmed().filter(|finding| finding.kind.is_structural()), MOST_OF_STYLE);
    match (content, style) {
        (Some(content), Some(style)) => format!("{content} The writing style or layout differs too. {style}"),
        (Some(content), None) => content,
        (None, Some(style)) => format!("The writing style or layout differs. {style}"),
        (None, None) => {
            let unclear = "The notes differ, but no single finding is strong enough to confirm.";
            let leads = sentences(findings.iter().take(2), 2);
            leads.map_or_else(|| unclear.to_owned(), |leads| format!("{unclear} The best leads, unconfirmed: {leads}"))
        }
    }
}

/// A sentence for each side, starting with the side of the strongest finding.
fn sentences<'a>(findings: impl Iterator<Item = &'a Finding>, most_a_side: usize) -> Option<String> {
    let findings: Vec<&Finding> = findings.collect();
    let first = findings.first()?.more_in;
    let sentence = |side: Side| {
        let own = findings.iter().filter(|finding| finding.more_in == side).take(most_a_side);
        let mut clauses: Vec<String> = own.map(|finding| clause(finding)).collect();
        let last = clauses.pop()?;
        let earlier = if clauses.is_empty() { String::new() } else { format!("{}; and ", clauses.join("; ")) };
        Some(format!("Notes in {side} {earlier}{last}."))
    };
    Some([first, first.other()].into_iter().filter_map(sentence).collect::<Vec<_>>().join(" "))
}

/// Continues "Notes in A …".
fn clause(finding: &Finding) -> String {
    let label = &finding.label;
    let what = match (finding.kind, finding.unit) {
        (Kind::Term | Kind::Theme, _) => format!("more often say “{label}”"),
        (Kind::Section, _) => format!("more often have the heading “{label}”"),
        (Kind::Template, _) => format!("more often repeat “{label}”"),
        (Kind::Length, _) => "have more words".to_owned(),
        (Kind::Number, Unit::Mean) if !label.contains('“') => format!("have larger numbers in “{label}”"),
        (Kind::Number, Unit::Mean) => format!("have a higher {label}"),
        (_, Unit::Share) => format!("more often have {label}"),
        _ => format!("have more {label}"),
    };
    let (more, less) = (finding.value_a.max(finding.value_b), finding.value_a.min(finding.value_b));
    format!("{what} ({} against {})", finding.unit.format(more), finding.unit.format(less))
}
