//! From two periods' scored notes to the whole result.

use std::sync::Arc;

use noteshift_core::{Error, Progress, Result, Silent, TaskKind, task};
use noteshift_eval::outcome::Bootstrap;
use noteshift_pipeline::Pipeline;

use super::belief::Belief;
use super::causes::Inquiry;
use super::fit::{logit, mean};
use super::input::Scale;
use super::measure::{DecisionRule, Measured, Sample, most_worth_labelling};
use crate::reasons::Suspects;
use crate::{Estimation, Estimator, ImpactReport, LabelSheet, Outlook, Periods, ScoredNotes, TextEstimator};

/// Tells whether a model does worse on current notes than on a labelled reference, and why, from its scores.
///
/// The current notes may have no labels, a few, or all.
///
/// ```
/// use noteshift::impact::{Harm, Impact};
///
/// // Real notes come from `ScoreColumns::read`.
/// let (reference, current) = noteshift::impact::demo(0)?;
/// let report = Impact::new().with_thresholds([0.5]).assess(&reference, &current)?;
/// assert_eq!(report.outlook.verdict, Harm::Hurt);
/// assert!(report.causes[0].label.starts_with("Screen for"));
/// println!("{}", report.page().terminal());
/// # Ok::<(), noteshift::Error>(())
/// ```
#[must_use]
pub struct Impact {
    estimator: Box<dyn Estimator>,
    thresholds: Vec<f64>,
    bootstrap: Bootstrap,
    seeks_findings: bool,
    pipeline: Option<Pipeline>,
    to_label: usize,
    progress: Arc<dyn Progress>,
}

impl Default for Impact {
    fn default() -> Self {
        Self {
            estimator: Box::new(TextEstimator::new()),
            thresholds: Vec::new(),
            bootstrap: Bootstrap::default(),
            seeks_findings: true,
            pipeline: None,
            to_label: 0,
            progress: Arc::new(Silent),
        }
    }
}

impl Impact {
    /// Estimates with [`TextEstimator`], and weighs the findings that the default pipeline confirms.
    pub fn new() -> Self {
        Self::default()
    }

    /// What says how likely each current note is to have each label.
    pub fn with_estimator(self, estimator: impl Estimator + 'static) -> Self {
        Self { estimator: Box::new(estimator), ..self }
    }

    /// The score from which a note raises an alert: one for all labels, or one for each. Probabilities have 0.5 by
    /// default, and other scores have no default. A multi-class model takes none, since its highest score is its choice.
    pub fn with_thresholds(self, thresholds: impl IntoIterator<Item = f64>) -> Self {
        Self { thresholds: thresholds.into_iter().collect(), ..self }
    }

    /// The number of draws behind each interval, and the seed of all randomness.
    pub fn with_bootstrap(self, bootstrap: Bootstrap) -> Self {
        Self { bootstrap, ..self }
    }

    /// The pipeline whose findings are weighed as causes. It has no say in the estimate.
    pub fn with_findings(self, pipeline: Pipeline) -> Self {
        Self { seeks_findings: true, pipeline: Some(pipeline), ..self }
    }

    /// Weighs only the damage that the estimator itself finds, which is quicker.
    pub fn without_findings(self) -> Self {
        Self { seeks_findings: false, ..self }
    }

    /// Also picks this many unlabelled notes, or all if there are fewer, for [`ImpactReport::to_label`].
    pub fn with_notes_to_label(self, to_label: usize) -> Self {
        Self { to_label, ..self }
    }

    /// Where to report progress.
    pub fn with_progress(self, progress: impl Progress + 'static) -> Self {
        Self { progress: Arc::new(progress), ..self }
    }

