//! The findings that a drop may be due to.

use std::sync::Arc;

use noteshift_core::{Corpus, Finding, Progress, Property, Result};
use noteshift_pipeline::{Pipeline, Sides};
use rand::seq::index;

/// Findings are sought in at most this many notes a side, which shows any change common enough to move a metric.
const MOST_NOTES: usize = 2000;

/// The confirmed findings between two sets of notes, found without their labels or predictions.
#[derive(Default)]
pub(crate) struct Suspects {
    pub(crate) findings: Vec<Finding>,
    pub(crate) properties: Vec<Arc<dyn Property>>,
}

impl Suspects {
    /// A place for each set's, which are sought only when a model first drops on it.
    pub(crate) fn none(sets: usize) -> Vec<Option<Self>> {
        (0..sets).map(|_| None).collect()
    }

    /// By this pipeline, or else by the default one.
    pub(crate) fn by(
        pipeline: Option<&Pipeline>,
        sides: [&Corpus; 2],
        seed: u64,
        progress: &Arc<dyn Progress>,
    ) -> Result<Self> {
        match pipeline {
            Some(pipeline) => Self::between(pipeline, sides, seed),
            None => Self::between(&Pipeline::builder().seed(seed).progress(Arc::clone(progress)).build()?, sides, seed),
        }
    }

    fn between(pipeline: &Pipeline, sides: [&Corpus; 2], seed: u64) -> Result<Self> {
        let mut rng = noteshift_math::rng(seed, "notes to search");
        let [a, b] = sides.map(|side| -> Corpus {
            let notes = side.notes();
            let mut rows = index::sample(&mut rng, notes.len(), notes.len().min(MOST_NOTES)).into_vec();
            rows.sort_unstable();
            side.with_notes(rows.into_iter().map(|row| notes[row].clone()))
        });
        let sides = Sides::new(&a, &b);
        let pool = pipeline.prepare(&sides)?;
        let found = pipeline.find(&pool, pipeline.test(&pool)?.0)?;
        let listed = found.list().iter().cloned().zip(found.properties().iter().cloned());
        let (mut findings, properties): (Vec<Finding>, _) = listed.filter(|(finding, _)| finding.confirmed).unzip();
        findings.iter_mut().for_each(|finding| finding.evidence.clear());
        Ok(Self { findings, properties })
    }
}
