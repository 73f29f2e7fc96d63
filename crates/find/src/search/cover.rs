//! The text that the listed findings already account for.
//!
//! A template in all of B varies with nothing, so only its place in the text shows that its words are no further findings.

use noteshift_core::{FindingKind, Pool, Side, Span, Unit};

use super::settings::ECHO;
use super::test::Tested;

#[derive(Clone)]
pub(super) struct Cover<'a> {
    pool: &'a Pool<'a>,
    /// For words, then for numbers: the spans of each note, apart and in order. "Pain" does not account for "pain 7/10".
    claimed: [Vec<Vec<Span>>; 2],
}

fn layer(kind: FindingKind) -> usize {
    usize::from(kind == FindingKind::Number)
}

impl<'a> Cover<'a> {
    pub(super) fn new(pool: &'a Pool<'a>) -> Self {
        Self { pool, claimed: [(); 2].map(|()| vec![Vec::new(); pool.notes().len()]) }
    }

    /// Gives the places where a candidate shows to a listed finding.
    pub(super) fn claim(&mut self, tested: &Tested) {
        // Their spans are only samples of the whole note.
        if matches!(tested.kind, FindingKind::Length | FindingKind::Format) {
            return;
        }
        for (row, _) in tested.strengths().iter() {
            let spans = tested.candidate.property().read(self.pool.texts(), row).spans;
            add(&mut self.claimed[layer(tested.kind)][row], &spans);
        }
    }

    /// Sets aside what a flaw of the feed spoils in each note.
    pub(super) fn claim_spoiled(&mut self, spoiled: impl Fn(&str) -> Vec<Span>) {
        for (row, text) in self.pool.texts().rows().iter().enumerate() {
            let spans = spoiled(text);
            self.claimed.iter_mut().for_each(|claimed| add(&mut claimed[row], &spans));
        }
    }

    /// Whether most of a candidate's difference stands in claimed text.
    pub(super) fn accounts_for(&self, tested: &Tested, contrast: &[f32]) -> bool {
        let (claimed, property) = (&self.claimed[layer(tested.kind)], tested.candidate.property());
        if tested.kind.is_structural() && property.unit() == Unit::Mean {
            return self.accounts_for_whole_notes(tested.kind);
        }
        let is_claimed = |&(row, _): &(usize, f32)| {
            let spans = if claimed[row].is_empty() { Vec::new() } else { property.read(self.pool.texts(), row).spans };
            !spans.is_empty() && spans.iter().all(|&span| 3 * overlap(&claimed[row], span) >= span.end() - span.start())
        };
        let in_claimed: f32 =
            tested.strengths().iter().filter(is_claimed).map(|(row, strength)| strength * contrast[row]).sum();
        1.0 - in_claimed / tested.strengths().dot(contrast) < ECHO
    }

    /// Added or lost text changes a note's length, and any other mean over its words.
    fn accounts_for_whole_notes(&self, kind: FindingKind) -> bool {
        const NOTICEABLE: f32 = 0.05;
        let means = |bytes: &dyn Fn(usize) -> usize| {
            [Side::A, Side::B]
                .map(|side| self.pool.rows(side).map(bytes).sum::<usize>() as f32 / self.pool.rows(side).len() as f32)
        };
        let [all_a, all_b] = means(&|row| self.pool.texts().rows()[row].len());
        let [a, b] = means(&|row| self.claimed[0][row].iter().map(|span| span.end() - span.start()).sum());
        if kind == FindingKind::Length {
            1.0 - (a - b) / (all_a - all_b) < ECHO
        } else {
            (a - b).abs() > NOTICEABLE * all_a.min(all_b)
        }
    }
}

fn add(claimed: &mut Vec<Span>, spans: &[Span]) {
    claimed.extend(spans);
    claimed.sort_unstable();
    claimed.dedup_by(|next, kept| {
        let joins = kept.overlaps(*next);
        if joins {
            *kept = kept.join(*next);
        }
        joins
    });
}

/// How many bytes of a span are claimed.
fn overlap(claimed: &[Span], span: Span) -> usize {
    let from = claimed.partition_point(|claimed| claimed.end() <= span.start());
    let touching = claimed[from..].iter().take_while(|claimed| claimed.start() < span.end());
    touching.map(|claimed| claimed.end().min(span.end()) - claimed.start().max(span.start())).sum()
}
