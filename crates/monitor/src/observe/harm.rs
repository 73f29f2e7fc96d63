//! What a period's scores say of the model that gave them.

use noteshift_core::{Corpus, Result};
use noteshift_impact::{Metric, ScoreBaseline, ScoreColumns, ScoredNotes};

use super::questions::score;
use super::{MOST_READ, Observed};
use crate::series::{Kind, Series};
use crate::summary::Value;
use crate::{FEWEST_PATIENTS, Settings};

/// One is blind to the threshold, and the other is not.
const FOLLOWED: [Metric; 2] = [Metric::Auroc, Metric::F1];
/// A 95% interval's width, in standard errors.
const ERRORS_IN_AN_INTERVAL: f64 = 3.92;

/// What the scores of the past notes meant, if the settings name their labels.
pub(crate) fn learn_model(settings: &Settings, past: &Corpus) -> Result<Option<ScoreBaseline>> {
    let (Some(prediction), Some(label)) = (&settings.prediction, &settings.label) else { return Ok(None) };
    let columns = ScoreColumns::new(&[prediction], &[label])?;
    let reference = columns.read_for(&columns.task(past)?, past)?;
    ScoreBaseline::new(&reference, settings.threshold.as_slice(), settings.seed).map(Some)
}

impl Observed<'_> {
    /// Labels are not read, so that every period is estimated in the same way. Scores that cannot be used are a warning,
    /// since they are a change that the rest of the check must still report.
    pub(crate) fn add_harm(&mut self, model: &ScoreBaseline, column: &str, seed: u64) {
        let scored: Vec<_> = self.notes.iter().filter_map(|&note| Some((note, score(note, column)?))).collect();
        let evenly = scored.iter().step_by(scored.len().div_ceil(MOST_READ).max(1));
        let (notes, scores): (Vec<_>, Vec<f64>) = evenly.map(|&(note, score)| (note.clone(), score)).unzip();
        if super::patients(&notes) < FEWEST_PATIENTS {
            return;
        }
        let notes = ScoredNotes::new(model.task().clone(), Corpus::new(notes), vec![scores]);
        match notes.and_then(|notes| model.estimate(&notes, seed)) {
            Err(error) => self.warnings.push(format!("the model's harm was not estimated: {error}")),
            Ok(outlook) => {
                for metric in FOLLOWED {
                    let value = outlook.current.get(metric);
                    let value =
                        value.map(|own| Value::new(own.value, 1.0, (own.high - own.low) / ERRORS_IN_AN_INTERVAL));
                    self.measure(Series::new(Kind::Harm, metric.to_string()), value, Vec::new());
                }
                self.outlook = Some(outlook);
            }
        }
    }
}
