//! A labelled reference, small enough to keep and free of its notes.

use noteshift_core::{Error, OutcomeError, Result, Silent, Task};
use noteshift_eval::outcome::Bootstrap;
use serde::{Deserialize, Serialize};

use super::assess::beliefs;
use super::calibration::Calibration;
use super::measure::{DecisionRule, Measured, Sample};
use crate::{Estimation, Outlook, ScoredNotes};

const VERSION: u64 = 1;

/// What a model's scores meant in a labelled reference, from which a later period's metrics follow by its scores alone.
///
/// It serialises to about 2 kB for each label: the task's and labels' names, thresholds, calibration curves and metrics.
/// It holds no note's text, words, id or group. Its estimates are [`ScoreEstimator`](crate::ScoreEstimator)'s, and so are
/// blind to a feed that fools the model; [`Impact`](crate::Impact) reads the text.
///
/// ```
/// use noteshift::impact::{Metric, ScoreBaseline};
///
/// // Real notes come from `ScoreColumns::read_for`.
/// let (reference, current) = noteshift::impact::demo(0)?;
/// let saved = serde_json::to_string(&ScoreBaseline::new(&reference, &[0.5], 0)?)?;
///
/// let outlook = serde_json::from_str::<ScoreBaseline>(&saved)?.estimate(&current, 0)?;
/// assert!(outlook.change.get(Metric::AlertRate).is_some_and(|change| change.low > 0.0));
/// println!("{}", outlook.headline());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct ScoreBaseline(Stored);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stored {
    version: u64,
    rule: DecisionRule,
    calibrations: Vec<Calibration>,
    reference: Measured,
}

impl TryFrom<Stored> for ScoreBaseline {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        let Stored { version, rule, calibrations, reference } = &stored;
        if *version > VERSION {
            return Err(OutcomeError::newer_version("baseline of scores", *version, VERSION).into());
        }
        let has_each_label = [calibrations.len(), reference.labels.len()] == [rule.labels.len(); 2];
        if !(has_each_label && rule.is_whole() && calibrations.iter().all(Calibration::is_whole)) {
            return Err(Error::setting("baseline", "of scores is damaged"));
        }
        Ok(Self(stored))
    }
}

impl ScoreBaseline {
    /// Learns from the notes that have labels. `thresholds` are as for [`Impact::with_thresholds`](crate::Impact::with_thresholds).
    pub fn new(reference: &ScoredNotes, thresholds: &[f64], seed: u64) -> Result<Self> {
        let reference = &reference.only_labelled();
        let rule = DecisionRule::new(reference, thresholds)?;
        let calibrations = rule.labels.iter().map(|&label| Calibration::new(reference, label)).collect();
        let reference = measure(&rule, reference, &Sample::reference(reference, &rule.labels, seed))?;
        Ok(Self(Stored { version: VERSION, rule, calibrations, reference }))
    }

    /// The task, for [`ScoreColumns::read_for`](crate::ScoreColumns::read_for).
    pub fn task(&self) -> &Task {
        &self.0.rule.task
    }

    /// A period's figures beside the reference's. Any labels that its notes have correct the estimate.
    pub fn estimate(&self, current: &ScoredNotes, seed: u64) -> Result<Outlook> {
        let Stored { rule, calibrations, reference, .. } = &self.0;
        rule.check(current)?;
        let chances = calibrations.iter().zip(&rule.labels).map(|(of, &label)| of.chances(&current.scores()[label]));
        let sample = Sample::current(current, beliefs(rule, current, &Estimation::new(chances.collect())), seed);
        Ok(Outlook::new(rule, reference, measure(rule, current, &sample)?))
    }
}

fn measure(rule: &DecisionRule, notes: &ScoredNotes, sample: &Sample) -> Result<Measured> {
    Measured::new(sample, &rule.rankings(notes.scores()), Bootstrap::default().resamples(), &Silent)
}
