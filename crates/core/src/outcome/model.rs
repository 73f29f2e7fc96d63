//! The traits of a model before and after training.

use std::path::Path;

use crate::{ModelCard, Predictions, Progress, Result, Training};

/// A way of learning to predict an outcome from notes.
///
/// ```
/// use std::path::Path;
///
/// use noteshift_core::ndarray::Array2;
/// use noteshift_core::{ModelCard, OutcomeModel, Predictions, Predictor, Progress, Result, Training};
///
/// /// A baseline: the longer the note, the likelier every label.
/// struct ByLength;
/// struct Trained(ModelCard);
///
/// impl OutcomeModel for ByLength {
///     fn name(&self) -> &str {
///         "by-length"
///     }
///
///     fn train(&self, training: &Training, seed: u64, _: &dyn Progress) -> Result<Box<dyn Predictor>> {
///         Ok(Box::new(Trained(ModelCard::new(self.name(), 1, training, seed))))
///     }
/// }
///
/// impl Predictor for Trained {
///     fn card(&self) -> &ModelCard {
///         &self.0
///     }
///
///     fn predict(&self, texts: &[&str], _: &dyn Progress) -> Result<Predictions> {
///         let shape = (texts.len(), self.0.task().labels().len());
///         self.0.predictions(Array2::from_shape_fn(shape, |(row, _)| (texts[row].len() as f32 / 4000.0).tanh()))
///     }
///
///     fn write_files(&self, _: &Path) -> Result<()> {
///         Ok(())
///     }
/// }
/// ```
pub trait OutcomeModel: Send + Sync {
    /// The kind that results and saved models record.
    fn name(&self) -> &str;

    /// Learns the task. All randomness comes from `seed`.
    fn train(&self, training: &Training, seed: u64, progress: &dyn Progress) -> Result<Box<dyn Predictor>>;
}

/// A trained [`OutcomeModel`].
///
/// `noteshift_eval::outcome::SavedModel` saves any of them, atomically and with checksums, as a folder whose
/// `model.json` holds the format's version and the [card](Self::card). On opening one it gives back the card and the
/// folder that [`write_files`](Self::write_files) filled, so a kind's loader takes those two and starts with
/// [`ModelCard::check`].
///
/// [`OutcomeModel`] has an example.
pub trait Predictor: Send + Sync {
    /// Its kind, task and settings.
    fn card(&self) -> &ModelCard;

    /// A row for each text, in order, blank ones too. A text's row does not depend on the other texts.
    fn predict(&self, texts: &[&str], progress: &dyn Progress) -> Result<Predictions>;

    /// Writes all that the model needs, its card aside, into an existing empty folder. Plain writes will do.
    fn write_files(&self, folder: &Path) -> Result<()>;
}
