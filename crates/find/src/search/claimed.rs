//! The text of one note that the listed findings account for.

use noteshift_core::{FindingKind, Span, Texts};

use super::importance::Counts;
use super::test::Tested;
use crate::feed::Flaw;

/// The spans of one note, apart and in order.
pub(super) struct Claimed {
    /// For words, then for numbers. "Pain" does not account for "pain 7/10".
    layers: [Vec<Span>; 2],
    /// Words that are new or gone. The other side cannot have any passage or heading that holds one.
    novel: Vec<Span>,
    /// How many claims there were after the latest on this note.
    pub(super) changed_at: usize,
}

fn layer(kind: FindingKind) -> usize {
    usize::from(kind == FindingKind::Number)
}

impl Claimed {
    pub(super) fn spoiled_by(flaws: &[Flaw], texts: &Texts<'_>, row: usize) -> Self {
        let mut spans = Vec::new();
        flaws.iter().for_each(|flaw| add(&mut spans, &flaw.spoils(&texts.read(row))));
        Self { layers: [spans.clone(), spans], novel: Vec::new(), changed_at: 0 }
    }

    pub(super) fn claim(&mut self, tested: &Tested, texts: &Texts<'_>, row: usize) {
        let spans = tested.candidate.property().read(texts, row).spans;
        add(&mut self.layers[layer(tested.kind)], &spans);
        if tested.kind == FindingKind::Term && tested.counts.is_some_and(Counts::is_novel) {
            add(&mut self.novel, &spans);
        }
    }

    /// How many bytes its words' claims cover.
    pub(super) fn bytes(&self) -> usize {
        self.layers[0].iter().map(|span| span.end() - span.start()).sum()
    }

    /// Whether the note shows a candidate only in claimed text.
    pub(super) fn holds(&self, tested: &Tested, texts: &Texts<'_>, row: usize) -> bool {
        let claimed = &self.layers[layer(tested.kind)];
        let spans = if claimed.is_empty() { Vec::new() } else { tested.candidate.property().read(texts, row).spans };
        let is_claimed = |&span: &Span| {
            3 * overlap(claimed, span) >= span.end() - span.start()
                || (tested.kind.is_structural() && overlap(&self.novel, span) > 0)
        };
        !spans.is_empty() && spans.iter().all(is_claimed)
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