    /// Compares the periods. Reference notes that have no label are left out and counted.
    pub fn assess(&self, reference: &ScoredNotes, current: &ScoredNotes) -> Result<ImpactReport> {
        let (reference, seed, progress) = (&reference.only_labelled(), self.bootstrap.seed(), &*self.progress);
        let rule = DecisionRule::new(reference, &self.thresholds)?;
        rule.check(current)?;
        let periods = Periods { reference, current, labels: &rule.labels, seed, progress };
        let estimation = Estimation::by(&*self.estimator, &periods)?;
        let samples = [
            Sample::reference(reference, &rule.labels, seed),
            Sample::current(current, beliefs(&rule, current, &estimation), seed),
        ];
        let (rankings, resamples) =
            ([reference, current].map(|notes| rule.rankings(notes.scores())), self.bootstrap.resamples());
        let measure = |side: usize| Measured::new(&samples[side], &rankings[side], resamples, progress);
        let outlook = task(progress, "Drawing the intervals", 0, || -> Result<_> {
            Ok(Outlook::new(&rule, &measure(0)?, measure(1)?))
        })?;

        let suspects = self.suspects(&periods)?;
        let inquiry = Inquiry { periods: &periods, rule: &rule, samples: &samples, resamples };
        let weighed =
            task(progress, "Weighing the causes", 0, || inquiry.weigh(&estimation.repairs, &suspects, &outlook))?;
        Error::check_cancelled(progress)?;

        let open = current.truth(0).into_iter().enumerate().filter(|(_, has)| has.is_none()).map(|(row, _)| row);
        let rows = most_worth_labelling(&rankings[1], &samples[1].draw(0), open, self.to_label, seed);
        let sheet = LabelSheet::new(current.corpus(), &rows);
        Ok(ImpactReport::new(&inquiry, self.estimator.name(), &estimation, outlook, weighed, sheet))
    }

    fn suspects(&self, periods: &Periods<'_>) -> Result<Suspects> {
        let sides = [periods.reference.corpus(), periods.current.corpus()];
        if !self.seeks_findings || sides.iter().any(|side| side.notes().iter().all(|note| note.is_blank())) {
            return Ok(Suspects::default());
        }
        Suspects::by(self.pipeline.as_ref(), sides, periods.seed, &self.progress)
    }
}

/// What is believed about each judged label, once the current notes' own labels are taken in.
pub(super) fn beliefs(rule: &DecisionRule, current: &ScoredNotes, estimation: &Estimation) -> Vec<Belief> {
    let (mut chances, notes) = (estimation.chances.clone(), current.corpus().len());
    if rule.task.kind() == TaskKind::MultiClass && chances.len() == rule.task.labels().len() {
        let each: Vec<Vec<f64>> = chances.iter().map(|of| of.probabilities()).collect();
        let totals: Vec<f64> = (0..notes).map(|row| each.iter().map(|of| of[row]).sum::<f64>() + 1e-9).collect();
        for (chances, own) in chances.iter_mut().zip(each) {
            chances.log_odds = own.iter().zip(&totals).map(|(own, total)| logit((own / total).max(1e-9))).collect();
        }
    }
    let mut is_damaged = vec![0.0; notes];
    estimation.repairs.iter().flat_map(|repair| &repair.damage.rows).for_each(|&row| is_damaged[row] = 1.0);
    let alerts = rule.alerts(current.scores());
    let belief = |(chances, &label): (crate::Chances, &usize)| {
        let levels = Scale::of(&current.scores()[label]).levels(&current.scores()[label]);
        let centre = mean(levels.iter().copied());
        let spread = mean(levels.iter().map(|level| (level - centre).powi(2))).sqrt().max(1e-9);
        let standard = levels.iter().map(|level| (level - centre) / spread).collect();
        let is_alert = alerts[label].iter().map(|&is_alert| f64::from(is_alert)).collect();
        Belief::new(chances, current.truth(label), &[standard, is_alert, is_damaged.clone()])
    };
    chances.into_iter().zip(&rule.labels).map(belief).collect()
}

impl std::fmt::Debug for Impact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Impact")
            .field("estimator", &self.estimator.name())
            .field("thresholds", &self.thresholds)
            .field("bootstrap", &self.bootstrap)
            .finish_non_exhaustive()
    }
}
