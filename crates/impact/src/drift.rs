//! Scoring models on several sets of notes.

use std::collections::HashSet;
use std::sync::Arc;

use noteshift_core::{
    Error, Labelled, Note, OutcomeError, OutcomeModel, Predictor, Progress, Result, Silent, TaskKind, Training, task,
};
use noteshift_eval::outcome::{Attribution, Bootstrap, Evaluation, MetricChange, Scored, Threshold};
use noteshift_pipeline::Pipeline;

use crate::reasons::Suspects;
use crate::{Contrast, DriftReport, ModelDrift, Reasons, SplitResult, TestSets};

/// Scores models on several sets of notes, and compares each set with a reference.
#[must_use]
pub struct Drift {
    bootstrap: Bootstrap,
    threshold: Option<Threshold>,
    seeks_reasons: bool,
    pipeline: Option<Pipeline>,
    progress: Arc<dyn Progress>,
}

impl Default for Drift {
    fn default() -> Self {
        Self {
            bootstrap: Bootstrap::default(),
            threshold: None,
            seeks_reasons: true,
            pipeline: None,
            progress: Arc::new(Silent),
        }
    }
}

impl Drift {
    /// Scores with the default [`Bootstrap`], and splits each [clear drop](MetricChange::is_drop) among label prevalence
    /// and the findings that the default pipeline confirms.
    pub fn new() -> Self {
        Self::default()
    }

    /// How to draw the intervals. Its seed also trains the models.
    pub fn with_bootstrap(self, bootstrap: Bootstrap) -> Self {
        Self { bootstrap, ..self }
    }

    /// The threshold for precision, recall and F1. By default [`run`](Self::run) gives a binary task the one with the
    /// best F1 on its validation notes, and otherwise it is 0.5.
    pub fn with_threshold(self, threshold: Threshold) -> Self {
        Self { threshold: Some(threshold), ..self }
    }

    /// The pipeline whose findings a drop is split among. The default has the lexical encoder, which gives every kind of
    /// model the same findings and costs no second pass through BERT.
    pub fn with_reasons(self, pipeline: Pipeline) -> Self {
        Self { seeks_reasons: true, pipeline: Some(pipeline), ..self }
    }

    /// Looks for no reasons for a drop.
    pub fn without_reasons(self) -> Self {
        Self { seeks_reasons: false, ..self }
    }

    /// Where to report progress and warnings.
    pub fn with_progress(self, progress: impl Progress + 'static) -> Self {
        Self { progress: Arc::new(progress), ..self }
    }

    /// Trains each model, and [scores](Self::score) it.
    pub fn run(&self, models: &[&dyn OutcomeModel], training: &Training, tests: &TestSets) -> Result<DriftReport> {
        if training.train().task() != tests.task() {
            return Err(OutcomeError::other_task(tests.task()).into());
        }
        let (mut suspects, mut scored) = (Suspects::none(tests.sets.len()), Vec::new());
        for model in models {
            let model = model.train(training, self.bootstrap.seed(), &self.progress)?;
            let threshold = self.threshold.map_or_else(|| self.tune(&model, training.validation()), Ok)?;
            scored.push(self.score_one(&model, threshold, tests, &mut suspects)?);
        }
        let mut report = DriftReport::new(self.bootstrap, scored, tests.remarks.clone());
        report.warnings.extend(leaks(training, tests));
        Ok(report)
    }

    /// Scores models that are already trained.
    pub fn score(&self, models: &[&dyn Predictor], tests: &TestSets) -> Result<DriftReport> {
        if models.iter().any(|model| model.card().task() != tests.task()) {
            return Err(OutcomeError::other_task(tests.task()).into());
        }
        let (mut suspects, threshold) = (Suspects::none(tests.sets.len()), self.threshold.unwrap_or_default());
        let score = |model: &&dyn Predictor| self.score_one(*model, threshold, tests, &mut suspects);
        let models = models.iter().map(score).collect::<Result<_>>()?;
        Ok(DriftReport::new(self.bootstrap, models, tests.remarks.clone()))
    }

