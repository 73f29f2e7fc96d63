//! A classifier after training, and its files.

use std::fmt;
use std::path::Path;

use ndarray::{Array2, s};
use noteshift_core::{ModelCard, OutcomeError, Predictions, Predictor, Progress, Result, Silent, task};
use tch::Kind;

use super::head::{Head, probabilities};
use super::{Prototype, calibration};
use crate::source::read_json;
use crate::train::{Inputs, Network, Tensors};
use crate::windows::{self, Limits, SMALLEST_WINDOW};
use crate::workers::workers;
use crate::{Bert, Device, Error};

pub(super) const FILES_VERSION: u64 = 1;
const PROTOTYPES: &str = "prototypes.json";

/// What a [`Classifier`](crate::Classifier) learned. It holds the whole encoder, so it needs no other model.
pub struct TrainedClassifier {
    pub(super) card: ModelCard,
    pub(super) head: Head,
    pub(super) network: Network,
    pub(super) prototypes: Vec<Prototype>,
}

impl TrainedClassifier {
    /// Loads a `finetune` or `proto` model from its card and the folder that [`Predictor::write_files`] filled.
    pub fn load(card: &ModelCard, folder: impl AsRef<Path>, device: Device) -> Result<Self> {
        let folder = folder.as_ref();
        let head = if card.kind() == Head::Proto.name() { Head::Proto } else { Head::Finetune };
        card.check(head.name(), FILES_VERSION)?;
        let damaged = |problem: &str| OutcomeError::damaged(folder, problem);
        // Anything but a folder would be looked for on the hub.
        if !folder.is_dir() {
            return Err(damaged("is missing").into());
        }
        let precision = card.setting::<String>("precision").ok_or_else(|| damaged("has a card with no precision"))?;
        let prefix: String = card.setting("prefix").unwrap_or_default();
        let bert = Bert::builder(folder).precision(precision.parse()?).device(device).prefix(prefix).build()?;
        let plan = bert.plan();
        let window = card.setting("window").filter(|window| (SMALLEST_WINDOW..=plan.config.positions).contains(window));
        let limits = Limits {
            window: window.ok_or_else(|| damaged("does not fit its card's window"))?,
            max_tokens: card.setting("max_tokens"),
            ..plan.limits
        };
        Limits::check(limits.max_tokens)?;

        let labels = card.task().labels().len();
        let shapes = head.shapes(plan.config.width, labels).into_iter().chain(calibration::shapes(labels));
        let weights = shapes.map(|(name, shape)| Ok((name, plan.checkpoint.read(name, &shape, Kind::Float)?)));
        let network = Network::load(&bert, &Silent)?.with(&weights.collect::<Result<Tensors, Error>>()?)?;
        let network = Network { limits: limits.with_prefix(network.tokenizer.prefix_tokens())?, ..network };
        let prototypes = if head == Head::Proto { read_json(&folder.join(PROTOTYPES))? } else { Vec::new() };
        Ok(Self { card: card.clone(), head, network, prototypes })
    }

    /// For each label of a `proto` model, its attended words and prototypical notes. A `finetune` model has none.
    pub fn prototypes(&self) -> &[Prototype] {
        &self.prototypes
    }

    /// The probabilities of some texts, and how many of them were cut short.
    fn predict_group(&self, texts: &[&str], progress: &dyn Progress) -> Result<(Array2<f32>, usize), Error> {
        let inputs = Inputs::read(&self.network, texts, |text| self.head.hidden(text))?;
        let logits = self.head.all_logits(&self.network, &inputs, &inputs.rows(), progress)?;
        let logits = calibration::apply(&self.network.weights, &logits)?;
        Ok((probabilities(&logits, self.card.task().kind())?, inputs.truncated()))
    }
}

impl Predictor for TrainedClassifier {
    fn card(&self) -> &ModelCard {
        &self.card
    }

    fn predict(&self, texts: &[&str], progress: &dyn Progress) -> Result<Predictions> {
        let mut all = Array2::zeros((texts.len(), self.card.task().labels().len()));
        let (mut done, mut truncated) = (0, 0);
        task(progress, "Predicting", texts.len(), || {
            workers(self.network.backend)?.install(|| {
                for group in windows::groups(texts) {
                    let (rows, cut) = self.predict_group(group, progress)?;
                    all.slice_mut(s![done..done + group.len(), ..]).assign(&rows);
                    (done, truncated) = (done + group.len(), truncated + cut);
                }
                Ok::<_, noteshift_core::Error>(())
            })
        })?;
        Ok(self.card.predictions(all)?.with_truncated(truncated))
    }

    /// The folder is also a Hugging Face model, which [`Bert`] can load as an encoder.
    fn write_files(&self, folder: &Path) -> Result<()> {
        let write = |name: &str, bytes: &[u8]| noteshift_io::write_atomic(folder.join(name), bytes);
        write("config.json", self.network.config.to_json().as_bytes())?;
        write("tokenizer.json", self.network.tokenizer.to_json()?.as_bytes())?;
        write("model.safetensors", &self.network.weights.to_bytes(("format", "pt".to_owned()))?)?;
        if self.head == Head::Proto {
            write(PROTOTYPES, &serde_json::to_vec(&self.prototypes).map_err(noteshift_core::Error::stage)?)?;
        }
        Ok(())
    }
}

impl fmt::Debug for TrainedClassifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TrainedClassifier").field(&self.card).finish()
    }
}
