//! The lines under a finding.

use noteshift_core::{Evidence, Figures, Finding, FindingKind};
use textwrap::core::display_width;

use super::Terminal;
use crate::{plain, wording};

/// The columns up to where remarks start, under the second of a table.
const INDENT: usize = 13;
const MOST_LINES_OF_RELATED: usize = 2;

/// The figures of a theme's words and of the first related ones, and one piece of evidence.
pub(super) fn remarks(terminal: Terminal, finding: &Finding) -> Vec<String> {
    // These labels already quote the note, or have nothing to point at.
    let is_quoted = !matches!(finding.kind, FindingKind::Template | FindingKind::Length | FindingKind::Flaw);
    let evidence = finding.evidence.first().filter(|_| is_quoted).map(|evidence| quote(evidence, room(terminal)));
    let plain = wording::unadjusted(finding).into_iter();
    plain.chain(parts(terminal, finding)).chain(related(terminal, &finding.related)).chain(evidence).collect()
}

pub(super) fn room(terminal: Terminal) -> usize {
    terminal.width() - INDENT
}

pub(super) fn parts(terminal: Terminal, finding: &Finding) -> Vec<String> {
    packed(room(terminal), wording::PARTS, finding.parts.iter().map(entry))
}

/// As many as fit, and at least one. None is cut short.
pub(super) fn related(terminal: Terminal, related: &[Figures]) -> Vec<String> {
    let first = |shown: usize| {
        let rest = (shown < related.len()).then(|| format!("and {} more", related.len() - shown));
        packed(room(terminal), wording::RELATED, related.iter().take(shown).map(entry).chain(rest))
    };
    (2..=related.len()).rev().map(first).find(|lines| lines.len() <= MOST_LINES_OF_RELATED).unwrap_or_else(|| first(1))
}

fn entry(figures: &Figures) -> String {
    format!("{} {}", wording::title(figures), wording::from_to(figures))
}

/// Lines that break between entries, so that each stays beside its figures.
pub(super) fn packed(room: usize, heading: &str, entries: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        let Some(line) = lines.last_mut() else {
            lines.push(format!("{heading}: {entry}"));
            continue;
        };
        line.push(';');
        if display_width(line) + 1 + display_width(&entry) < room {
            line.extend([" ", &entry]);
        } else {
            lines.push(entry);
        }
    }
    lines.iter().flat_map(|line| textwrap::wrap(line, room)).map(String::from).collect()
}

fn quote(evidence: &Evidence, room: usize) -> String {
    let id = format!("Note {}: ", plain::head(&plain::line(&evidence.id), 24));
    let text = plain::head(&plain::inline(&evidence.text), 40);
    let room = room.saturating_sub(display_width(&id) + display_width(&text) + 2);
    let before = plain::tail(&plain::inline(evidence.before.trim_start()), room / 2);
    let after = plain::head(&plain::inline(evidence.after.trim_end()), room.saturating_sub(display_width(&before)));
    format!("{id}{before}«{text}»{after}")
}
