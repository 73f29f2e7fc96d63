//! The lines under a finding.

use noteshift_core::{Evidence, Figures, Finding, FindingKind};
use textwrap::core::display_width;

use crate::{plain, wording};

/// The columns that are left beside the first of a table.
const ROOM: usize = 87;
const MOST_LINES_OF_RELATED: usize = 2;

/// The figures of a theme's words and of the first related ones, and one piece of evidence.
pub(super) fn remarks(finding: &Finding) -> Vec<String> {
    // These labels already quote the note, or have nothing to point at.
    let is_quoted = !matches!(finding.kind, FindingKind::Template | FindingKind::Length | FindingKind::Flaw);
    let evidence = finding.evidence.first().filter(|_| is_quoted).map(quote);
    parts(finding).into_iter().chain(related(&finding.related)).chain(evidence).collect()
}

pub(super) fn parts(finding: &Finding) -> Vec<String> {
    packed(wording::PARTS, finding.parts.iter().map(entry))
}

/// As many as fit, and at least one. None is cut short.
fn related(related: &[Figures]) -> Vec<String> {
    let first = |shown: usize| {
        let rest = (shown < related.len()).then(|| format!("and {} more", related.len() - shown));
        packed(wording::RELATED, related.iter().take(shown).map(entry).chain(rest))
    };
    (2..=related.len()).rev().map(first).find(|lines| lines.len() <= MOST_LINES_OF_RELATED).unwrap_or_else(|| first(1))
}

fn entry(figures: &Figures) -> String {
    format!("{} {}", wording::title(figures), wording::from_to(figures))
}

/// Lines that break between entries, so that each stays beside its figures.
fn packed(heading: &str, entries: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        let Some(line) = lines.last_mut() else {
            lines.push(format!("{heading}: {entry}"));
            continue;
        };
        line.push(';');
        if display_width(line) + 1 + display_width(&entry) < ROOM {
            line.extend([" ", &entry]);
        } else {
            lines.push(entry);
        }
    }
    lines.iter().flat_map(|line| textwrap::wrap(line, ROOM)).map(String::from).collect()
}

fn quote(evidence: &Evidence) -> String {
    let id = format!("Note {}: ", plain::head(&plain::line(&evidence.id), 24));
    let text = plain::head(&plain::inline(&evidence.text), 40);
    let room = ROOM.saturating_sub(display_width(&id) + display_width(&text) + 2);
    let before = plain::tail(&plain::inline(evidence.before.trim_start()), room / 2);
    let after = plain::head(&plain::inline(evidence.after.trim_end()), room.saturating_sub(display_width(&before)));
    format!("{id}{before}«{text}»{after}")
}
