//! The summary of a comparison.

use noteshift_core::{Comparison, Finding, Score, Side, Tally, Unit};

use super::remarks::remarks;
use super::{MOST_LEADS, Terminal, columns, filled, label, leads_heading, path, value, verdict};
use crate::{Cell, Table, plain, wording};

/// A summary of a comparison in plain text, 100 columns wide, with no line break at its end.
///
/// Warnings are left out, since [`Progress`](noteshift_core::Progress) has already heard them.
pub fn terminal(comparison: &Comparison) -> String {
    Terminal::new().comparison(comparison)
}

impl Terminal {
    /// A summary of a comparison, as [`terminal`] gives it.
    pub fn comparison(self, comparison: &Comparison) -> String {
        let (confirmed, leads): (Vec<_>, Vec<_>) = comparison.findings.iter().partition(|finding| finding.confirmed);
        let settings = &comparison.settings;
        plain::blocks([
            summary(self, comparison),
            explanation(self, comparison),
            findings(self, &confirmed, wording::about_rows(&[&comparison.a, &comparison.b])),
            self::leads(self, &leads),
            columns::explained(self, comparison),
            columns::segments(self, comparison),
            claims(self, comparison),
            representatives(self, comparison),
            scores(self, comparison),
            self.fit(
                &plain::line(&format!(
                    "Encoder {}, selector {}, seed {}",
                    path(settings.encoder.name()),
                    settings.selector,
                    settings.seed
                )),
                "",
            )
            .join("\n"),
        ])
    }
}

fn summary(terminal: Terminal, comparison: &Comparison) -> String {
    let side = |side: Side, tally: &Tally| {
        let name = tally.name.as_ref().map(|name| format!("{}: ", path(name)));
        terminal.paragraph(&format!("{side} = {}{}", name.unwrap_or_default(), wording::tally(tally)))
    };
    let Comparison { verdict: found, p_value, size, .. } = *comparison;
    let headline = verdict(
        terminal,
        &wording::comparison_headline(comparison),
        found,
        p_value,
        wording::size_in_headline(found, size),
    );
    let sides = [side(Side::A, &comparison.a), side(Side::B, &comparison.b)];
    let about_size = wording::about_size(found, size, "A and B").map(|sentence| terminal.paragraph(&sentence));
    let summary = [headline].into_iter().chain(about_size).chain(sides).collect::<Vec<_>>().join("\n");
    let qualified = [wording::about_adjustment(comparison), wording::about_segments(comparison)];
    plain::blocks([summary].into_iter().chain(qualified.iter().flatten().map(|text| terminal.paragraph(text))))
}

fn explanation(terminal: Terminal, comparison: &Comparison) -> String {
    if comparison.explanation.trim().is_empty() {
        return String::new();
    }
    let heading = plain::line(&format!("Explanation, {}", wording::author(comparison)));
    format!(
        "{}\n{}",
        terminal.bold(&plain::head(&heading, terminal.width())),
        terminal.paragraph(&comparison.explanation)
    )
}

fn findings(terminal: Terminal, findings: &[&Finding], note: Option<&str>) -> String {
    let header = ["about", "finding", "A", "B", "B − A (95% interval)", "p"];
    let mut table = Table::new("Confirmed findings", header).with_note(note.unwrap_or_default());
    for finding in findings {
        let change = wording::change(finding.unit, [finding.value_a, finding.value_b], finding.interval);
        let cells = row(finding).into_iter().chain([Cell::figures(change, Vec::new()), Cell::p_value(finding.p_value)]);
        table.push_with_remarks(cells, remarks(terminal, finding));
    }
    filled(terminal, &table)
}

/// A lead has no interval: one that leaves out 0, as those of the best of many do, would pass for proof.
fn leads(terminal: Terminal, leads: &[&Finding]) -> String {
    let rows = leads.iter().take(MOST_LEADS).map(|lead| row(lead).into_iter().chain([Cell::p_value(lead.p_value)]));
    filled(terminal, &Table::new(leads_heading(leads.len()), ["about", "lead", "A", "B", "p"]).with_rows(rows))
}

fn row(finding: &Finding) -> [Cell; 4] {
    let [a, b] = [finding.value_a, finding.value_b].map(|own| value(finding.unit, own));
    [finding.about.to_string().into(), label(finding).into(), a, b]
}

fn claims(terminal: Terminal, comparison: &Comparison) -> String {
    let rows = comparison.claims.iter().map(|checked| {
        [
            if checked.held { "held" } else { "not held" }.into(),
            checked.claim.statement.as_str().into(),
            checked.claim.more_in.to_string().into(),
            value(Unit::Share, checked.value_a),
            value(Unit::Share, checked.value_b),
            Cell::p_value(checked.p_value),
        ]
    });
    let title = "The explanation's claims, tested on notes that its writer did not see";
    filled(terminal, &Table::new(title, ["result", "claim", "more in", "A", "B", "p"]).with_rows(rows))
}

fn representatives(terminal: Terminal, comparison: &Comparison) -> String {
    let picks = [(Side::A, &comparison.representatives.a), (Side::B, &comparison.representatives.b)];
    let picks: Vec<_> = picks.iter().flat_map(|(side, picks)| picks.iter().map(move |pick| (*side, pick))).collect();
    let ids: Vec<String> = picks.iter().map(|(_, pick)| plain::head(&plain::line(&pick.id), 40)).collect();
    let Some(width) = ids.iter().map(|id| id.chars().count()).max() else { return String::new() };

    let mut lines =
        vec![terminal.heading(&format!("Representatives. {}", wording::about_representatives(comparison.verdict)))];
    for ((side, pick), id) in picks.iter().zip(ids) {
        let origin = if pick.side == *side { String::new() } else { format!("(from {}) ", pick.side) };
        let line = format!("  {side}  {id:width$}  {:+.3}  {origin}{}", pick.score, plain::line(&pick.text));
        lines.push(plain::head(line.trim_end(), terminal.width()));
    }
    lines.join("\n")
}

fn scores(terminal: Terminal, comparison: &Comparison) -> String {
    let Some(scores) = &comparison.scores else { return String::new() };
    let row = |score: &Score| terminal.fit(&format!("  {:+.3}  {}", score.score, plain::line(&score.id)), "    ");
    let heading = terminal.heading("Scores. Higher is more like A.");
    [heading].into_iter().chain(scores.iter().flat_map(row)).collect::<Vec<_>>().join("\n")
}
