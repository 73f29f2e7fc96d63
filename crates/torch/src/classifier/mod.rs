//! Outcome models that train an encoder, as in Grundmann et al., *Data Drift in Clinical Outcome Prediction*.

mod calibration;
mod fitting;
pub(crate) mod head;
mod informed;
mod proto;
mod prototype;
mod trained;

use std::path::PathBuf;
use std::sync::Arc;

use noteshift_core::{OutcomeModel, Predictor, Progress, Result, Training};

use self::head::Head;
pub use self::prototype::{AttendedWord, Prototype, PrototypicalNote};
pub use self::trained::TrainedClassifier;
use crate::workers::workers;
use crate::{Bert, Error, Recipe};

/// An encoder and a head that learn a binary, multi-class or multi-label task together.
///
/// Training stops early on the validation AUROC, and keeps the best weights. The probabilities are then calibrated on
/// the validation notes. The encoder's device, precision, casing and token limit carry over.
///
/// ```no_run
/// use noteshift_core::{Predictor, Silent, Training};
/// use noteshift_torch::{Bert, Classifier, DEFAULT_MODEL, Recipe};
///
/// # fn example(training: &Training) -> noteshift_core::Result<()> {
/// let classifier = Classifier::proto(Bert::pretrained(DEFAULT_MODEL)?)
///     .with_recipe(Recipe::new().with_epochs(5))?
///     .with_checkpoints("checkpoints");
/// let model = classifier.fit(training, 0, &Silent)?;
/// let risks = model.predict(&["Admitted overnight for observation."], &Silent)?;
/// let words = &model.prototypes()[0].words;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Classifier {
    head: Head,
    bert: Arc<Bert>,
    recipe: Recipe,
    search: usize,
    checkpoints: Option<PathBuf>,
}

impl Classifier {
    /// The kind `finetune`: a linear head on an attention-weighted mean of the note's tokens.
    pub fn finetune(bert: impl Into<Arc<Bert>>) -> Self {
        Self { head: Head::Finetune, bert: bert.into(), recipe: Recipe::new(), search: 0, checkpoints: None }
    }

    /// The kind `proto`: ProtoPatient, which tells each label's attended words and prototypical notes.
    pub fn proto(bert: impl Into<Arc<Bert>>) -> Self {
        Self { head: Head::Proto, ..Self::finetune(bert) }
    }

    /// Trains with this recipe in place of the default one.
    pub fn with_recipe(self, recipe: Recipe) -> Result<Self, Error> {
        Ok(Self { recipe: recipe.checked()?, ..self })
    }

    /// After the recipe, also trains this many random variations of it, and keeps the best by validation AUROC.
    ///
    /// They have the paper's ranges: a learning rate of 5e-6 to 1e-4, 30 to 5,000 warm-up steps, 1 to 20 accumulation
    /// steps and a dropout of 0.1 to 0.3.
    pub fn with_search(self, variations: usize) -> Self {
        Self { search: variations, ..self }
    }

    /// Saves the state of training in this folder at each validation, and goes on from what it finds there.
    ///
    /// A run that was killed and started again gives the same model as one that was not. When training ends, its files
    /// are deleted, and so is the folder if that leaves it empty.
    pub fn with_checkpoints(self, folder: impl Into<PathBuf>) -> Self {
        Self { checkpoints: Some(folder.into()), ..self }
    }

    /// [`OutcomeModel::train`], with the model's own type.
    pub fn fit(&self, training: &Training, seed: u64, progress: &dyn Progress) -> Result<TrainedClassifier> {
        workers(self.bert.plan().backend)?
            .install(|| fitting::Fitting { classifier: self, training, seed, progress }.run())
    }
}

impl OutcomeModel for Classifier {
    fn name(&self) -> &str {
        self.head.name()
    }

    fn train(&self, training: &Training, seed: u64, progress: &dyn Progress) -> Result<Box<dyn Predictor>> {
        Ok(Box::new(self.fit(training, seed, progress)?))
    }
}
