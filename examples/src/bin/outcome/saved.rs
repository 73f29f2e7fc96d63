//! Flags that say how to load a saved model.

use std::path::PathBuf;

use noteshift::Predictor;
use noteshift::drift::Loader;
use noteshift::eval::outcome::{SavedModel, TrainedProbe};
use noteshift::io::Store;
use noteshift::torch::Device;
use noteshift_examples::{Outcome, tell};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct LoadFlags {
    /// Where a probe's encoder is now, if it has moved
    #[arg(long, value_name = "NAME")]
    encoder: Option<PathBuf>,
    /// Where the model computes: cpu, cuda or mps
    #[arg(long, value_name = "NAME", default_value = "cpu")]
    device: Device,
    /// Where to keep a probe's embeddings between runs [default: noteshift in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither read nor keep stored embeddings
    #[arg(long)]
    no_cache: bool,
}

impl LoadFlags {
    pub(crate) fn load(&self, saved: &SavedModel) -> Outcome<Box<dyn Predictor>> {
        let mut loader = self.encoder.iter().fold(Loader::new().with_device(self.device), Loader::with_encoder);
        let embeds_with_a_model = TrainedProbe::encoder_info(saved.card()).is_ok_and(|info| info.name() != "lexical");
        if embeds_with_a_model && !self.no_cache {
            let folder = self.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("noteshift")));
            let folder = folder.ok_or("found no cache folder: pass --cache DIR or --no-cache")?;
            loader = loader.with_store(Store::open(&folder)?);
            tell(format_args!("Embeddings are kept in {}", folder.display()));
        }
        Ok(loader.load(saved)?)
    }
}
