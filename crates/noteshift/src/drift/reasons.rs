//! The findings that a drop may be due to.

use std::collections::HashSet;
use std::sync::Arc;

use noteshift_core::{Corpus, Finding, Labelled, Property, Result};
use rand::seq::index;

use crate::Pipeline;

/// Findings are sought in at most this many notes a side, which shows any change common enough to move a metric.
const MOST_NOTES: usize = 2000;

/// The confirmed findings between two sets of notes, found without their labels or predictions.
pub(super) struct Suspects {
    pub(super) findings: Vec<Finding>,
    pub(super) properties: Vec<Arc<dyn Property>>,
}

impl Suspects {
    /// A place for each set's, which are sought only when a model first drops on it.
    pub(super) fn none(sets: usize) -> Vec<Option<Self>> {
        (0..sets).map(|_| None).collect()
    }

    pub(super) fn between(pipeline: &Pipeline, sides: [&Labelled; 2], seed: u64) -> Result<Self> {
        let mut rng = noteshift_math::rng(seed, "notes to search");
        let stubs: HashSet<&str> = sides.into_iter().flat_map(stubs).collect();
        let [a, b] = [0, 1].map(|side| -> Corpus {
            let notes = sides[side].corpus().notes();
            let mut rows = index::sample(&mut rng, notes.len(), notes.len().min(MOST_NOTES)).into_vec();
            rows.sort_unstable();
            let note = |row: usize| match notes[row].clone() {
                stub if stub.group().is_none() && stubs.contains(stub.text()) => {
                    stub.with_group(format!("stub {side} {row}"))
                }
                note => note,
            };
            rows.into_iter().map(note).collect()
        });
        let (pool, _) = pipeline.prepare_with_copies(&a, &b, &stubs)?;
        let (verdict, _) = pipeline.verdict(&pool, a.len().min(b.len()))?;
        let found = pipeline.search.run(&pool, verdict, pipeline.settings.seed, &pipeline.progress)?;
        let listed = found.list().iter().cloned().zip(found.properties().iter().cloned());
        let (mut findings, properties): (Vec<Finding>, _) = listed.filter(|(finding, _)| finding.confirmed).unzip();
        findings.iter_mut().for_each(|finding| finding.evidence.clear());
        Ok(Self { findings, properties })
    }
}

/// The texts, such as "See scanned chart", that stand in for many notes. The metrics count each copy, so the search must.
fn stubs(notes: &Labelled) -> Vec<&str> {
    let mut texts = notes.corpus().texts();
    texts.sort_unstable();
    let fewest = (texts.len() / 100).max(10);
    texts.chunk_by(|x, y| x == y).filter(|copies| copies.len() >= fewest).map(|copies| copies[0]).collect()
}
