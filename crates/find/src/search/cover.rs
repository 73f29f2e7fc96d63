//! The text that the listed findings already account for.
//!
//! A template in all of B varies with nothing, so only its place in the text shows that its words are no further findings.

use std::sync::Arc;

use ndarray::Array1;
use noteshift_core::{FindingKind, Pool, Side, Span, Texts, Unit};
use noteshift_math::Design;
use rayon::prelude::*;

use super::importance::Counts;
use super::settings::ECHO;
use super::test::Tested;
use crate::feed::Flaw;
use crate::index::{Index, Members};

/// Where the index keeps fewer of a candidate's notes on a side, others are read to make up about this many.
const FEWEST_EXAMINED: usize = 50;
/// None of those is longer than this, since each is read anew.
const LONGEST_EXAMINED: usize = 100_000;

#[derive(Clone)]
pub(super) struct Cover<'a> {
    pool: &'a Pool<'a>,
    weights: &'a [f32],
    index: Arc<Index>,
    flaws: Vec<Flaw>,
    /// Each with the notes that have it.
    claims: Vec<(&'a Tested, Members)>,
    /// For each note of the index's sample.
    claimed: Vec<Claimed>,
}

/// The spans of one note, apart and in order.
#[derive(Clone, Default)]
struct Claimed {
    /// For words, then for numbers. "Pain" does not account for "pain 7/10".
    layers: [Vec<Span>; 2],
    /// Words that are new or gone. The other side cannot have any passage or heading that holds one.
    novel: Vec<Span>,
}

fn layer(kind: FindingKind) -> usize {
    usize::from(kind == FindingKind::Number)
}

impl Claimed {
    fn spoiled_by(flaws: &[Flaw], texts: &Texts<'_>, row: usize) -> Self {
        let mut spans = Vec::new();
        flaws.iter().for_each(|flaw| add(&mut spans, &flaw.spoils(&texts.read(row))));
        Self { layers: [spans.clone(), spans], novel: Vec::new() }
    }

    fn claim(&mut self, tested: &Tested, texts: &Texts<'_>, row: usize) {
        let spans = tested.candidate.property().read(texts, row).spans;
        add(&mut self.layers[layer(tested.kind)], &spans);
        if tested.kind == FindingKind::Term && tested.counts.is_some_and(Counts::is_novel) {
            add(&mut self.novel, &spans);
        }
    }

    /// Whether the note shows a candidate only in claimed text.
    fn holds(&self, tested: &Tested, texts: &Texts<'_>, row: usize) -> bool {
        let claimed = &self.layers[layer(tested.kind)];
        let spans = if claimed.is_empty() { Vec::new() } else { tested.candidate.property().read(texts, row).spans };
        let is_claimed = |&span: &Span| {
            3 * overlap(claimed, span) >= span.end() - span.start()
                || (tested.kind.is_structural() && overlap(&self.novel, span) > 0)
        };
        !spans.is_empty() && spans.iter().all(is_claimed)
    }
}

impl<'a> Cover<'a> {
    /// At first, it holds what the feed's `flaws` spoil.
    pub(super) fn new(pool: &'a Pool<'a>, design: &'a Design, flaws: Vec<Flaw>) -> Self {
        let index = Index::of(pool.texts());
        let claimed = index.sample().iter().map(|&row| Claimed::spoiled_by(&flaws, pool.texts(), row)).collect();
        Self { pool, weights: design.weights(), index, flaws, claims: Vec::new(), claimed }
    }

    /// Gives the places where a candidate shows to a listed finding.
    pub(super) fn claim(&mut self, tested: &'a Tested) {
        // Their spans are only samples of the whole note.
        if matches!(tested.kind, FindingKind::Length | FindingKind::Format) {
            return;
        }
        let strengths = tested.strengths();
        for (row, place) in strengths.iter().filter_map(|(row, _)| Some((row, self.index.places()[row]?))) {
            self.claimed[place as usize].claim(tested, self.pool.texts(), row);
        }
        self.claims.push((tested, Members::of(strengths.rows())));
    }

