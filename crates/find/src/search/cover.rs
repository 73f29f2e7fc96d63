//! The text that the listed findings already account for.
//!
//! A template in all of B varies with nothing, so only its place in the text shows that its words are no further findings.

use ndarray::{Array1, ArrayView1};
use noteshift_core::{FindingKind, Pool, Side, Span, Unit};
use noteshift_math::Design;

use super::importance::Counts;
use super::settings::ECHO;
use super::test::Tested;

#[derive(Clone)]
pub(super) struct Cover<'a> {
    pool: &'a Pool<'a>,
    weights: &'a [f32],
    /// For words, then for numbers: the spans of each note, apart and in order. "Pain" does not account for "pain 7/10".
    claimed: [Vec<Vec<Span>>; 2],
    /// The spans of words that are new or gone. The other side cannot have any passage or heading that holds one.
    novel: Vec<Vec<Span>>,
}

fn layer(kind: FindingKind) -> usize {
    usize::from(kind == FindingKind::Number)
}

impl<'a> Cover<'a> {
    pub(super) fn new(pool: &'a Pool<'a>, design: &'a Design) -> Self {
        let none = vec![Vec::new(); pool.notes().len()];
        Self { pool, weights: design.weights(), claimed: [none.clone(), none.clone()], novel: none }
    }

    /// Gives the places where a candidate shows to a listed finding.
    pub(super) fn claim(&mut self, tested: &Tested) {
        // Their spans are only samples of the whole note.
        if matches!(tested.kind, FindingKind::Length | FindingKind::Format) {
            return;
        }
        let is_novel = tested.kind == FindingKind::Term && tested.counts.is_some_and(Counts::is_novel);
        for (row, _) in tested.strengths().iter() {
            let spans = tested.candidate.property().read(self.pool.texts(), row).spans;
            add(&mut self.claimed[layer(tested.kind)][row], &spans);
            if is_novel {
                add(&mut self.novel[row], &spans);
            }
        }
    }

    /// Sets aside what a flaw of the feed spoils in each note.
    pub(super) fn claim_spoiled(&mut self, spoiled: impl Fn(&str) -> Vec<Span>) {
        for (row, text) in self.pool.texts().rows().iter().enumerate() {
            let spans = spoiled(text);
            self.claimed.iter_mut().for_each(|claimed| add(&mut claimed[row], &spans));
        }
    }

    /// The share of a candidate's difference that stands outside claimed text. `all` holds its parts.
    pub(super) fn outside(&self, tested: &Tested, all: &[Tested], contrast: &[f32]) -> f32 {
        if tested.kind.is_structural() && tested.candidate.property().unit() == Unit::Mean {
            return f32::from(!self.accounts_for_whole_notes(tested.kind));
        }
        if tested.parts.is_empty() {
            let difference: f32 = self.unclaimed(tested).map(|(row, strength)| strength * contrast[row]).sum();
            return (difference / tested.strengths().dot(contrast)).clamp(0.0, 1.0);
        }
        // Every part counts, however little it differs: those that differ most would make any topic look significant.
        let [mut whole, mut rest] = [(); 2].map(|()| Array1::<f32>::zeros(contrast.len()));
        for part in tested.parts.iter().map(|&part| &all[part]) {
            part.strengths().iter().for_each(|(row, strength)| whole[row] += strength);
            self.unclaimed(part).for_each(|(row, strength)| rest[row] += strength);
        }
        let z = |sums: Array1<f32>| {
            let strengths = sums.mapv(f32::cbrt);
            strengths.dot(&ArrayView1::from(contrast)) / strengths.std(0.0).max(f32::MIN_POSITIVE)
        };
        (z(rest) / z(whole)).clamp(0.0, 1.0)
    }

    /// A candidate's strengths in the notes that have it outside claimed text.
    fn unclaimed<'t>(&'t self, tested: &'t Tested) -> impl Iterator<Item = (usize, f32)> + 't {
        let (claimed, property) = (&self.claimed[layer(tested.kind)], tested.candidate.property());
        tested.strengths().iter().filter(move |&(row, _)| {
            let spans = if claimed[row].is_empty() { Vec::new() } else { property.read(self.pool.texts(), row).spans };
            let is_claimed = |&span: &Span| {
                3 * overlap(&claimed[row], span) >= span.end() - span.start()
                    || (tested.kind.is_structural() && overlap(&self.novel[row], span) > 0)
            };
            spans.is_empty() || !spans.iter().all(is_claimed)
        })
    }

    /// Added or lost text changes a note's length, and any other mean over its words.
    fn accounts_for_whole_notes(&self, kind: FindingKind) -> bool {
        const NOTICEABLE: f32 = 0.05;
        let means = |bytes: &dyn Fn(usize) -> usize| {
            let weighted = |row: usize| f64::from(self.weights[row]) * bytes(row) as f64;
            [Side::A, Side::B]
                .map(|side| self.pool.rows(side).map(weighted).sum::<f64>() as f32 / self.pool.rows(side).len() as f32)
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
