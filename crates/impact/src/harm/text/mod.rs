//! The estimator that reads the notes.

mod damage;
mod familiarity;
mod label;
mod restore;
mod ridge;
mod words;

use std::sync::Arc;

use noteshift_core::{Error, Note, OutcomeError, Predictor, Result, task};
use rayon::prelude::*;

use self::damage::Damage;
pub(super) use self::damage::Remedy;
use self::familiarity::Familiarity;
use self::label::{LabelModel, Reading, Stage};
use self::words::Vocabulary;
use crate::{Estimation, Estimator, Periods, Scorer};

/// Estimates from the text as well as the scores, so that it is not fooled where the model is.
///
/// 1. It finds damage in the current notes: added passages, new short forms, cuts, and blank or canned notes.
/// 2. It fits a stand-in for the model to the reference's scores, and learns from its labels which words the model
///    misjudges.
/// 3. It mends each note that it can, and works out the score that the note would have had. What was cut cannot be mended,
///    so it cuts the reference's notes alike, and learns what is left to know from those.
/// 4. It calibrates on the reference notes that are most like the current ones, and doubts itself as they grow unlike.
///
/// `docs/impact.md` has the details, and its errors beside those of other methods.
#[derive(Clone, Default)]
#[must_use]
pub struct TextEstimator {
    model: Option<Model>,
}

#[derive(Clone)]
enum Model {
    Trained(Arc<dyn Predictor>),
    Function(Scorer),
}

/// Some damage, with the scores that its notes would have had without it.
#[derive(Clone, Debug)]
pub(super) struct Repair {
    pub(super) damage: Damage,
    /// Each judged label, with a score for each of the damage's rows. Empty if it cannot be mended.
    pub(super) scores: Vec<(usize, Vec<f64>)>,
}

impl TextEstimator {
    /// The estimator, with a stand-in for the model.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has the model that gave the scores read the mended and cut notes itself, in the stand-in's place.
    pub fn with_model(self, model: impl Predictor + 'static) -> Self {
        Self { model: Some(Model::Trained(Arc::new(model))) }
    }

    /// Like [`with_model`](Self::with_model), for a model that noteshift did not train.
    pub fn with_scorer(self, scorer: Scorer) -> Self {
        Self { model: Some(Model::Function(scorer)) }
    }

    /// For each of the task's labels, the real model's score of each text.
    fn scores(&self, texts: &[&str], periods: &Periods<'_>) -> Result<Option<Vec<Vec<f64>>>> {
        let model = match &self.model {
            None => return Ok(None),
            Some(Model::Function(scorer)) => {
                return scorer.scores(periods.reference.task(), texts, periods.progress).map(Some);
            }
            Some(Model::Trained(model)) => model,
        };
        if model.card().task() != periods.reference.task() {
            return Err(OutcomeError::other_task(periods.reference.task()).into());
        }
        let predictions = model.predict(texts, periods.progress)?;
        Error::check_shape("rows of predictions", texts.len(), predictions.len())?;
        Error::check_shape(
            "probabilities for each note",
            periods.reference.scores().len(),
            predictions.view().ncols(),
        )?;
        Ok(Some(predictions.view().columns().into_iter().map(|of| of.iter().map(|&x| x.into()).collect()).collect()))
    }

    /// Refuses a model that did not give the reference's scores.
    fn check_model(&self, periods: &Periods<'_>) -> Result<()> {
        let texts: Vec<&str> = periods.reference.corpus().notes().iter().take(20).map(Note::text).collect();
        let scores = self.scores(&texts, periods)?.unwrap_or_default();
        let mut pairs = scores.iter().zip(periods.reference.scores()).flat_map(|(own, given)| own.iter().zip(given));
        if pairs.any(|(own, given)| (own - given).abs() > 0.05) {
            return Err(Error::setting("model", "does not give the reference's notes the scores that they have"));
        }
        Ok(())
    }
}

impl Estimator for TextEstimator {
    fn name(&self) -> &str {
        if self.model.is_some() { "text, with the model" } else { "text" }
    }

    fn estimate(&self, periods: &Periods<'_>) -> Result<Estimation> {
        self.check_model(periods)?;
        let reference = periods.reference.corpus().texts();
        let damages = task(periods.progress, "Looking for damage", 0, || damage::find(periods));
        Error::check_cancelled(periods.progress)?;

        let (vocabulary, of_reference) = Vocabulary::learn(&reference);
        let mut current = vocabulary.read(&periods.current.corpus().texts());
        let mut stages = Vec::new();
        for damage in &damages {
            let (rows, changed): (Vec<usize>, Vec<&str>) = match &damage.remedy {
                Remedy::Mend(mended) => (damage.rows.clone(), mended.iter().map(|text| text.as_str()).collect()),
                Remedy::Replay(cut) => {
                    cut.rows_like(&reference).into_iter().map(|row| (row, cut.apply(reference[row]))).unzip()
                }
            };
            let (mut bags, scores) = (vocabulary.read(&changed), self.scores(&changed, periods)?);
            let after = bags.clone();
            if let Remedy::Mend(_) = damage.remedy {
                for (&row, bag) in rows.iter().zip(&mut bags) {
                    std::mem::swap(&mut current[row], bag);
                }
            }
            stages.push(Stage { damage, rows, before: bags, after, scores });
        }

        let mut is_whole = vec![true; current.len()];
        let lossy = damages.iter().filter(|damage| matches!(damage.remedy, Remedy::Replay(_)));
        lossy.flat_map(|damage| &damage.rows).for_each(|&row| is_whole[row] = false);
        let notes = periods.reference.corpus().notes().iter().chain(periods.current.corpus().notes());
        let units = Note::units(notes);
        let familiarity = Familiarity::new(&of_reference, &current, &is_whole, &units, vocabulary.len());
        let reading = Reading {
            periods,
            reference: &of_reference,
            current: &current,
            units: &units,
            width: vocabulary.len(),
            stages: &stages,
            familiarity: &familiarity,
        };
        let estimate = |&label: &usize| {
            Error::check_cancelled(periods.progress)?;
            let estimate = LabelModel::new(&reading, label).estimate();
            periods.progress.advance(1);
            Ok(estimate)
        };
        let estimates: Vec<_> = task(periods.progress, "Estimating", periods.labels.len(), || {
            periods.labels.par_iter().map(estimate).collect::<Result<_>>()
        })?;

        let repair = |(stage, damage): (usize, &Damage)| {
            let scores = periods.labels.iter().zip(&estimates).map(|(&label, of)| (label, of.restored[stage].clone()));
            Repair { damage: damage.clone(), scores: scores.collect() }
        };
        Ok(Estimation {
            repairs: damages.iter().enumerate().map(repair).collect(),
            new_words: Some(familiarity.new_words),
            scores_strayed: estimates.iter().any(|of| of.scores_strayed),
            chances: estimates.into_iter().map(|of| of.chances).collect(),
        })
    }
}

impl std::fmt::Debug for TextEstimator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "TextEstimator({})", self.name())
    }
}
