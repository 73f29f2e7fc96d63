//! The text that listed findings already account for.

use std::sync::Arc;

use noteshift_core::{FindingKind, Pool, Reading, Span};
use rustc_hash::FxHashMap;

use super::tested::Tested;

/// A theme with more than this share of its terms in listed themes repeats them.
const MOST_SHARED_TERMS: f32 = 0.4;
/// A candidate with more than this share of its difference in claimed text repeats the claimant.
const MOST_CLAIMED: f32 = 0.45;

#[derive(Clone, Copy)]
struct Claimed {
    span: Span,
    /// The furthest end of this span and of those before it.
    reach: usize,
    kind: FindingKind,
    /// The finding's place in the list.
    by: usize,
}

/// What the listed findings have claimed.
pub(super) struct Cover {
    /// The spans in each note, in order.
    notes: Vec<Vec<Claimed>>,
    /// The place of the theme that has each part.
    parts: FxHashMap<PartOnSide, usize>,
}

/// A part's address, and whether its theme is more in A.
type PartOnSide = (usize, bool);

fn parts_of(tested: &Tested) -> impl ExactSizeIterator<Item = PartOnSide> {
    tested.candidate.property().parts().iter().map(|part| (Arc::as_ptr(part.property()).addr(), tested.z > 0.0))
}

fn is_wording(kind: FindingKind) -> bool {
    matches!(kind, FindingKind::Term | FindingKind::Theme | FindingKind::Section | FindingKind::Template)
}

/// Words can account for words; only a heading or template can account for a number or format within it. Two themes
/// are compared by their terms instead.
fn can_account(listed: FindingKind, candidate: FindingKind) -> bool {
    listed.is_structural() || (is_wording(candidate) && (listed, candidate) != (FindingKind::Theme, FindingKind::Theme))
}

impl Cover {
    pub(super) fn new(notes: usize) -> Self {
        Self { notes: vec![Vec::new(); notes], parts: FxHashMap::default() }
    }

    /// Gives a candidate's text to the finding in the place `by`.
    pub(super) fn claim(&mut self, tested: &Tested, readings: &[Reading], by: usize) {
        for part in parts_of(tested) {
            self.parts.entry(part).or_insert(by);
        }
        if is_wording(tested.kind) {
            for (claimed, reading) in self.notes.iter_mut().zip(readings) {
                claimed.extend(reading.spans.iter().map(|&span| Claimed { span, reach: 0, kind: tested.kind, by }));
                claimed.sort_unstable_by_key(|claimed| (claimed.span, claimed.by));
                let mut reach = 0;
                for claimed in claimed {
                    reach = claimed.span.end().max(reach);
                    claimed.reach = reach;
                }
            }
        }
    }

    /// The place of a listed finding that a candidate repeats, if there is one.
    ///
    /// This looks at where the difference stands in the text, not at correlation. A template that all of B has is
    /// perfectly correlated with the side, and would statistically "explain" every other difference too.
    pub(super) fn accounts_for(&self, pool: &Pool<'_>, contrast: &[f32], tested: &Tested) -> Option<usize> {
        const GLANCE: usize = 20;
        const MOST_NOTES: usize = 4000;
        let shared: Vec<usize> = parts_of(tested).filter_map(|part| self.parts.get(&part).copied()).collect();
        if shared.len() as f32 > MOST_SHARED_TERMS * parts_of(tested).len() as f32 {
            return shared.into_iter().min();
        }
        if tested.kind == FindingKind::Length {
            return None;
        }

        // Most candidates that repeat a finding do so in every note, which a few notes show.
        let strengths = tested.candidate.strengths();
        let with_parts = strengths.iter().map(|(row, strength)| (row, strength * contrast[row] * tested.z.signum()));
        let (favoured, opposed): (Vec<_>, Vec<_>) = with_parts.partition(|&(_, part)| part > 0.0);
        let (share, most) = self.claimed_share(pool, tested, &favoured, GLANCE);
        if share > 0.8 {
            return most;
        }
        let (share, most) = self.claimed_share(pool, tested, &[favoured, opposed].concat(), MOST_NOTES);
        most.filter(|_| share > MOST_CLAIMED)
    }

    /// How much of a candidate's difference stands in claimed text, and whose text most. It reads up to `most_notes` of
    /// `notes`, which gives each row's part in the difference.
    fn claimed_share(
        &self,
        pool: &Pool<'_>,
        tested: &Tested,
        notes: &[(usize, f32)],
        most_notes: usize,
    ) -> (f32, Option<usize>) {
        let (mut whole, mut by_finding) = (0.0, Vec::new());
        for &(row, part) in notes.iter().step_by(notes.len().div_ceil(most_notes).max(1)) {
            whole += part;
            if !self.notes[row].iter().any(|claimed| can_account(claimed.kind, tested.kind)) {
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
    }

    /// The finding that has claimed a good part of a span.
    fn claimant(&self, row: usize, span: Span, kind: FindingKind) -> Option<usize> {
        let claimed = &self.notes[row];
        let earlier = &claimed[..claimed.partition_point(|claimed| claimed.span.start() < span.end())];
        let (mut covered, mut reached, mut by, mut in_template) = (0, span.start(), None, false);
        for claimed in &earlier[earlier.partition_point(|claimed| claimed.reach <= span.start())..] {
            let (start, end) = (claimed.span.start().max(reached), claimed.span.end().min(span.end()));
            if start < end && can_account(claimed.kind, kind) {
                covered += end - start;
                reached = end;
                in_template |= claimed.kind == FindingKind::Template;
                by = by.or(Some(claimed.by));
            }
        }
        // A sentence that has a listed word or two is still a finding of its own.
        let needed = if kind == FindingKind::Template && !in_template { 0.6 } else { 0.3 };
        by.filter(|_| covered as f32 >= needed * (span.end() - span.start()) as f32)
    }
}
