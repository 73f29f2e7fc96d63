//! The text that listed findings already account for.

use noteshift_core::{Kind, Pool, Reading, Span};

use super::tested::Tested;

#[derive(Clone, Copy)]
struct Claimed {
    span: Span,
    kind: Kind,
    /// The finding's place in the list.
    by: usize,
}

/// The claimed spans of each note.
pub(super) struct Cover {
    notes: Vec<Vec<Claimed>>,
}

impl Cover {
    pub(super) fn new(notes: usize) -> Self {
        Self { notes: vec![Vec::new(); notes] }
    }

    /// Claims a finding's spans. A number or a format says nothing about the words that it stands in, and claims none.
    pub(super) fn claim(&mut self, readings: &[Reading], kind: Kind, by: usize) {
        if matches!(kind, Kind::Term | Kind::Theme | Kind::Section | Kind::Template) {
            for (claimed, reading) in self.notes.iter_mut().zip(readings) {
                claimed.extend(reading.spans.iter().map(|&span| Claimed { span, kind, by }));
                claimed.sort_unstable_by_key(|claimed| (claimed.span, claimed.by));
            }
        }
    }

    /// The finding that accounts for most of a candidate's difference between the sides, if the listed ones do.
    ///
    /// This looks at where the difference stands in the text, not at correlation. A template that all of B has is
    /// perfectly correlated with the side, and would statistically "explain" every other difference too.
    pub(super) fn accounts_for(&self, pool: &Pool<'_>, contrast: &[f32], tested: &Tested) -> Option<usize> {
        const GLANCE: usize = 20;
        const MOST_NOTES: usize = 4000;
        if tested.kind == Kind::Length {
            return None;
        }
        let strengths = tested.candidate.strengths();
        // Each note's part in the difference, and how much of that part each finding accounts for.
        let tally = |notes: &mut dyn Iterator<Item = (usize, f32)>| {
            let (mut whole, mut by_finding) = (0.0, Vec::new());
            for (row, strength) in notes {
                let part = strength * contrast[row] * tested.z.signum();
                whole += part;
                if self.notes[row].is_empty() {
                    continue;
                }
                let spans = tested.candidate.property().read(pool.texts(), row).spans;
                for by in spans.iter().filter_map(|&span| self.claimant(row, span, tested.kind)) {
                    by_finding.resize(by_finding.len().max(by + 1), 0.0);
                    by_finding[by] += part / spans.len() as f32;
                }
            }
            let most = (0..by_finding.len()).max_by(|&x, &y| f32::total_cmp(&by_finding[x], &by_finding[y]));
            (by_finding.iter().sum::<f32>() / whole, most)
        };

        // Most candidates that repeat a finding do so in every note, which a few notes show.
        let favoured: Vec<_> =
            strengths.iter().filter(|&(row, strength)| strength * contrast[row] * tested.z > 0.0).collect();
        let (share, most) = tally(&mut favoured.iter().copied().step_by(favoured.len().div_ceil(GLANCE).max(1)));
        if share > 0.8 {
            return most;
        }
        let (share, most) = tally(&mut strengths.iter().step_by(strengths.rows().len().div_ceil(MOST_NOTES).max(1)));
        most.filter(|_| share > 0.45)
    }

    /// The finding that has claimed a good part of a span. Words can account for words; only a heading or template can
    /// account for a number or format within it.
    fn claimant(&self, row: usize, span: Span, kind: Kind) -> Option<usize> {
        let is_wording = matches!(kind, Kind::Term | Kind::Theme | Kind::Section | Kind::Template);
        let claimed = &self.notes[row];
        let earlier = &claimed[..claimed.partition_point(|claimed| claimed.span.start() < span.end())];
        let (mut covered, mut reached, mut by) = (0, span.start(), None);
        for claimed in earlier.iter().filter(|claimed| is_wording || claimed.kind.is_structural()) {
            let (start, end) = (claimed.span.start().max(reached), claimed.span.end().min(span.end()));
            if start < end {
                covered += end - start;
                reached = end;
                by = by.or(Some(claimed.by));
            }
        }
        let needed = if kind == Kind::Template { 0.6 } else { 0.3 };
        by.filter(|_| covered as f32 >= needed * (span.end() - span.start()) as f32)
    }
}
