//! Loading a saved model of any kind.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use noteshift_core::{Device, Encoder, Error, ModelCard, OutcomeError, Predictor, Result, Silent};
use noteshift_eval::outcome::{ProbeModel, SavedModel, TrainedProbe};
use noteshift_io::Store;
use noteshift_pipeline::EncoderSpec;
use noteshift_text::Lexical;

type Load = dyn Fn(&SavedModel) -> Result<Box<dyn Predictor>> + Send + Sync;

/// Loads a `probe`, `finetune` or `proto` model, or one of a kind of your own. The last two, and a probe on a BERT
/// model, need the feature `torch`.
///
/// A probe's encoder is set up again as its card records it, unless that was a server or your own.
///
/// ```no_run
/// use noteshift::{Silent, drift::Loader, eval::outcome::SavedModel};
///
/// let model = Loader::new().load(&SavedModel::open("model")?)?;
/// let risks = model.predict(&["Admitted overnight."], &Silent)?;
/// # Ok::<(), noteshift::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Loader {
    place: Option<PathBuf>,
    own_encoder: Option<Arc<dyn Encoder>>,
    own_kinds: BTreeMap<String, Arc<Load>>,
    store: Option<Store>,
    device: Device,
}

impl Loader {
    /// A loader that stores no embeddings, and computes on the CPU.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where a probe's encoder is now, if it has moved. It must be the same encoder.
    pub fn with_encoder(self, name_or_folder: impl Into<PathBuf>) -> Self {
        Self { place: Some(name_or_folder.into()), ..self }
    }

    /// The encoder that a probe was trained on, such as a server or your own. Any other is refused.
    pub fn with_own_encoder(self, encoder: impl Encoder + 'static) -> Self {
        Self { own_encoder: Some(Arc::new(encoder)), ..self }
    }

    /// How to load the models whose card has this [`kind`](ModelCard::kind).
    pub fn with_kind(
        mut self,
        kind: impl Into<String>,
        load: impl Fn(&SavedModel) -> Result<Box<dyn Predictor>> + Send + Sync + 'static,
    ) -> Self {
        self.own_kinds.insert(kind.into(), Arc::new(load));
        self
    }

    /// Keeps a probe's embeddings in this store.
    pub fn with_store(self, store: Store) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Where a BERT model computes.
    pub fn with_device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Whether a store would spare this model any work.
    pub fn gains_from_store(saved: &SavedModel) -> bool {
        TrainedProbe::encoder_info(saved.card()).is_ok_and(|info| EncoderSpec::new(info.name()).is_worth_storing())
    }

    /// The model, ready to predict.
    pub fn load(&self, saved: &SavedModel) -> Result<Box<dyn Predictor>> {
        let (card, files) = (saved.card(), saved.files());
        if let Some(load) = self.own_kinds.get(card.kind()) {
            return load(saved);
        }
        match (card.kind(), &self.store) {
            (ProbeModel::KIND, None) => Ok(Box::new(TrainedProbe::load(card, files, self.encoder(card)?)?)),
            (ProbeModel::KIND, Some(store)) => {
                Ok(Box::new(TrainedProbe::load(card, files, store.clone().wrap(self.encoder(card)?))?))
            }
            #[cfg(feature = "torch")]
            ("finetune" | "proto", _) => {
                Ok(Box::new(noteshift_torch::TrainedClassifier::load(card, files, self.device)?))
            }
            #[cfg(not(feature = "torch"))]
            (kind @ ("finetune" | "proto"), _) => Err(Error::not_built(format!("a {kind} model"), "torch")),
            (kind, _) => Err(OutcomeError::other_kind(kind, "probe, finetune or proto").into()),
        }
    }

    fn encoder(&self, card: &ModelCard) -> Result<Box<dyn Encoder>> {
        let recorded = TrainedProbe::encoder_info(card)?;
        if let Some(own) = &self.own_encoder {
            return Ok(Box::new(Arc::clone(own)));
        }
        let is_lexical = recorded.name() == Lexical::NAME;
        if let Some(other) = self.place.as_ref().filter(|place| (place.as_os_str() == Lexical::NAME) != is_lexical) {
            return Err(OutcomeError::other_encoder("name", recorded.name(), other.to_string_lossy()).into());
        }
        if let Some(mut spec) = EncoderSpec::of_model(&recorded) {
            if let Some(place) = self.place.clone().or_else(|| card.setting("encoder_folder")) {
                spec.name = place.to_string_lossy().into_owned();
            }
            spec.device = self.device;
            return spec.build(&Silent);
        }
        if !is_lexical {
            let problem =
                format!("was `{}`, a server's or a program's own, which a model does not keep", recorded.name());
            return Err(Error::setting("encoder", problem));
        }
        Ok(Box::new(Lexical::recorded_as(&recorded).unwrap_or_default()))
    }
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loader").field("store", &self.store).field("device", &self.device).finish_non_exhaustive()
    }
}
