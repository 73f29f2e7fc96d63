//! The notes and findings that a model reads, fenced as data and fitted to a budget.

use noteshift_core::{Brief, Finding, Side, Unit};

use crate::fence::{NOTE_OVERHEAD, SHORTEST_NOTE, clip, cost, escape, share};
use crate::tokens;

const LONGEST_LABEL: usize = 40;
/// The headings of both sides, and their counts of notes left out.
const HEADINGS: usize = 48;

/// Everything in `brief` that fits in `budget` tokens. Each side keeps at least one note, however small the budget.
pub(super) fn render(brief: &Brief, budget: usize) -> String {
    let findings = findings(brief.findings(), budget / 4);
    let sides = [Side::A, Side::B].map(|side| (side, passages(brief, side).map(escape).collect::<Vec<_>>()));
    let needs = sides.each_ref().map(|(_, notes)| notes.iter().map(|note| cost(note)).sum());
    let shares = share(&needs, budget.saturating_sub(HEADINGS + tokens::estimate(&findings)));
    let groups: String = sides.iter().zip(shares).map(|((side, notes), share)| group(*side, notes, share)).collect();
    groups + &findings
}

/// The passages of a side that have any text.
pub(super) fn passages(brief: &Brief, side: Side) -> impl Iterator<Item = &str> {
    brief.passages(side).iter().map(|passage| passage.trim()).filter(|passage| !passage.is_empty())
}

/// Whether an answer copies the material, fences and all.
pub(super) fn is_copied_in(answer: &str) -> bool {
    ["<note set=", "</note>", "<findings>", "</findings>"].iter().any(|fence| answer.contains(fence))
}

fn group(side: Side, notes: &[String], budget: usize) -> String {
    let mut needs: Vec<usize> = notes.iter().map(|note| cost(note)).collect();
    let mut spent = 0;
    let fitting = needs.iter().take_while(|&&need| {
        spent += need.min(SHORTEST_NOTE + NOTE_OVERHEAD);
        spent <= budget
    });
    needs.truncate(fitting.count().max(1));

    let mut text = format!("Notes typical of set {side}:\n");
    for (note, share) in notes.iter().zip(share(&needs, budget)) {
        let note = clip(note, share.saturating_sub(NOTE_OVERHEAD).max(SHORTEST_NOTE));
        text += &format!("<note set={side}>\n{note}\n</note>\n");
    }
    if needs.len() < notes.len() {
        text += &format!("({} more did not fit.)\n", notes.len() - needs.len());
    }
    text + "\n"
}

/// As many findings as fit, strongest first.
fn findings(findings: &[Finding], budget: usize) -> String {
    const OPEN: &str = "Measured on all the notes. A lead may be chance.\n<findings>\n";
    const CLOSE: &str = "</findings>\n\n";
    let mut spent = tokens::estimate(OPEN) + tokens::estimate(CLOSE);
    let fits = |line: &String| {
        spent += tokens::estimate(line);
        spent <= budget
    };
    let lines: String = findings.iter().map(line).take_while(fits).collect();
    if lines.is_empty() { lines } else { format!("{OPEN}{lines}{CLOSE}") }
}

fn line(finding: &Finding) -> String {
    let Finding { kind, more_in, unit, .. } = finding;
    let standing = if finding.confirmed { "Confirmed" } else { "Lead" };
    // On one line and within its quotes, so that a label cannot pose as another finding.
    let label = finding.label.split_whitespace().collect::<Vec<_>>().join(" ").replace('"', "'");
    let label = clip(&escape(&label), LONGEST_LABEL);
    let more = if *unit == Unit::Share { "more common" } else { "higher" };
    let (a, b) = (unit.format(finding.value_a), unit.format(finding.value_b));
    format!("{standing}: {kind} \"{label}\" is {more} in {more_in} ({a} in A, {b} in B)\n")
}