    /// Whether a note shows a candidate only in claimed text.
    fn holds(&self, tested: &Tested, row: usize) -> bool {
        if let Some(place) = self.index.places()[row] {
            return self.claimed[place as usize].holds(tested, self.pool.texts(), row);
        }
        // Alone, the note is kept for as long as it is needed.
        let text = self.pool.texts().read(row);
        let alone = Texts::new(vec![&text]);
        let mut claimed = Claimed::spoiled_by(&self.flaws, &alone, 0);
        self.claims.iter().filter(|(_, notes)| notes.has(row)).for_each(|(claim, _)| claimed.claim(claim, &alone, 0));
        claimed.holds(tested, &alone, 0)
    }

    /// The share of a candidate's difference that stands outside claimed text. `all` holds its parts.
    pub(super) fn outside(&self, tested: &Tested, all: &[Tested], contrast: &[f32]) -> f32 {
        if tested.kind.is_structural() && tested.candidate.property().unit() == Unit::Mean {
            return f32::from(!self.accounts_for_whole_notes(tested.kind));
        }
        if tested.parts.is_empty() {
            let inside: f64 = [Side::A, Side::B].map(|side| self.inside(tested, side, contrast)).iter().sum();
            return (1.0 - inside as f32 / tested.difference).clamp(0.0, 1.0);
        }
        // Every part counts, however little it differs: those that differ most would make any topic look significant.
        let [mut whole, mut rest] = [(); 2].map(|()| Array1::<f32>::zeros(self.claimed.len()));
        for part in tested.parts.iter().map(|&part| &all[part]) {
            for (row, strength) in part.strengths().iter() {
                let Some(place) = self.index.places()[row] else { continue };
                whole[place as usize] += strength;
                rest[place as usize] += if self.holds(part, row) { 0.0 } else { strength };
            }
        }
        let contrast = Array1::from_iter(self.index.sample().iter().map(|&row| contrast[row]));
        let z = |sums: Array1<f32>| {
            let strengths = sums.mapv(f32::cbrt);
            (&strengths - strengths.mean().unwrap_or(0.0)).dot(&contrast) / strengths.std(0.0).max(f32::MIN_POSITIVE)
        };
        (z(rest) / z(whole)).clamp(0.0, 1.0)
    }

    /// What one side's notes that show a candidate only in claimed text add to its difference. In a large pool, some of
    /// them speak for the rest.
    fn inside(&self, tested: &Tested, side: Side, contrast: &[f32]) -> f64 {
        if self.claims.is_empty() && self.flaws.is_empty() {
            return 0.0;
        }
        let strengths = tested.strengths();
        let own = || strengths.iter().filter(|(row, _)| self.pool.side(*row) == side);
        let is_kept = |row: usize| self.index.places()[row].is_some();
        let (notes, mut examined) = (own().count(), Vec::from_iter(own().filter(|&(row, _)| is_kept(row))));
        if let Some(wanted @ 1..) = FEWEST_EXAMINED.min(notes).checked_sub(examined.len()) {
            let others = own().filter(|&(row, _)| !is_kept(row) && self.pool.texts().bytes(row) <= LONGEST_EXAMINED);
            examined.extend(others.step_by((notes - examined.len()).div_ceil(wanted)));
        }
        let added = |&(row, strength): &(usize, f32)| {
            f64::from(if self.holds(tested, row) { strength * contrast[row] } else { 0.0 })
        };
        // A kept note is too quick to share out.
        let at_once = if self.index.keeps_all() { 1024 } else { 16 };
        let added: Vec<f64> = examined.par_iter().with_min_len(at_once).map(added).collect();
        added.iter().sum::<f64>() * notes as f64 / examined.len().max(1) as f64
    }

    /// Added or lost text changes a note's length, and any other mean over its words.
    fn accounts_for_whole_notes(&self, kind: FindingKind) -> bool {
        const NOTICEABLE: f32 = 0.05;
        let means = |bytes: &dyn Fn(usize, &Claimed) -> usize| {
            [Side::A, Side::B].map(|side| {
                let own =
                    || self.index.sample().iter().zip(&self.claimed).filter(|&(&row, _)| self.pool.side(row) == side);
                let weighted = own().map(|(&row, claimed)| f64::from(self.weights[row]) * bytes(row, claimed) as f64);
                weighted.sum::<f64>() as f32 / own().count() as f32
            })
        };
        let [all_a, all_b] = means(&|row, _| self.pool.texts().bytes(row));
        let [a, b] = means(&|_, claimed| claimed.layers[0].iter().map(|span| span.end() - span.start()).sum());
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
