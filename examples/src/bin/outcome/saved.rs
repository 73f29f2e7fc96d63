//! Flags that say how to load a saved model.

use std::path::PathBuf;

use noteshift::Predictor;
use noteshift::drift::Loader;
use noteshift::eval::outcome::{SavedModel, TrainedProbe};
use noteshift::io::Store;
use noteshift::torch::{self, Device};
use noteshift_examples::{Outcome, ServerFlags};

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
    #[command(flatten)]
    server: ServerFlags,
}

impl LoadFlags {
    pub(crate) fn load(&self, saved: &SavedModel) -> Outcome<Box<dyn Predictor>> {
        let (card, files) = (saved.card(), saved.files());
        let encoder = TrainedProbe::encoder_info(card).ok();
        let store = if encoder.is_some_and(|info| info.name() != "lexical") { self.store()? } else { None };
        Ok(match (self.server.client()?, store) {
            (Some(client), Some(store)) => Box::new(TrainedProbe::load(card, files, store.wrap(client))?),
            (Some(client), None) => Box::new(TrainedProbe::load(card, files, client)?),
            (None, store) => {
                let loader = self.encoder.iter().fold(Loader::new().with_device(self.device), Loader::with_encoder);
                store.into_iter().fold(loader, Loader::with_store).load(saved).map_err(with_hint)?
            }
        })
    }

    fn store(&self) -> Outcome<Option<Store>> {
        if self.no_cache { Ok(None) } else { noteshift_examples::open_store(self.cache.as_deref()).map(Some) }
    }
}

fn with_hint(error: noteshift::Error) -> String {
    match (&error, error.downcast_ref()) {
        (noteshift::Error::Setting { name: "encoder", .. }, _) => {
            format!("{error} (give --embed-url and --embed-model as in training)")
        }
        (_, Some(torch::Error::NoFolder { .. } | torch::Error::UnknownModel { .. })) => {
            format!("{error} (--encoder says where a probe's encoder is now)")
        }
        _ => error.to_string(),
    }
}
