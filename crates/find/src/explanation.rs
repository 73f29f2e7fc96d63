//! The explanation that needs no language model.

use noteshift_core::{About, Finding, FindingKind, Side, Unit, Verdict};

use crate::search::SHORTHAND;

/// How many findings about the feed, the content and the writing are put into words.
const MOST_OF_EACH: usize = 4;
const MOST_LEADS: usize = 2;

/// A few sentences on how B differs from A, from the strongest confirmed findings and in the notes' own words. Without a
/// shift it says only that.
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
        let caution = match about == About::Content && confirmed().any(is_shorthand) {
            true => " Some of these words may only have been spelled another way.",
            false => "",
        };
        let findings = confirmed().filter(|finding| finding.about == about).take(MOST_OF_EACH);
        format!("{opening} {}{caution}", sentences(findings))
    };
    let unclear = "The notes differ, but no single finding is strong enough to confirm.";
    match (&subjects[..], findings) {
        ([], []) => unclear.to_owned(),
        ([], leads) => format!("{unclear} These leads may be chance: {}", sentences(leads.iter().take(MOST_LEADS))),
        _ => subjects.into_iter().map(paragraph).collect::<Vec<_>>().join("\n"),
    }
}

/// B is the subject of each, so that every figure runs from A to B. Findings that share a verb share a sentence.
fn sentences<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut clauses: Vec<(&str, Vec<String>)> = Vec::new();
    for finding in findings {
        let (verb, object) = (verb(finding), object(finding));
        match clauses.iter_mut().find(|clause| clause.0 == verb) {
            Some(clause) => clause.1.push(object),
            None => clauses.push((verb, vec![object])),
        }
    }
    let sentence = |(place, (verb, objects)): (usize, (&str, Vec<String>))| {
        format!("{} {verb} {}.", if place == 0 { "Compared with A, notes in B" } else { "They" }, objects.join("; "))
    };
    clauses.into_iter().enumerate().map(sentence).collect::<Vec<_>>().join(" ")
}

fn is_shorthand(finding: &Finding) -> bool {
    finding.definition.ends_with(SHORTHAND)
}

fn verb(finding: &Finding) -> &'static str {
    let [more, less] = match (finding.kind, finding.unit) {
        (_, Unit::Mean) => ["are higher in", "are lower in"],
        _ if is_shorthand(finding) => ["more often use shorthand:", "less often use shorthand:"],
        (FindingKind::Term | FindingKind::Theme, _) => ["more often say", "less often say"],
        (FindingKind::Flaw, _) => ["more often have this fault:", "less often have this fault:"],
        _ => ["more often have", "less often have"],
    };
    if finding.more_in == Side::B { more } else { less }
}

fn object(finding: &Finding) -> String {
    let [a, b] = [finding.value_a, finding.value_b].map(|value| finding.unit.format(value));
    let novelty = finding.novelty.map(|novelty| format!("{novelty}: ")).unwrap_or_default();
    let is_reversed = finding.unadjusted.is_some_and(|plain| plain.reversed);
    let reversal = if is_reversed { " among like notes, though it went the other way over all" } else { "" };
    // Very many notes can confirm a change that rounding hides.
    let gap = finding.unit.format((finding.value_a - finding.value_b).abs()).replace('%', " points");
    let change = if a == b { format!("by {gap}, from {a}") } else { format!("from {a} to {b}") };
    format!("{} ({novelty}{change}{reversal})", finding.figures().title())
}
