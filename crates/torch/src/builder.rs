//! Finding a model's files and settling every setting.

use std::path::{Path, PathBuf};

use noteshift_core::EncoderInfo;

use crate::bert::Plan;
use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::device::{Backend, resolve};
use crate::error::Error;
use crate::model::Model;
use crate::source::Source;
use crate::stages::Stages;
use crate::vocabulary::Vocabulary;
use crate::windows::Limits;
use crate::{Bert, Device, Precision};

/// Raise this when a change to the code changes the vectors, so that stored ones are not reused.
const METHOD_VERSION: u32 = 1;

/// The settings of a [`Bert`]. Start with [`Bert::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct BertBuilder {
    name_or_folder: PathBuf,
    precision: Precision,
    device: Device,
    max_tokens: Option<usize>,
    lowercase: Option<bool>,
    prefix: Option<String>,
}

impl BertBuilder {
    pub(crate) fn new(name_or_folder: &Path) -> Self {
        Self {
            name_or_folder: name_or_folder.to_owned(),
            precision: Precision::Auto,
            device: Device::Cpu,
            max_tokens: None,
            lowercase: None,
            prefix: None,
        }
    }

    /// The number type to compute in. The default is [`Precision::Auto`].
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self
    }

    /// Where to encode and train. The default is [`Device::Cpu`]. [`build`](Self::build) refuses one that is absent.
    pub fn device(mut self, device: Device) -> Self {
        self.device = device;
        self
    }

    /// Reads only the start of a note: this many tokens, with `[CLS]`, `[SEP]` and any prefix. By default all is read.
    ///
    /// A limit that fits the model's position embeddings is read as one window, as transformers does with that
    /// `max_length`. [`Embeddings::truncated`](noteshift_core::Embeddings::truncated) tells which notes were cut.
    pub fn max_tokens(mut self, max_tokens: usize) -> Self {
        self.max_tokens = Some(max_tokens);
        self
    }

    /// Whether to lower-case the text, and so to strip its accents, as uncased BERT models do.
    ///
    /// By default the model's tokenizer settings decide. If it has none, case is kept when its vocabulary has
    /// capitals. There transformers would lower-case, which `lowercase(true)` reproduces.
    pub fn lowercase(mut self, lowercase: bool) -> Self {
        self.lowercase = Some(lowercase);
        self
    }

    /// Text to put before every window of a note, such as `"query: "` for the e5 models.
    ///
    /// The default is the model's own default prompt, if its settings name one. `""` turns that off.
    pub fn prefix(mut self, prefix: impl Into<String>) -> Self {
        self.prefix = Some(prefix.into());
        self
    }

    /// Finds the model, downloading what the cache lacks, and checks its configuration and the names and shapes of its
    /// tensors. The weights are loaded when they are first needed.
    ///
    /// A damaged file in the cache is downloaded again, with a warning at the first use.
    pub fn build(self) -> Result<Bert, Error> {
        Limits::check(self.max_tokens)?;
        let backend = Backend::new(self.device, self.precision)?;
        let mut repaired = Vec::new();
        loop {
            let mut source = Source::open(&self.name_or_folder)?;
            match self.read(&mut source, backend, &repaired) {
                Err(Error::File { path, .. }) if !repaired.contains(&path) && source.repair(&path) => {
                    repaired.push(path)
                }
                read => return read,
            }
        }
    }

    fn read(&self, source: &mut Source, backend: Backend, repaired: &[PathBuf]) -> Result<Bert, Error> {
        let precision = resolve(self.precision, self.device);
        // The small files come first, so that an unusable model is refused before its weights are downloaded.
        let stages = Stages::read(source)?;
        let config = Config::read(&source.require(&["config.json"])?)?;
        let width = stages.width(&source.name(), config.width)?;
        let vocabulary = Vocabulary::read(source, self.lowercase, stages.lowercase_first)?;
        let checkpoint = Checkpoint::find(source)?;
        Model::check(&checkpoint, &config)?;

        // Newer sentence-transformers folders keep `max_seq_length` among the tokenizer's settings.
        let trained = stages.max_seq_length.or(vocabulary.model_max_length.filter(|_| stages.listed));
        let limits = Limits::new(self.max_tokens, trained, config.positions);
        let weights = match source.commit() {
            Some(commit) => format!("commit {commit}"),
            None => format!("blake3 {}", checkpoint.digest()?),
        };
        let mut info = EncoderInfo::new(source.name())
            .with_setting("version", METHOD_VERSION)
            .with_setting("architecture", config)
            .with_setting("weights", weights)
            .with_setting("tokenizer", format!("blake3 {}", vocabulary.digest()))
            .with_setting("lowercase", vocabulary.lowercase)
            .with_setting("precision", precision)
            .with_setting("window", limits.window)
            .with_setting("max_tokens", limits.max_tokens.map_or("none".to_owned(), |tokens| tokens.to_string()))
            .with_setting("pooling", stages.pooling)
            .with_setting("normalize", stages.normalize);
        let prefix = self.prefix.as_ref().or(stages.prompt.as_ref()).cloned().unwrap_or_default();
        // These appear only where they apply, since all of `info` is the key of stored vectors.
        if !prefix.is_empty() || stages.prompt.as_ref().is_some_and(|prompt| !prompt.is_empty()) {
            info = info.with_setting("prefix", &prefix).with_setting("pools_prefix", stages.pools_prompt);
        }
        for (index, dense) in stages.dense.iter().enumerate() {
            info = info.with_setting(format!("dense_{}", index + 1), dense);
        }
        let repairs = repaired.iter().map(|path| format!("{} was damaged, so it was downloaded again", path.display()));
        let (precision, warnings) = (self.precision, repairs.chain(source.doubt()).collect());
        let plan = Plan { config, stages, width, vocabulary, prefix, checkpoint, limits, precision, backend, warnings };
        Ok(Bert::new(info, plan))
    }
}
