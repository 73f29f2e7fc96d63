//! The summary of a comparison.

use noteshift_core::{Comparison, Finding, Side, Tally, Unit};

use super::table::Table;
use super::{MOST_LEADS, WIDTH, join, leads_heading, paragraph, remarks, verdict};
use crate::{plain, wording};

/// A summary of a comparison in plain text, 100 columns wide, with no line break at its end.
///
/// Warnings are left out, since [`Progress`](noteshift_core::Progress) has already heard them.
pub fn terminal(comparison: &Comparison) -> String {
    let (confirmed, leads): (Vec<_>, Vec<_>) = comparison.findings.iter().partition(|finding| finding.confirmed);
    let settings = &comparison.settings;
    let made_with =
        format!("Encoder {}, selector {}, seed {}", settings.encoder.name(), settings.selector, settings.seed);
    join([
        summary(comparison),
        explanation(comparison),
        findings(&confirmed).under("Confirmed findings".to_owned()),
        findings(&leads[..leads.len().min(MOST_LEADS)]).under(leads_heading(leads.len())),
        claims(comparison),
        representatives(comparison),
        scores(comparison),
        vec![plain::line(&made_with)],
    ])
}

fn summary(comparison: &Comparison) -> Vec<String> {
    let side = |side: Side, tally: &Tally| {
        let name = tally.name.as_ref().map(|name| format!("{}: ", plain::tail(&plain::line(name), 50)));
        paragraph(&format!("{side} = {}{}", name.unwrap_or_default(), wording::tally(tally)))
    };
    let verdict = verdict(wording::headline(comparison.verdict), comparison.verdict, comparison.p_value);
    [vec![verdict], side(Side::A, &comparison.a), side(Side::B, &comparison.b)].concat()
}

fn explanation(comparison: &Comparison) -> Vec<String> {
    if comparison.explanation.trim().is_empty() {
        return Vec::new();
    }
    let heading = plain::line(&format!("Explanation, {}", wording::author(comparison)));
    [vec![plain::head(&heading, WIDTH)], paragraph(&comparison.explanation)].concat()
}

fn findings(findings: &[&Finding]) -> Table {
    let mut table = Table::new(&["kind", "label", "A", "B", "A − B (95% interval)", "p"]);
    for finding in findings {
        let cells = [
            finding.kind.to_string(),
            finding.label.to_string(),
            finding.unit.format(finding.value_a),
            finding.unit.format(finding.value_b),
            wording::difference(finding.unit, finding.value_a - finding.value_b, finding.interval),
            wording::p_value(finding.p_value),
        ];
        table.push(&cells, &if finding.confirmed { remarks(finding) } else { Vec::new() });
    }
    table
}

fn claims(comparison: &Comparison) -> Vec<String> {
    let mut table = Table::new(&["result", "claim", "more in", "A", "B", "p"]);
    for checked in &comparison.claims {
        let cells = [
            if checked.held { "held" } else { "not held" }.to_owned(),
            checked.claim.statement.to_string(),
            checked.claim.more_in.to_string(),
            Unit::Share.format(checked.value_a),
            Unit::Share.format(checked.value_b),
            wording::p_value(checked.p_value),
        ];
        table.push(&cells, &[]);
    }
    table.under("The explanation's claims, tested on notes that its writer did not see".to_owned())
}

fn representatives(comparison: &Comparison) -> Vec<String> {
    let picks = [(Side::A, &comparison.representatives.a), (Side::B, &comparison.representatives.b)];
    let picks: Vec<_> = picks.iter().flat_map(|(side, picks)| picks.iter().map(move |pick| (*side, pick))).collect();
    let ids: Vec<String> = picks.iter().map(|(_, pick)| plain::head(&plain::line(&pick.id), 40)).collect();
    let Some(width) = ids.iter().map(|id| id.chars().count()).max() else { return Vec::new() };

    let mut lines = vec![format!("Representatives. {}", wording::about_representatives(comparison.verdict))];
    for ((side, pick), id) in picks.iter().zip(ids) {
        let origin = if pick.side == *side { String::new() } else { format!("(from {}) ", pick.side) };
        let line = format!("  {side}  {id:width$}  {:+.3}  {origin}{}", pick.score, plain::line(&pick.text));
        lines.push(plain::head(line.trim_end(), WIDTH));
    }
    lines
}

fn scores(comparison: &Comparison) -> Vec<String> {
    let Some(scores) = &comparison.scores else { return Vec::new() };
    let rows = scores.iter().map(|score| format!("  {:+.3}  {}", score.score, plain::line(&score.id)));
    ["Scores. Higher is more like A.".to_owned()].into_iter().chain(rows).collect()
}
