//! Logistic regression on frozen embeddings.

mod fit;
mod lbfgs;
mod trained;

use std::fmt;
use std::sync::Arc;

use ndarray::Array2;
use noteshift_core::{
    Embeddings, Encoder, Error, Labelled, ModelCard, OutcomeModel, Predictor, Progress, Result, Training,
};

use self::fit::Regression;
pub use self::trained::TrainedProbe;

const PENALTIES: [f32; 10] = [100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003];
/// Once the validation loss is this many times its best, weaker penalties only overfit more, and are slow to fit.
const OVERFITTED: f64 = 1.01;

/// L2-regularised logistic regression on an encoder's vectors: multinomial for a multi-class task, otherwise one for
/// each label.
///
/// It tries penalties from the strongest down, and keeps the one with the lowest log loss on the validation notes.
/// Classes are not weighted, so the probabilities are calibrated on notes like those it learned from. Nothing is random.
pub struct ProbeModel {
    encoder: Arc<dyn Encoder>,
    penalties: Vec<f32>,
}

impl ProbeModel {
    /// The [kind](ModelCard::kind) of a saved probe.
    pub const KIND: &'static str = "probe";

    /// A probe that tries ten penalties from 100 to 0.003.
    pub fn new(encoder: impl Encoder + 'static) -> Self {
        Self { encoder: Arc::new(encoder), penalties: PENALTIES.to_vec() }
    }

    /// Tries these penalties instead. Each is the inverse of scikit-learn's `C`, on vectors scaled to about unit length.
    pub fn with_penalties(mut self, penalties: impl IntoIterator<Item = f32>) -> Result<Self> {
        self.penalties = penalties.into_iter().collect();
        if self.penalties.is_empty() || !self.penalties.iter().all(|&penalty| penalty > 0.0 && penalty.is_finite()) {
            return Err(Error::setting("penalty", "must be one or more positive numbers"));
        }
        self.penalties.sort_by(|x, y| y.total_cmp(x));
        Ok(self)
    }

    /// The best penalty, and its weights on the embeddings.
    fn search(
        &self,
        regression: &Regression,
        held_out: &Embeddings,
        validation: &Labelled,
        progress: &dyn Progress,
    ) -> Result<(f32, Array2<f32>)> {
        let mut weights = regression.start();
        let mut best = (f64::INFINITY, self.penalties[0], regression.unscaled(&weights));
        for &penalty in &self.penalties {
            let name = format!("Fitting {} at penalty {penalty}", validation.task().name());
            noteshift_core::task(progress, &name, weights.nrows(), || regression.fit(&mut weights, penalty, progress))?;
            let unscaled = regression.unscaled(&weights);
            let loss = log_loss(&unscaled, held_out, validation)?;
            if loss < best.0 {
                best = (loss, penalty, unscaled);
            } else if loss > OVERFITTED * best.0 {
                break;
            }
        }
        Ok((best.1, best.2))
    }
}

fn log_loss(weights: &Array2<f32>, embeddings: &Embeddings, truth: &Labelled) -> Result<f64> {
    let mut logits = trained::logits(weights, embeddings)?;
    let of_truth =
        |(row, labels): (usize, &Vec<usize>)| labels.iter().map(|&x| f64::from(logits[[row, x]])).sum::<f64>();
    let of_truth: f64 = truth.labels().iter().enumerate().map(of_truth).sum();
    Ok(fit::to_probabilities(logits.view_mut().reversed_axes(), truth.task().kind()) - of_truth)
}

fn encode(encoder: &dyn Encoder, texts: &[&str], progress: &dyn Progress) -> Result<Embeddings> {
    let embeddings = encoder.encode(texts, progress)?;
    Error::check_shape("embeddings from the encoder", texts.len(), embeddings.len())?;
    Ok(embeddings)
}

impl OutcomeModel for ProbeModel {
    fn name(&self) -> &str {
        Self::KIND
    }

    fn train(&self, training: &Training, seed: u64, progress: &dyn Progress) -> Result<Box<dyn Predictor>> {
        let (train, validation) = (training.train(), training.validation());
        let embeddings = encode(&self.encoder, &train.corpus().texts(), progress)?;
        let truncated = embeddings.truncated().iter().filter(|&&cut| cut).count();
        let regression = Regression::new(embeddings.view(), train);
        drop(embeddings);
        let held_out = encode(&self.encoder, &validation.corpus().texts(), progress)?;
        let (penalty, weights) = self.search(&regression, &held_out, validation, progress)?;

        let card = ModelCard::new(Self::KIND, trained::VERSION, training, seed)
            .with_setting("penalty", penalty.to_string().parse::<f64>().ok())
            .with_setting("truncated", truncated);
        Ok(Box::new(TrainedProbe::new(card, weights, self.encoder.clone()).validated(&held_out, validation)?))
    }
}

impl fmt::Debug for ProbeModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProbeModel").field("encoder", &self.encoder.info()).field("penalties", &self.penalties).finish()
    }
}
