//! Scans of sets of candidates. A verdict and a search test the same ones, and the second takes over the first's work.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

use noteshift_core::{Candidate, SharedColumn, Texts};
use rustc_hash::FxBuildHasher;

use super::{Batch, Contrasts, Scan, ZScores};

/// The latest scans of some texts, after a digest of their labellings.
#[derive(Default)]
struct Latest(Mutex<(u64, Vec<Scanned>)>);

#[derive(Clone)]
struct Scanned {
    columns: Arc<[SharedColumn]>,
    scores: Arc<ZScores>,
}

/// Sets of candidates, tested under the same labellings.
pub struct Rivals<'a> {
    digest: u64,
    sets: Vec<(Arc<[SharedColumn]>, State<'a>)>,
}

enum State<'a> {
    Known(Arc<ZScores>),
    Scanning(Scan<'a>),
}

impl<'a> Rivals<'a> {
    /// A set that was [kept](Self::keep) with `texts` under all of these labellings is not scanned again.
    pub fn new<'c>(
        contrasts: &'a Contrasts,
        texts: &Texts<'_>,
        sets: impl Iterator<Item = &'c [&'c Candidate]>,
    ) -> Self {
        let sides = Vec::from_iter(contrasts.layout.blocks.iter().map(|block| &block.in_a));
        let digest =
            FxBuildHasher.hash_one((&contrasts.layout.seats, sides, contrasts.seed, contrasts.tails.is_some()));
        let (kept_under, kept) = texts.shared(Latest::default).0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let state = |set: &[&Candidate]| {
            let columns: Arc<[SharedColumn]> = set.iter().map(|own| own.column().clone()).collect();
            let is_same = |own: &&Scanned| {
                kept_under == digest
                    && own.scores.largest.len() == contrasts.labellings
                    && own.columns.len() == columns.len()
                    && own.columns.iter().zip(&*columns).all(|(x, y)| x.is(y))
            };
            let scan = || State::Scanning(Scan::new(contrasts, &columns));
            let state = kept.iter().find(is_same).map_or_else(scan, |own| State::Known(Arc::clone(&own.scores)));
            (columns, state)
        };
        Self { digest, sets: sets.map(state).collect() }
    }

    /// Whether every set is known already, so that no batch need be drawn.
    pub fn is_known(&self) -> bool {
        self.sets.iter().all(|(_, state)| matches!(state, State::Known(_)))
    }

    /// Adds the next of the contrasts' [batches](Contrasts::batches).
    pub fn add(&mut self, batch: &Batch<'_>) {
        for (_, state) in &mut self.sets {
            if let State::Scanning(scan) = state {
                scan.add(batch);
            }
        }
    }

    /// Each set's z-scores, under at least the labellings so far.
    pub fn scores(&self) -> impl Iterator<Item = &ZScores> {
        self.sets.iter().map(|(_, state)| match state {
            State::Known(scores) => scores,
            State::Scanning(scan) => scan.scores(),
        })
    }

    /// Keeps the z-scores with the texts, in place of any before.
    pub fn keep(&self, texts: &Texts<'_>) {
        let scanned = |((columns, _), scores): (&(Arc<[SharedColumn]>, _), &ZScores)| Scanned {
            columns: Arc::clone(columns),
            scores: Arc::new(scores.clone()),
        };
        let all = self.sets.iter().zip(self.scores()).map(scanned).collect();
        *texts.shared(Latest::default).0.lock().unwrap_or_else(PoisonError::into_inner) = (self.digest, all);
    }
}

impl std::fmt::Debug for Rivals<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rivals({} sets)", self.sets.len())
    }
}
