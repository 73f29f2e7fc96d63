//! Notes coded for depression before and after the change to ICD-10, beside random notes of each coding.

use std::collections::{BTreeMap, HashMap};

use noteshift_core::{Admission, Corpus, Detector, Embeddings, Error, IcdVersion, Note, Pool, Result};
use noteshift_detect::{Estimator, Mmd, Permutations};
use rand::seq::SliceRandom;
use serde::Serialize;

use noteshift_pipeline::{Pipeline, Shift};

const FEWEST_NOTES: usize = 5;
/// "Major depressive disorder, single episode, unspecified" in each version.
const CODES: [(IcdVersion, &str); 2] = [(IcdVersion::Icd9, "29620"), (IcdVersion::Icd10, "F329")];
/// The cohorts of those codes, then the random cohorts of their versions.
const NAMES: [&str; 4] = ["ICD-9 296.20", "ICD-10 F32.9", "random ICD-9", "random ICD-10"];

/// One of the study's four groups of notes. No note is in two.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cohort {
    /// Its code, or the coding that it is a random sample of.
    pub name: &'static str,
    /// Each note's place on the first two principal components of all four cohorts.
    pub points: Vec<[f64; 2]>,
}

/// The distance between two cohorts: a row of the paper's Table 9.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CohortDistance {
    /// The cohorts' names.
    pub between: [&'static str; 2],
    /// MMD², by the unbiased estimator, with a Gaussian kernel at the two cohorts' median distance.
    pub mmd_unbiased: f64,
    /// The same by the biased estimator, which the paper seems to use.
    pub mmd_biased: f64,
    /// From permuting whole patients. It does not allow for there being six pairs.
    pub p_value: f64,
}

/// The depression study.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Depression {
    /// The two cohorts coded for depression, then the two random ones.
    pub cohorts: Vec<Cohort>,
    /// The distance between every two.
    pub distances: Vec<CohortDistance>,
    /// How the notes coded 296.20, as A, differ from those coded F32.9, as B.
    pub shift: Shift,
}

/// Keeps the notes of each cohort that come first in one seeded order, so the table's own order does not matter.
pub(super) struct Sampler {
    ranks: HashMap<u64, usize>,
    size: usize,
    cohorts: [BTreeMap<usize, Note>; 4],
}

impl Sampler {
    pub(super) fn new(mut ids: Vec<u64>, size: usize, seed: u64) -> Result<Self> {
        if size < FEWEST_NOTES {
            return Err(Error::setting("cohort_size", format!("must be at least {FEWEST_NOTES}, not {size}")));
        }
        ids.sort_unstable();
        ids.shuffle(&mut noteshift_math::rng(seed, "depression cohorts"));
        Ok(Self { ranks: ids.into_iter().zip(0..).collect(), size, cohorts: Default::default() })
    }

    pub(super) fn offer(&mut self, admission: &Admission, text: &str) {
        let Some(coding) = CODES.iter().position(|&(version, _)| admission.icd_version() == Some(version)) else {
            return;
        };
        let note = Note::new(admission.id.to_string(), text).with_group(admission.patient.to_string());
        let mut spare = Some((self.ranks[&admission.id], note));
        // A note on depression that its own cohort has no room for may still be drawn at random.
        let has_code = admission.diagnoses.iter().any(|code| code.as_str() == CODES[coding].1);
        for cohort in has_code.then_some(coding).into_iter().chain([CODES.len() + coding]) {
            let cohort = &mut self.cohorts[cohort];
            cohort.extend(spare);
            spare = (cohort.len() > self.size).then(|| cohort.pop_last()).flatten();
        }
    }

    pub(super) fn finish(self) -> Vec<Corpus> {
        let named = self.cohorts.into_iter().zip(NAMES);
        named.map(|(notes, name)| Corpus::from_iter(notes.into_values()).with_name(name)).collect()
    }
}

impl Depression {
    pub(super) fn compare(corpora: Vec<Corpus>, pipeline: &Pipeline) -> Result<Option<Self>> {
        if let Some((corpus, name)) = corpora.iter().zip(NAMES).find(|(corpus, _)| corpus.len() < FEWEST_NOTES) {
            let warning =
                format!("the depression study is left out: the cohort {name} has only {} notes", corpus.len());
            pipeline.progress().warn(&warning);
            return Ok(None);
        }
        let texts: Vec<&str> = corpora.iter().flat_map(Corpus::texts).collect();
        let embeddings = pipeline.encode(&texts, |row| (None, row))?;
        let rows = |cohort: usize| {
            let start: usize = corpora[..cohort].iter().map(Corpus::len).sum();
            start..start + corpora[cohort].len()
        };

        let places = noteshift_math::principal_components(embeddings.view(), 2, pipeline.settings().seed)?;
        let point = |row| [places[[row, 0]].into(), places[[row, 1]].into()];
        let cohorts =
            (0..NAMES.len()).map(|cohort| Cohort { name: NAMES[cohort], points: rows(cohort).map(point).collect() });
        let pairs = (0..NAMES.len()).flat_map(|a| (a + 1..NAMES.len()).map(move |b| (a, b)));
        let distances = pairs.map(|(a, b)| {
            let both = embeddings.select(&rows(a).chain(rows(b)).collect::<Vec<_>>());
            distance([NAMES[a], NAMES[b]], [&corpora[a], &corpora[b]], both, pipeline)
        });
        let (cohorts, distances) = (cohorts.collect(), distances.collect::<Result<_>>()?);
        Ok(Some(Self { cohorts, distances, shift: pipeline.explain(&corpora[0], &corpora[1])? }))
    }
}

fn distance(
    between: [&'static str; 2],
    [a, b]: [&Corpus; 2],
    both: Embeddings,
    pipeline: &Pipeline,
) -> Result<CohortDistance> {
    let pool = Pool::new(a.notes(), b.notes(), both)?;
    let run = |test: Mmd| test.detect(&pool, pipeline.settings().seed, pipeline.progress());
    let unbiased = run(Mmd::new())?;
    let biased = run(Mmd::new().with_estimator(Estimator::Biased).with_permutations(Permutations::new(1)?))?;
    let [mmd_unbiased, mmd_biased] = [&unbiased, &biased].map(|detection| detection.statistics[0].value);
    Ok(CohortDistance { between, mmd_unbiased, mmd_biased, p_value: unbiased.p_value })
}
