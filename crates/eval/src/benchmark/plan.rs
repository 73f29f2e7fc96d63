//! The work that a run has left to do.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use noteshift_core::{Corpus, Error, Inducer, Quote, Result, Separation, Side};

use super::journal::Journal;
use super::mmd::Mmd;
use super::scores::Scores;
use super::trial::Trial;
use super::{Benchmark, Entrant};
use noteshift_io::digest;

/// A benchmark whose draws have all been checked, ready to [`run`](Self::run).
pub struct Plan<'a> {
    pub(super) benchmark: &'a Benchmark,
    pub(super) corpus: Cow<'a, Corpus>,
    pub(super) journal: Journal<'a>,
    /// For each inducer, its trials.
    pub(super) sheets: Vec<Vec<Sheet>>,
    /// The texts of every draw. Notes that are never drawn need no embedding.
    pub(super) texts: BTreeSet<Quote>,
}

/// What is known of one trial. Its draw is made again when needed, since all of them might not fit in memory.
pub(super) struct Sheet {
    pub(super) separations: Vec<Separation>,
    /// The sizes of A, B and the held-out notes.
    pub(super) sizes: [usize; 3],
    pub(super) missing: usize,
    has_shift: bool,
    pub(super) mmd: Slot<Mmd>,
    /// One for each of the benchmark's entries.
    pub(super) scores: Vec<Slot<Scores>>,
}

/// A result that the journal may already have had.
pub(super) struct Slot<T> {
    pub(super) key: blake3::Hash,
    pub(super) value: Option<T>,
}

impl Sheet {
    pub(super) fn is_done(&self) -> bool {
        self.mmd.value.is_some() && self.scores.iter().all(|slot| slot.value.is_some())
    }
}

impl<'a> Plan<'a> {
    pub(super) fn new(benchmark: &'a Benchmark, corpus: &'a Corpus) -> Result<Self> {
        let journal = Journal::open(benchmark.folder.as_deref(), &benchmark.progress)?;
        let corpus = noteshift_text::tie_copies(&[corpus]).remove(0);
        let mut plan = Self { benchmark, corpus, journal, sheets: Vec::new(), texts: BTreeSet::new() };
        let mut texts = HashSet::new();
        benchmark.progress.start("Drawing notes", (benchmark.inducers.len() * benchmark.trials) as u64);
        let sheets = benchmark.inducers.iter().map(|inducer| {
            (0..benchmark.trials).map(|number| plan.sheet(inducer, number, &mut texts)).collect::<Result<Vec<_>>>()
        });
        let sheets = sheets.collect::<Result<_>>();
        benchmark.progress.finish();
        plan.sheets = sheets?;
        plan.texts = texts.into_iter().map(Quote::from).collect();
        Ok(plan)
    }

    fn sheet(&self, inducer: &dyn Inducer, number: usize, texts: &mut HashSet<String>) -> Result<Sheet> {
        let Benchmark { encoder, judge, explainer, progress, seed, .. } = self.benchmark;
        Error::check_cancelled(progress)?;
        let trial = Trial::new(inducer, &self.corpus, *seed, number)?;
        for note in trial.notes() {
            if !texts.contains(note.text()) {
                texts.insert(note.text().to_owned());
            }
        }
        let encoder = serde_json::json!(encoder.info()).to_string();
        let key = digest([env!("CARGO_PKG_VERSION"), &trial.digest().to_hex(), &encoder]);
        let explainer = explainer.as_ref().map_or("", |explainer| explainer.name());
        let scores = self.benchmark.entries().into_iter().map(|(entrant, k)| {
            let key = digest([&key.to_hex(), entrant.name(), &k.unwrap_or(0).to_string(), judge.name(), explainer]);
            Ok(Slot { key, value: self.journal.read(key)? })
        });
        progress.advance(1);

        let draw = &trial.draw;
        let [a, b] = [Side::A, Side::B].map(|side| draw.side(side).len());
        Ok(Sheet {
            separations: draw.separations().to_vec(),
            sizes: [a, b, draw.held_out().len()],
            missing: draw.missing(),
            has_shift: draw.truth().is_some(),
            mmd: Slot { key, value: self.journal.read(key)? },
            scores: scores.collect::<Result<_>>()?,
        })
    }

    fn pending(&self) -> impl Iterator<Item = (&Sheet, &Entrant)> {
        self.sheets.iter().flatten().flat_map(|sheet| {
            let slots = sheet.scores.iter().zip(self.benchmark.entries());
            slots.filter(|(slot, _)| slot.value.is_none()).map(move |(_, (entrant, _))| (sheet, entrant))
        })
    }

    /// The trials to run, counting each method and k apart.
    pub fn trials_left(&self) -> usize {
        self.pending().count()
    }

    /// The trials that an earlier run finished.
    pub fn trials_done(&self) -> usize {
        self.sheets.iter().flatten().map(|sheet| sheet.scores.len()).sum::<usize>() - self.trials_left()
    }

    /// The calls to a language model that the trials left will make: one for each of its scores, and one to explain a
    /// selector's picks. A second try, or a method of your own that needs the explainer, adds to it.
    pub fn llm_calls(&self) -> usize {
        let calls = |(sheet, entrant): (&Sheet, &Entrant)| {
            1 + usize::from(sheet.has_shift) + usize::from(entrant.is_selector())
        };
        if self.benchmark.judge.is_language_model() { self.pending().map(calls).sum() } else { 0 }
    }
}

impl std::fmt::Debug for Plan<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Plan").field("trials_left", &self.trials_left()).finish_non_exhaustive()
    }
}
