//! Flags that say how to load a saved model.

use std::path::PathBuf;

use noteshift::drift::Loader;
use noteshift::eval::outcome::SavedModel;
use noteshift::{Device, Predictor};

use crate::bars::Bars;
use crate::flags::{ServerFlags, open_store};
use crate::output::Outcome;

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct LoadFlags {
    /// Where a probe's encoder is now, if it has moved
    #[arg(long, value_name = "NAME")]
    encoder: Option<PathBuf>,
    /// Where the model computes: cpu, cuda or mps
    #[arg(long, value_name = "NAME", default_value_t)]
    device: Device,
    /// Where to keep a probe's embeddings between runs [default: noteshift in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither read nor keep stored embeddings
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    server: ServerFlags,
}

impl LoadFlags {
    pub(crate) fn load(&self, saved: &SavedModel) -> Outcome<Box<dyn Predictor>> {
        let mut loader = self.encoder.iter().fold(Loader::new().with_device(self.device), Loader::with_encoder);
        if !self.no_cache && Loader::gains_from_store(saved) {
            loader = loader.with_store(open_store(self.cache.as_deref())?);
        }
        if let Some(server) = self.server.spec() {
            loader = loader.with_own_encoder(server.build(&Bars::default())?);
        }
        loader.load(saved).map_err(with_hint)
    }
}

fn with_hint(error: noteshift::Error) -> Box<dyn std::error::Error> {
    #[cfg(feature = "torch")]
    if let Some(noteshift::torch::Error::NoFolder { .. } | noteshift::torch::Error::UnknownModel { .. }) =
        error.downcast_ref()
    {
        return format!("{error} (--encoder says where a probe's encoder is now)").into();
    }
    match error {
        noteshift::Error::Setting { name: "encoder", .. } => {
            format!("{error} (give --embed-url and --embed-model as in training)").into()
        }
        _ => error.into(),
    }
}
