//! Flags that choose an encoder.

use std::path::{Path, PathBuf};

use noteshift::io::Store;
use noteshift::{Device, Encoder, EncoderSpec, Precision};

use super::ServerFlags;
use crate::bars::Bars;
use crate::output::{Outcome, tell};

/// How to turn notes into vectors.
#[derive(clap::Args)]
#[command(next_help_heading = "Encoder")]
pub(crate) struct EncoderFlags {
    /// `lexical`, which needs no model; or in a build with the feature `torch`, a model's folder or its name on the
    /// Hugging Face hub
    #[arg(long, value_name = "NAME", default_value = EncoderSpec::BEST)]
    encoder: String,
    /// auto, f32 or bf16; auto takes bf16 where the CPU has it
    #[arg(long, default_value_t, conflicts_with = "embed_url")]
    precision: Precision,
    /// Where the model encodes and trains: cpu, cuda or mps
    #[arg(long, value_name = "NAME", default_value_t)]
    device: Device,
    /// Read only this many tokens of a note, special tokens included [default: the whole note]
    #[arg(long, value_name = "N", conflicts_with = "embed_url")]
    max_tokens: Option<usize>,
    /// Whether to lower-case notes for the model [default: as its tokenizer's files say]
    #[arg(long, value_name = "true|false", conflicts_with = "embed_url")]
    lowercase: Option<bool>,
    /// Text for the model to read before every window of a note, such as "query: " for e5 [default: the model's own
    /// prompt, if it has one]
    #[arg(long, value_name = "TEXT", conflicts_with = "embed_url")]
    prefix: Option<String>,
    /// Where to keep embeddings between runs [default: noteshift in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither read nor keep stored embeddings
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    server: ServerFlags,
}

impl EncoderFlags {
    pub(crate) fn spec(&self) -> EncoderSpec {
        let mut spec = self.server.spec().unwrap_or_else(|| EncoderSpec::new(&self.encoder));
        (spec.precision, spec.device) = (self.precision, self.device);
        (spec.max_tokens, spec.lowercase, spec.prefix) = (self.max_tokens, self.lowercase, self.prefix.clone());
        spec
    }

    /// The encoder, behind the embedding store unless that is turned off or would gain nothing.
    pub(crate) fn encoder(&self) -> Outcome<Box<dyn Encoder>> {
        let spec = self.spec();
        let encoder = spec.build(&Bars::default())?;
        if self.no_cache || !(spec.is_worth_storing() || self.cache.is_some()) {
            return Ok(encoder);
        }
        Ok(Box::new(open_store(self.cache.as_deref())?.wrap(encoder)))
    }
}

/// The embedding store in `folder`, or else in the user's cache folder. It says where that is.
pub(crate) fn open_store(folder: Option<&Path>) -> Outcome<Store> {
    let folder = folder.map(Path::to_owned).or_else(Store::usual_folder);
    let folder = folder.ok_or("found no cache folder: pass --cache DIR or --no-cache")?;
    let store =
        Store::open(&folder).map_err(|error| format!("{error} (--cache moves the store; --no-cache turns it off)"))?;
    tell(format_args!("Embeddings are kept in {}", folder.display()));
    Ok(store)
}