    fn tune(&self, model: &dyn Predictor, validation: &Labelled) -> Result<Threshold> {
        if validation.task().kind() != TaskKind::Binary {
            return Ok(Threshold::default());
        }
        Threshold::best_f1(&model.predict(&validation.corpus().texts(), &self.progress)?, validation)
    }

    fn suspects(&self, sides: [&Labelled; 2]) -> Result<Suspects> {
        Suspects::by(self.pipeline.as_ref(), sides.map(Labelled::corpus), self.bootstrap.seed(), &self.progress)
    }

    /// `suspects` keeps each set's findings, which are the same for every model.
    fn score_one(
        &self,
        model: &dyn Predictor,
        threshold: Threshold,
        tests: &TestSets,
        suspects: &mut [Option<Suspects>],
    ) -> Result<ModelDrift> {
        let predict = |notes: &Labelled| model.predict(&notes.corpus().texts(), &self.progress);
        let (reference, on_reference) = (&tests.sets[0], predict(&tests.sets[0])?);
        let (mut evaluations, mut splits) = (Vec::new(), Vec::new());
        for (index, (notes, suspects)) in tests.sets.iter().zip(suspects).enumerate() {
            let (name, own) = (tests.name(index), (index > 0).then(|| predict(notes)).transpose()?);
            let scored = Scored::new(own.as_ref().unwrap_or(&on_reference), notes)?.with_threshold(threshold);
            Error::check_cancelled(&self.progress)?;
            let evaluation =
                task(&self.progress, &format!("Scoring {name}"), 0, || Evaluation::new(scored, self.bootstrap));
            let change = evaluations.first().map(|reference| evaluation.change_from(reference)).transpose()?;

            let mut reasons = None;
            if self.seeks_reasons && change.as_ref().is_some_and(MetricChange::is_drop) {
                let found = suspects.take().map_or_else(|| self.suspects([reference, notes]), Ok)?;
                let before = Scored::new(&on_reference, reference)?.with_threshold(threshold);
                let attribution = Attribution::new(before, scored, &found.properties, self.bootstrap, &self.progress)?;
                reasons = Some(Reasons::new(suspects.insert(found).findings.clone(), attribution));
            }
            let grouped_by = notes.corpus().grouped_by().clone();
            splits.push(SplitResult { name, grouped_by, metrics: evaluation.metrics().clone(), change, reasons });
            evaluations.push(evaluation);
        }
        let contrast = |[from, to]: [usize; 2]| -> Result<Contrast> {
            Ok(Contrast {
                from: tests.name(from),
                to: tests.name(to),
                change: evaluations[to].change_from(&evaluations[from])?,
            })
        };
        Ok(ModelDrift {
            card: model.card().clone(),
            threshold,
            splits,
            codings: tests.codings.map(contrast).transpose()?,
        })
    }
}

/// A warning for each test set that shares texts or groups with the training notes.
fn leaks(training: &Training, tests: &TestSets) -> Vec<String> {
    let seen = || [training.train(), training.validation()].into_iter().flat_map(|notes| notes.corpus().notes());
    let texts: HashSet<&str> = seen().map(Note::text).collect();
    let groups: HashSet<&str> = seen().filter_map(Note::group).collect();
    let is_seen =
        |note: &&Note| texts.contains(note.text()) || note.group().is_some_and(|group| groups.contains(group));
    let warning = |(index, notes): (usize, &Labelled)| {
        let (task, name, count) =
            (tests.task().name(), tests.name(index), notes.corpus().notes().iter().filter(is_seen).count());
        (count > 0).then(|| format!("{task} on {name}: {count} of {} notes share their text or group with training, which flatters the model.", notes.len()))
    };
    tests.sets.iter().enumerate().filter_map(warning).collect()
}

impl std::fmt::Debug for Drift {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Drift")
            .field("bootstrap", &self.bootstrap)
            .field("pipeline", &self.pipeline)
            .finish_non_exhaustive()
    }
}
