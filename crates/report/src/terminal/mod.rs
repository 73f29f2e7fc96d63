//! Plain text for a terminal 100 columns wide.

mod comparison;
mod trend;

use noteshift_core::{Evidence, Finding, FindingKind, Unit, Verdict};
use textwrap::core::display_width;

pub use comparison::terminal;
pub use trend::trend_terminal;

use crate::{Cell, Table, plain, wording};

const MOST_LEADS: usize = 3;
const LONGEST_LABEL: usize = 110;

/// The table, or nothing if it has no rows.
fn filled(table: &Table) -> String {
    if table.is_empty() { String::new() } else { table.terminal() }
}

fn paragraph(text: &str) -> String {
    plain::wrap(text, "  ").join("\n")
}

fn verdict(headline: &str, verdict: Verdict, p_value: f64) -> String {
    let line = match verdict {
        Verdict::TooFewNotes => headline.to_owned(),
        _ => format!("{headline} (p = {})", wording::p_value(p_value)),
    };
    plain::underlined(&line, '═')
}

fn value(unit: Unit, value: f64) -> Cell {
    Cell::figures(unit.format(value), Vec::new())
}

/// The end of a long path says most.
fn path(name: &str) -> String {
    plain::tail(&plain::line(name), 50)
}

fn label(finding: &Finding) -> String {
    plain::head(&plain::line(&finding.label), LONGEST_LABEL)
}

fn leads_heading(leads: usize) -> String {
    let shown = if leads > MOST_LEADS { format!(", {MOST_LEADS} of {leads}") } else { String::new() };
    format!("Leads{shown}. {}", wording::LEADS)
}

/// A line with one piece of evidence, and one with the merged labels.
fn remarks(finding: &Finding) -> Vec<String> {
    // A template's label already quotes it, and a length has nothing to point at.
    let evidence =
        finding.evidence.first().filter(|_| !matches!(finding.kind, FindingKind::Template | FindingKind::Length));
    let merged: Vec<String> = finding.merged.iter().map(|label| plain::line(label)).collect();
    let merged = (!merged.is_empty()).then(|| format!("also: {}", merged.join("; ")));
    evidence.map(quote).into_iter().chain(merged).collect()
}

fn quote(evidence: &Evidence) -> String {
    const ROOM: usize = 86;
    let id = format!("note {}: ", plain::head(&plain::line(&evidence.id), 24));
    let text = plain::head(&plain::inline(&evidence.text), 40);
    let room = ROOM.saturating_sub(display_width(&id) + display_width(&text) + 2);
    let before = plain::tail(&plain::inline(evidence.before.trim_start()), room / 2);
    let after = plain::head(&plain::inline(evidence.after.trim_end()), room.saturating_sub(display_width(&before)));
    format!("{id}{before}«{text}»{after}")
}
