//! The part of a comparison that may be shared.

use noteshift_core::{About, Comparison, Detection, Direction, Finding, Tally};

use super::{Screen, Withheld};
use crate::wording;

const MOST_IN_A_SUMMARY: usize = 3;

/// It has no map, each of whose points is one note, and no statistics, whose values follow from counts.
pub(crate) fn comparison(comparison: &Comparison) -> (Comparison, Withheld) {
    let Comparison { a, b, findings, .. } = comparison;
    let screen = Screen { knows_patients: a.knows_patients() && b.knows_patients() };
    let mut shown =
        Comparison::new(comparison.verdict, Detection::new(comparison.p_value), comparison.settings.clone());
    shown.settings.encoder = super::encoder();
    shown.size = super::size(comparison.size, screen.count(a.headcount).min(screen.count(b.headcount)));
    (shown.a, shown.b) = (screen.tally(a), screen.tally(b));
    shown.findings = findings.iter().filter_map(|finding| screen.finding(finding)).collect();
    shown.explanation = summary(&shown.findings).into();
    shown.adjustment = screen.adjustment(comparison, &shown);
    (shown.segments, shown.segmentation) = screen.segments(comparison);

    let mut withheld = screen.withheld(a, findings.iter(), &comparison.warnings);
    withheld.segments = comparison.segments.len() - shown.segments.len();
    withheld.has_unmatched = comparison.adjustment.as_ref().is_some_and(|own| own.unmatched_a + own.unmatched_b > 0);
    (shown, withheld)
}

impl Screen {
    /// Blank rows and copies may be few. Where they matter, they are findings.
    fn tally(self, tally: &Tally) -> Tally {
        let mut shown = Tally::default();
        if self.is_enough(tally.headcount) {
            shown.notes = tally.notes;
            if self.knows_patients {
                shown.groups = Some(tally.headcount.groups);
                shown.grouped_by.column.clone_from(&tally.grouped_by.column);
            }
        }
        shown
    }
}

/// Stands in for the explanation, which names findings that are left out and may quote notes.
fn summary(findings: &[Finding]) -> String {
    let paragraph = |about: About| {
        let first = findings.iter().filter(|own| own.confirmed && own.about == about).take(MOST_IN_A_SUMMARY);
        let sentence = |direction: Direction| {
            let moved = first.clone().filter(|own| Direction::of(own) == direction).map(Finding::figures);
            let moved: Vec<_> =
                moved.map(|own| format!("{} ({})", wording::title(&own), wording::from_to(&own))).collect();
            (!moved.is_empty()).then(|| format!("In the {about}, from A to B, this {direction}: {}.", moved.join("; ")))
        };
        [Direction::Rose, Direction::Fell].map(sentence)
    };
    [About::Feed, About::Content, About::Writing]
        .into_iter()
        .flat_map(paragraph)
        .flatten()
        .collect::<Vec<_>>()
        .join("\n")
}
