//! Text for a terminal.

mod columns;
mod comparison;
mod layout;
mod remarks;
mod trend;

use noteshift_core::{Finding, Unit, Verdict};

pub use comparison::terminal;
pub use layout::Terminal;
pub use trend::trend_terminal;

use crate::{Cell, Table, plain, wording};

const MOST_LEADS: usize = 3;

/// The table, or nothing if it has no rows.
fn filled(terminal: Terminal, table: &Table) -> String {
    if table.is_empty() { String::new() } else { terminal.table(table) }
}

fn verdict(terminal: Terminal, headline: &str, verdict: Verdict, p_value: f64, size: Option<String>) -> String {
    let size = size.map(|size| format!(": {size}")).unwrap_or_default();
    let line = match verdict {
        Verdict::TooFewNotes => headline.to_owned(),
        _ => format!("{headline} (p = {}){size}", wording::p_value(p_value)),
    };
    terminal.underlined(&line, '═')
}

fn value(unit: Unit, value: f64) -> Cell {
    Cell::figures(unit.format(value), Vec::new())
}

/// The end of a long path says most.
fn path(name: &str) -> String {
    plain::tail(&plain::line(name), 50)
}

fn label(finding: &Finding) -> String {
    let novelty = finding.novelty.map(|novelty| format!(" ({novelty})")).unwrap_or_default();
    wording::title(&finding.figures()) + &novelty
}

fn leads_heading(leads: usize) -> String {
    let shown = if leads > MOST_LEADS { format!(", {MOST_LEADS} of {leads}") } else { String::new() };
    format!("Leads{shown}. {}", wording::LEADS)
}
