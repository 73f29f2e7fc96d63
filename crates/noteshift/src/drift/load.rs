//! Loading a saved model of any kind.

use std::path::PathBuf;

use noteshift_core::{Encoder, Error, ModelCard, OutcomeError, Predictor, Result};
use noteshift_eval::outcome::{ProbeModel, SavedModel, TrainedProbe};
use noteshift_io::Store;
use noteshift_text::Lexical;
#[cfg(feature = "torch")]
use noteshift_torch::{Bert, Device, Precision, TrainedClassifier};

/// Loads a `probe`, `finetune` or `proto` model. Without the `torch` feature it loads only probes on [`Lexical`].
///
/// A probe's encoder is set up again as its card records it. One on a server or a caller's own encoder is loaded with
/// [`TrainedProbe::load`] instead.
///
/// ```no_run
/// use noteshift::{Silent, drift::Loader, eval::outcome::SavedModel};
///
/// let model = Loader::new().load(&SavedModel::open("model")?)?;
/// let risks = model.predict(&["Admitted overnight."], &Silent)?;
/// # Ok::<(), noteshift::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    encoder: Option<PathBuf>,
    store: Option<Store>,
    #[cfg(feature = "torch")]
    device: Device,
}

impl Loader {
    /// A loader that stores no embeddings, and computes on the CPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where a probe's encoder is now, if it has moved. It must be the same encoder.
    pub fn with_encoder(self, name_or_folder: impl Into<PathBuf>) -> Self {
        Self { encoder: Some(name_or_folder.into()), ..self }
    }

    /// Keeps a probe's embeddings in this store.
    pub fn with_store(self, store: Store) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Where a BERT model computes.
    #[cfg(feature = "torch")]
    pub fn with_device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// The model, ready to predict.
    pub fn load(&self, saved: &SavedModel) -> Result<Box<dyn Predictor>> {
        let (card, files) = (saved.card(), saved.files());
        match (card.kind(), &self.store) {
            (ProbeModel::KIND, None) => Ok(Box::new(TrainedProbe::load(card, files, self.encoder(card)?)?)),
            (ProbeModel::KIND, Some(store)) => {
                Ok(Box::new(TrainedProbe::load(card, files, store.clone().wrap(self.encoder(card)?))?))
            }
            #[cfg(feature = "torch")]
            ("finetune" | "proto", _) => Ok(Box::new(TrainedClassifier::load(card, files, self.device)?)),
            (kind, _) => {
                let expected = if cfg!(feature = "torch") {
                    "probe, finetune or proto"
                } else {
                    "probe, the only kind without the `torch` feature"
                };
                Err(OutcomeError::other_kind(kind, expected).into())
            }
        }
    }

    fn encoder(&self, card: &ModelCard) -> Result<Box<dyn Encoder>> {
        let recorded = TrainedProbe::encoder_info(card)?;
        if recorded.settings().any(|(name, _)| name == "server") {
            return Err(Error::setting("encoder", "was an embedding server, whose address a model does not keep"));
        }
        let lexical = Lexical::recorded_as(&recorded).unwrap_or_default();
        let name = self.encoder.clone().unwrap_or_else(|| recorded.name().into());
        if name.as_os_str() == lexical.info().name() {
            return Ok(Box::new(lexical));
        }
        #[cfg(feature = "torch")]
        {
            let setting = |name: &str| recorded.settings().find(|setting| setting.0 == name).map(|(_, value)| value);
            // A CPU without bf16 falls back to f32, whose vectors are all but the same.
            let precision = if setting("precision") == Some("f32") { Precision::F32 } else { Precision::Auto };
            let place = self.encoder.clone().or_else(|| card.setting("encoder_folder")).unwrap_or(name);
            let mut bert = Bert::builder(place).precision(precision).device(self.device);
            if let Some(limit) = setting("max_tokens").and_then(|limit| limit.parse().ok()) {
                bert = bert.max_tokens(limit);
            }
            if let Some(lowercase) = setting("lowercase").and_then(|lowercase| lowercase.parse().ok()) {
                bert = bert.lowercase(lowercase);
            }
            Ok(Box::new(bert.build().map_err(Error::from)?))
        }
        #[cfg(not(feature = "torch"))]
        Err(Error::setting("encoder", format!("is {}, which needs the `torch` feature", name.display())))
    }
}
