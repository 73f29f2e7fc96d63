//! The notes and findings that a model reads, fenced as data and fitted to a budget.

use noteshift_core::{Brief, Figures, Finding, Side, Unit};

use crate::fence::{NOTE_OVERHEAD, SHORTEST_NOTE, clip, cost, escape, share};
use crate::tokens;

const MOST_RELATED: usize = 3;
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

/// As many findings as fit, strongest first. What stands under them takes the room that is left.
fn findings(findings: &[Finding], budget: usize) -> String {
    const OPEN: &str =
        "Measured on many more notes. Each figure is of its own words alone. A lead may be chance.\n<findings>\n";
    const CLOSE: &str = "</findings>\n\n";
    let mut spent = tokens::estimate(OPEN) + tokens::estimate(CLOSE);
    let mut fits = |lines: &String| {
        let after = spent + tokens::estimate(lines);
        spent = if after <= budget { after } else { spent };
        after <= budget
    };
    let mut lines: Vec<String> = findings.iter().map(line).take_while(&mut fits).collect();
    for (line, finding) in lines.iter_mut().zip(findings).filter(|(_, finding)| finding.confirmed) {
        let related = &finding.related[..finding.related.len().min(MOST_RELATED)];
        line.extend(
            [under("Each word alone", &finding.parts), under("Related", related)].into_iter().filter(&mut fits),
        );
    }
    if lines.is_empty() { String::new() } else { format!("{OPEN}{}{CLOSE}", lines.concat()) }
}

fn line(finding: &Finding) -> String {
    let Finding { about, more_in, unit, .. } = finding;
    let standing = if finding.confirmed { "Confirmed" } else { "Lead" };
    let more = if *unit == Unit::Share { "more common" } else { "higher" };
    let novelty = finding.novelty.map(|novelty| format!(", {novelty} in B")).unwrap_or_default();
    let figures = finding.figures();
    format!("{standing} ({about}): {} is {more} in {more_in} ({}{novelty})\n", title(&figures), values(&figures))
}

fn under(heading: &str, all: &[Figures]) -> String {
    let entries: Vec<String> = all.iter().map(|figures| format!("{} ({})", title(figures), values(figures))).collect();
    if entries.is_empty() { String::new() } else { format!("  {heading}: {}\n", entries.join("; ")) }
}

/// Whole, since the figures are of all its words, and on one line, so that it cannot pose as another finding.
fn title(figures: &Figures) -> String {
    escape(&figures.title().split_whitespace().collect::<Vec<_>>().join(" "))
}

fn values(figures: &Figures) -> String {
    format!("{} in A, {} in B", figures.unit.format(figures.value_a), figures.unit.format(figures.value_b))
}
