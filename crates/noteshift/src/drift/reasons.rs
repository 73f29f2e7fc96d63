//! The findings that a drop may be due to.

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
        let [a, b] = [0, 1].map(|side| -> Corpus {
            let notes = sides[side].corpus().notes();
            let mut rows = index::sample(&mut rng, notes.len(), notes.len().min(MOST_NOTES)).into_vec();
            rows.sort_unstable();
            rows.into_iter().map(|row| notes[row].clone()).collect()
        });
        let (pool, _) = pipeline.prepare(&a, &b)?;
        let (verdict, _) = pipeline.verdict(&pool, a.len().min(b.len()))?;
        let found = pipeline.search.run(&pool, verdict, pipeline.settings.seed, &pipeline.progress)?;
        let listed = found.list().iter().cloned().zip(found.properties().iter().cloned());
        let (mut findings, properties): (Vec<Finding>, _) = listed.filter(|(finding, _)| finding.confirmed).unzip();
        findings.iter_mut().for_each(|finding| finding.evidence.clear());
        Ok(Self { findings, properties })
    }
}
