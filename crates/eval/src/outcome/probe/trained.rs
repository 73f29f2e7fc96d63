//! A probe after training, and its file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use ndarray::{Array2, s};
use noteshift_core::{
    Embeddings, Encoder, EncoderInfo, Error, Labelled, ModelCard, OutcomeError, Predictions, Predictor, Progress,
    Result,
};
use serde::Deserialize;

use super::{ProbeModel, encode, fit};
use crate::outcome::saved::damaged;

pub(super) const VERSION: u64 = 1;
const WEIGHTS: &str = "weights.f32";

/// A trained [`ProbeModel`]. It saves its weights and the identity of its encoder, not the encoder itself.
pub struct TrainedProbe {
    card: ModelCard,
    /// A row for each label, with the intercept last.
    weights: Array2<f32>,
    encoder: Arc<dyn Encoder>,
}

impl TrainedProbe {
    pub(super) fn new(card: ModelCard, weights: Array2<f32>, encoder: Arc<dyn Encoder>) -> Self {
        let info = encoder.info();
        // A name may be a relative path, which means nothing from another working directory.
        let folder = fs::canonicalize(info.name()).ok().filter(|path| path.is_dir());
        let card = card
            .with_setting("encoder", serde_json::json!(info))
            .with_setting("encoder_folder", folder.as_deref().and_then(Path::to_str));
        Self { card, weights, encoder }
    }

    pub(super) fn validated(mut self, embeddings: &Embeddings, truth: &Labelled) -> Result<Self> {
        if let Some(auroc) = noteshift_math::macro_auroc(&self.predictions(embeddings)?, truth)? {
            self.card = self.card.with_validation_auroc(auroc);
        }
        Ok(self)
    }

    /// The encoder that the probe with this card was trained with.
    pub fn encoder_info(card: &ModelCard) -> Result<EncoderInfo> {
        #[derive(Deserialize)]
        struct Recorded {
            name: String,
            settings: BTreeMap<String, String>,
        }
        card.check(ProbeModel::KIND, VERSION)?;
        let Recorded { name, settings } =
            card.setting("encoder").ok_or_else(|| damaged(Path::new("model.json"), "names no encoder"))?;
        Ok(settings.into_iter().fold(EncoderInfo::new(name), |info, (name, value)| info.with_setting(name, value)))
    }

    /// Loads a probe from the card and files of a [`SavedModel`](crate::outcome::SavedModel).
    ///
    /// An encoder other than the [recorded one](Self::encoder_info) is refused. Two things may differ, so that a model
    /// can move between machines: the setting `precision`, and the name of an encoder that identifies its `weights`.
    pub fn load(card: &ModelCard, files: &Path, encoder: impl Encoder + 'static) -> Result<Self> {
        check_same(&Self::encoder_info(card)?, &encoder.info())?;
        let path = files.join(WEIGHTS);
        let bytes = fs::read(&path).map_err(|cause| damaged(&path, format!("cannot be read: {cause}")))?;
        let (numbers, rest) = bytes.as_chunks();
        let numbers: Vec<f32> = numbers.iter().copied().map(f32::from_le_bytes).collect();
        let labels = card.task().labels().len();
        let weights = Array2::from_shape_vec((labels, numbers.len() / labels), numbers)
            .ok()
            .filter(|weights| rest.is_empty() && !weights.is_empty() && weights.iter().all(|x| x.is_finite()))
            .ok_or_else(|| damaged(&path, format!("does not hold finite weights for {labels} labels")))?;
        Ok(Self { card: card.clone(), weights, encoder: Arc::new(encoder) })
    }

    fn predictions(&self, embeddings: &Embeddings) -> Result<Predictions> {
        let mut scores = logits(&self.weights, embeddings)?;
        fit::to_probabilities(scores.view_mut().reversed_axes(), self.card.task().kind());
        let truncated = embeddings.truncated().iter().filter(|&&cut| cut).count();
        Ok(self.card.predictions(scores)?.with_truncated(truncated))
    }
}

/// A row for each note and a column for each label.
pub(super) fn logits(weights: &Array2<f32>, embeddings: &Embeddings) -> Result<Array2<f32>> {
    if embeddings.is_empty() {
        return Ok(Array2::zeros((0, weights.nrows())));
    }
    let width = weights.ncols() - 1;
    Error::check_shape("numbers in each embedding", width, embeddings.width())?;
    Ok(noteshift_math::product(embeddings.view(), weights.slice(s![.., ..width]).t()) + weights.column(width))
}

fn check_same(trained: &EncoderInfo, given: &EncoderInfo) -> Result<()> {
    let identity = |info: &EncoderInfo| {
        let mut settings: BTreeMap<_, _> = info.settings().map(|(name, x)| (name.to_owned(), x.to_owned())).collect();
        settings.remove("precision");
        (settings.contains_key("weights"), settings)
    };
    let ((has_digest, old), (_, new)) = (identity(trained), identity(given));
    let differing = old.keys().chain(new.keys()).find(|name| old.get(*name) != new.get(*name));
    let value = |settings: &BTreeMap<_, String>, name| settings.get(name).cloned().unwrap_or_default();
    let (setting, trained, given) = match differing {
        None if has_digest => return Ok(()),
        _ if trained.name() != given.name() => ("name".into(), trained.name().into(), given.name().into()),
        Some(name) => (name.clone(), value(&old, name), value(&new, name)),
        None => return Ok(()),
    };
    Err(OutcomeError::other_encoder(setting, trained, given).into())
}

impl Predictor for TrainedProbe {
    fn card(&self) -> &ModelCard {
        &self.card
    }

    fn predict(&self, texts: &[&str], progress: &dyn Progress) -> Result<Predictions> {
        self.predictions(&encode(&self.encoder, texts, progress)?)
    }

    fn write_files(&self, folder: &Path) -> Result<()> {
        let bytes: Vec<u8> = self.weights.iter().flat_map(|weight| weight.to_le_bytes()).collect();
        noteshift_io::write_atomic(folder.join(WEIGHTS), &bytes).map_err(Error::stage)
    }
}

impl fmt::Debug for TrainedProbe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TrainedProbe").field(&self.card).finish()
    }
}
