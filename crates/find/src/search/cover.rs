//! The text that the listed findings already account for.
//!
//! A template in all of B varies with nothing, so only its place in the text shows that its words are no further findings.

use std::sync::{Arc, Mutex, PoisonError};

use ndarray::Array1;
use noteshift_core::{FindingKind, Pool, Side, Texts, Unit};
use noteshift_math::Design;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::claimed::Claimed;
use super::settings::ECHO;
use super::test::Tested;
use crate::feed::Flaw;
use crate::index::Index;

/// Where the index keeps fewer of a candidate's notes on a side, others are read to make up about this many.
const FEWEST_EXAMINED: usize = 50;
/// None of those is longer than this, since each is read anew.
const LONGEST_EXAMINED: usize = 100_000;

pub(super) struct Cover<'a> {
    pool: &'a Pool<'a>,
    weights: &'a [f32],
    index: Arc<Index>,
    flaws: Vec<Flaw>,
    claims: Vec<&'a Tested>,
    /// For each note of the index's sample.
    claimed: Vec<Claimed>,
    /// For each other note, the places among `claims` of those that it has.
    unread: Vec<Vec<u32>>,
    /// By a candidate's address. Topics share their words, and each is examined again for every place.
    examined: Mutex<FxHashMap<usize, Arc<Examined>>>,
}

/// A candidate in the notes of the index's sample.
struct Examined {
    /// How many claims there were.
    claims: usize,
    notes: Vec<InSample>,
}

#[derive(Clone, Copy)]
struct InSample {
    place: u32,
    strength: f32,
    /// Whether the note shows it only in claimed text.
    is_held: bool,
}

impl<'a> Cover<'a> {
    /// At first, it holds what the feed's `flaws` spoil.
    pub(super) fn new(pool: &'a Pool<'a>, design: &'a Design, flaws: Vec<Flaw>) -> Self {
        let index = Index::of(pool.texts());
        let claimed = index.sample().iter().map(|&row| Claimed::spoiled_by(&flaws, pool.texts(), row)).collect();
        let unread = vec![Vec::new(); pool.notes().len()];
        Self {
            pool,
            weights: design.weights(),
            index,
            flaws,
            claims: Vec::new(),
            claimed,
            unread,
            examined: Mutex::default(),
        }
    }

    /// Gives the places where a candidate shows to a listed finding.
    pub(super) fn claim(&mut self, tested: &'a Tested) {
        // Their spans are only samples of the whole note.
        if matches!(tested.kind, FindingKind::Length | FindingKind::Format) {
            return;
        }
        for (row, _) in tested.strengths().iter() {
            if let Some(place) = self.index.places()[row] {
                self.claimed[place as usize].claim(tested, self.pool.texts(), row);
                self.claimed[place as usize].changed_at = self.claims.len() + 1;
            } else {
                self.unread[row].push(self.claims.len() as u32);
            }
        }
        self.claims.push(tested);
    }

    /// Claims only grow, so a note is looked at again only if it was not held and has a new one.
    fn examine(&self, tested: &Tested) -> Arc<Examined> {
        let (all, address) =
            (|| self.examined.lock().unwrap_or_else(PoisonError::into_inner), std::ptr::from_ref(tested).addr());
        let earlier = all().get(&address).cloned();
        if let Some(known) = earlier.as_ref().filter(|earlier| earlier.claims == self.claims.len()) {
            return Arc::clone(known);
        }
        let in_sample = |(row, strength): (usize, f32)| {
            Some(InSample { place: self.index.places()[row]?, strength, is_held: false })
        };
        let mut notes = earlier
            .as_ref()
            .map_or_else(|| tested.strengths().iter().filter_map(in_sample).collect(), |own| own.notes.clone());
        // One note is too quick to share out.
        notes.par_iter_mut().with_min_len(256).filter(|note| !note.is_held).for_each(|note| {
            let (claimed, row) = (&self.claimed[note.place as usize], self.index.sample()[note.place as usize]);
            let is_new = earlier.as_ref().is_none_or(|earlier| claimed.changed_at > earlier.claims);
            note.is_held = is_new && claimed.holds(tested, self.pool.texts(), row);
        });
        let examined = Arc::new(Examined { claims: self.claims.len(), notes });
        all().insert(address, Arc::clone(&examined));
        examined
    }

    /// Whether a note outside the sample shows a candidate only in claimed text.
    fn holds(&self, tested: &Tested, row: usize) -> bool {
        // Alone, the note is kept for as long as it is needed.
        let text = self.pool.texts().read(row);
        let alone = Texts::new(vec![&text]);
        let mut claimed = Claimed::spoiled_by(&self.flaws, &alone, 0);
        self.unread[row].iter().for_each(|&claim| claimed.claim(self.claims[claim as usize], &alone, 0));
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
        let parts: Vec<_> = tested.parts.par_iter().map(|&part| self.examine(&all[part])).collect();
        for &InSample { place, strength, is_held } in parts.iter().flat_map(|part| &part.notes) {
            whole[place as usize] += strength;
            rest[place as usize] += if is_held { 0.0 } else { strength };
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
        let (strengths, examined) = (tested.strengths(), self.examine(tested));
        let rows = self.pool.rows(side);
        let [start, end] =
            [rows.start, rows.end].map(|edge| strengths.rows().partition_point(|&row| (row as usize) < edge));
        let add =
            |row: usize, strength: f32, is_held: bool| f64::from(if is_held { strength * contrast[row] } else { 0.0 });
        let kept = examined.notes.iter().map(|note| (self.index.sample()[note.place as usize], note));
        let kept = kept.filter(|(row, _)| rows.contains(row)).map(|(row, note)| add(row, note.strength, note.is_held));
        let (notes, mut added) = (end - start, Vec::from_iter(kept));
        if let Some(wanted @ 1..) = FEWEST_EXAMINED.min(notes).checked_sub(added.len()) {
            let may_be_read = |&(row, _): &(usize, f32)| {
                self.index.places()[row].is_none() && self.pool.texts().bytes(row) <= LONGEST_EXAMINED
            };
            let others = strengths.iter().take(end).skip(start).filter(may_be_read);
            let others = Vec::from_iter(others.step_by((notes - added.len()).div_ceil(wanted)));
            added.par_extend(others.into_par_iter().map(|(row, strength)| add(row, strength, self.holds(tested, row))));
        }
        added.iter().sum::<f64>() * notes as f64 / added.len().max(1) as f64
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
        let [a, b] = means(&|_, claimed| claimed.bytes());
        if kind == FindingKind::Length {
            1.0 - (a - b) / (all_a - all_b) < ECHO
        } else {
            (a - b).abs() > NOTICEABLE * all_a.min(all_b)
        }
    }
}
