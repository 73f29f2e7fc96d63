//! The encoder.

use std::panic::resume_unwind;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, thread};

use ndarray::{Array2, ArrayView1, ArrayViewMut2, s};
use noteshift_core::{Embeddings, Encoder, EncoderInfo, Progress};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::device::Backend;
use crate::error::{Error, Result};
use crate::model::{Engine, Packed, numbers};
use crate::stages::Stages;
use crate::tokenizer::Tokenizer;
use crate::vocabulary::Vocabulary;
use crate::windows::{self, Limits, Window};
use crate::workers::workers;
use crate::{BertBuilder, Precision};

/// An encoder of the BERT family: BERT, Megatron-BERT, RoBERTa, XLM-R, CamemBERT, DistilBERT, MPNet or ModernBERT.
///
/// A note that fits the model's window gets the vector that transformers or sentence-transformers gives it. A longer
/// one is cut into consecutive windows, and gets the mean of their vectors, weighted by their numbers of tokens. If the
/// model normalises, that comes last.
///
/// Calls block, and need no async runtime. Calls from several threads share one set of workers.
pub struct Bert {
    info: EncoderInfo,
    plan: Plan,
    /// Empty until the first note, because a run whose vectors are all stored never needs it.
    loaded: Mutex<Option<Arc<Loaded>>>,
}

/// A model's checked files and settings.
pub(crate) struct Plan {
    pub(crate) config: Config,
    pub(crate) stages: Stages,
    /// Of the vectors.
    pub(crate) width: usize,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) prefix: String,
    pub(crate) checkpoint: Checkpoint,
    /// Without the prefix, whose length only the tokenizer knows.
    pub(crate) limits: Limits,
    /// As it was asked for, so perhaps `Auto`.
    pub(crate) precision: Precision,
    pub(crate) backend: Backend,
    /// What `build` had to say, which has nobody to tell.
    pub(crate) warnings: Vec<String>,
}

struct Loaded {
    tokenizer: Tokenizer,
    limits: Limits,
    /// The tokens at the start of a window that are not pooled.
    unpooled: usize,
    engine: Engine,
    workers: ThreadPool,
}

impl Bert {
    /// A model from a folder or the Hugging Face hub, with the default settings of [`BertBuilder`].
    pub fn pretrained(name_or_folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::builder(name_or_folder).build()
    }

    /// Starts to set up a model from a folder or, if there is no such folder, from the Hugging Face hub.
    pub fn builder(name_or_folder: impl AsRef<Path>) -> BertBuilder {
        BertBuilder::new(name_or_folder.as_ref())
    }

    pub(crate) fn new(info: EncoderInfo, plan: Plan) -> Self {
        Self { info, plan, loaded: Mutex::new(None) }
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(crate) fn tokenizer(&self, progress: &dyn Progress) -> Result<Tokenizer> {
        let Plan { config, vocabulary, prefix, warnings, .. } = &self.plan;
        warnings.iter().for_each(|warning| progress.warn(warning));
        if vocabulary.casing_inferred {
            progress.warn(&format!(
                "{} does not say whether to lower-case. Its vocabulary has capitals, so case is kept; transformers \
                 would lower-case. Set `lowercase` to choose.",
                self.info.name()
            ));
        }
        Tokenizer::new(vocabulary, config.vocabulary, prefix)
    }

    fn load(&self, progress: &dyn Progress) -> noteshift_core::Result<Arc<Loaded>> {
        let Plan { config, stages, checkpoint, limits, backend, .. } = &self.plan;
        let mut slot = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = &*slot {
            return Ok(Arc::clone(loaded));
        }
        let workers = workers(*backend)?;
        let load = || workers.join(|| self.tokenizer(progress), || Engine::load(checkpoint, config, *backend));
        // A caller's rayon thread would take up other work while it waited, and might come back here for the lock.
        let (tokenizer, engine) =
            thread::scope(|scope| scope.spawn(load).join()).unwrap_or_else(|why| resume_unwind(why));
        let (tokenizer, engine) = (tokenizer?, engine?);
        let limits = limits.with_prefix(tokenizer.prefix_tokens())?;
        let unpooled = if stages.pools_prompt { 0 } else { tokenizer.prompt_tokens()? };
        Ok(Arc::clone(slot.insert(Arc::new(Loaded { tokenizer, limits, unpooled, engine, workers }))))
    }

    /// Fills a row for each text, and tells which texts were cut short.
    fn fill(
        &self,
        loaded: &Loaded,
        texts: &[&str],
        mut rows: ArrayViewMut2<'_, f32>,
        progress: &dyn Progress,
    ) -> Result<Vec<bool>> {
        let limits = loaded.limits;
        let tokenized = texts.par_iter().map(|text| loaded.tokenizer.ids(text, limits.note_tokens()));
        let (notes, truncated): (Vec<_>, Vec<_>) = tokenized.collect::<Result<_>>()?;
        let batches = limits.batches(&notes, loaded.engine.batch_tokens());
        // One at a time, so that a worker with nothing to do can take any batch that is left.
        let run = batches.par_iter().with_max_len(1).map(|batch| {
            let vectors = self.run(loaded, batch, progress)?;
            progress.advance(batch.iter().filter(|window| window.is_last).count() as u64);
            Ok(vectors)
        });
        let (vectors, width) = (run.collect::<Result<Vec<_>>>()?, rows.ncols());
        for (window, vector) in batches.iter().flatten().zip(vectors.iter().flat_map(|batch| batch.chunks_exact(width)))
        {
            rows.row_mut(window.note).scaled_add(window.share, &ArrayView1::from(vector));
        }
        if self.plan.stages.normalize {
            for mut row in rows.rows_mut() {
                row /= row.iter().map(|x| x * x).sum::<f32>().sqrt().max(1e-12);
            }
        }
        Ok(truncated)
    }

    /// The windows' vectors, one after another.
    fn run(&self, loaded: &Loaded, batch: &[Window<'_>], progress: &dyn Progress) -> Result<Vec<f32>> {
        let mut packed = Packed::default();
        for window in batch {
            packed.push(loaded.tokenizer.framed(window.ids));
        }
        let Stages { pooling, dense, .. } = &self.plan.stages;
        let pooled = pooling.apply(&loaded.engine.forward(&packed, progress)?, &packed, loaded.unpooled)?;
        let pooled = pooled.f_to_device(tch::Device::Cpu)?;
        Ok(numbers(&dense.iter().try_fold(pooled, |vectors, stage| stage.forward(&vectors))?)?)
    }
}

impl Encoder for Bert {
    fn info(&self) -> EncoderInfo {
        self.info.clone()
    }

    fn encode(&self, texts: &[&str], progress: &dyn Progress) -> noteshift_core::Result<Embeddings> {
        let mut rows = Array2::zeros((texts.len(), self.plan.width));
        if texts.is_empty() {
            return Embeddings::new(rows);
        }
        let loaded = self.load(progress)?;
        let mut truncated = Vec::with_capacity(texts.len());
        progress.start("Encoding notes", texts.len() as u64);
        let outcome = windows::groups(texts).try_for_each(|group| {
            let rows = rows.slice_mut(s![truncated.len()..truncated.len() + group.len(), ..]);
            loaded.workers.install(|| self.fill(&loaded, group, rows, progress)).map(|flags| truncated.extend(flags))
        });
        progress.finish();
        outcome?;
        Embeddings::new(rows)?.with_truncated(truncated)
    }
}

impl fmt::Debug for Bert {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Bert").field(&self.info).finish()
    }
}
