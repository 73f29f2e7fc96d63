//! Flags that several programs take.

use std::path::{Path, PathBuf};

use noteshift::io::{Reader, Store};
use noteshift::torch::{Device, Precision};
use noteshift::{Bert, DEFAULT_MODEL, Encoder, Lexical, Progress};

use crate::embeddings::ServerFlags;
use crate::{Bars, Outcome, tell};

/// How to read files of notes.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// The column with the notes [default: text, in any letter case]
    #[arg(long, value_name = "COL")]
    text: Option<String>,
    /// The column with the notes' ids [default: id, or else the row number]
    #[arg(long, value_name = "COL")]
    id: Option<String>,
    /// The files' text encoding, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
}

impl InputFlags {
    /// A reader with these settings.
    pub fn reader(&self) -> Outcome<Reader> {
        let mut reader = Reader::new();
        if let Some(column) = &self.text {
            reader = reader.with_text_column(column);
        }
        if let Some(column) = &self.id {
            reader = reader.with_id_column(column);
        }
        if let Some(label) = &self.encoding {
            reader = reader.with_encoding(label)?;
        }
        Ok(reader)
    }
}

/// Which notes are not independent of each other.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct GroupFlags {
    /// The column that ties notes together [default: patient_id, subject_id, person_id, mrn, patient or the like]
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// Take each note as independent, whatever its patient, its id and the text that it copies
    #[arg(long, conflicts_with = "group")]
    no_group: bool,
}

impl GroupFlags {
    /// The reader, with these settings.
    pub fn apply(&self, reader: Reader) -> Reader {
        if self.no_group { reader.without_groups() } else { self.group.iter().fold(reader, Reader::with_group_column) }
    }
}

/// How to turn notes into vectors.
#[derive(clap::Args)]
#[command(next_help_heading = "Encoder")]
pub struct EncoderFlags {
    /// A model's name on the Hugging Face hub, a folder, or `lexical`, which needs no model
    #[arg(long, value_name = "NAME", default_value = DEFAULT_MODEL)]
    encoder: String,
    /// auto, f32 or bf16; auto takes bf16 where the CPU has it
    #[arg(long, default_value = "auto", conflicts_with = "embed_url")]
    precision: Precision,
    /// Where the model encodes and trains: cpu, cuda or mps
    #[arg(long, value_name = "NAME", default_value = "cpu")]
    device: Device,
    /// Read only this many tokens of a note, special tokens included [default: the whole note]
    #[arg(long, value_name = "N", conflicts_with = "embed_url")]
    max_tokens: Option<usize>,
    /// Whether to lower-case notes for the model [default: as its tokenizer's files say]
    #[arg(long, value_name = "true|false", conflicts_with = "embed_url")]
    lowercase: Option<bool>,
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
    /// The encoder, behind the embedding store unless that is turned off.
    pub fn encoder(&self) -> Outcome<Box<dyn Encoder>> {
        let is_lexical = self.is_lexical();
        let encoder: Box<dyn Encoder> = match self.server.client()? {
            Some(client) => Box::new(client),
            None if is_lexical => Box::new(self.lexical()?),
            None => Box::new(self.bert()?),
        };
        // Lexical vectors are quicker to make again than to read back.
        if self.no_cache || (is_lexical && self.cache.is_none()) {
            return Ok(encoder);
        }
        Ok(Box::new(open_store(self.cache.as_deref())?.wrap(encoder)))
    }

    /// Where a model should compute.
    pub fn device(&self) -> Device {
        self.device
    }

    fn is_lexical(&self) -> bool {
        self.encoder == "lexical"
    }

    fn lexical(&self) -> Outcome<Lexical> {
        if self.max_tokens.is_some() || self.lowercase.is_some() || self.device != Device::Cpu {
            return Err("--max-tokens, --lowercase and --device apply to models, not to the lexical encoder".into());
        }
        Ok(Lexical::new())
    }

    /// The model, with no store in front of it.
    pub fn bert(&self) -> Outcome<Bert> {
        if self.is_lexical() || self.server.is_named() {
            return Err("the rationale selectors and the kinds finetune and proto train a BERT model, so they cannot \
                        use --encoder lexical or --embed-url; name a model, or leave the flag out"
                .into());
        }
        let mut bert = Bert::builder(&self.encoder).precision(self.precision).device(self.device);
        if let Some(limit) = self.max_tokens {
            bert = bert.max_tokens(limit);
        }
        if let Some(lowercase) = self.lowercase {
            bert = bert.lowercase(lowercase);
        }
        let bars = Bars::default();
        bars.start("Finding the model, and downloading it if need be", 0);
        let bert = bert.build();
        bars.finish();
        Ok(bert?)
    }
}

/// The embedding store in `folder`, or else in the user's cache folder. It says where that is.
pub fn open_store(folder: Option<&Path>) -> Outcome<Store> {
    let folder = folder.map(Path::to_owned).or_else(|| Some(dirs::cache_dir()?.join("noteshift")));
    let folder = folder.ok_or("found no cache folder: pass --cache DIR or --no-cache")?;
    let store =
        Store::open(&folder).map_err(|error| format!("{error} (--cache moves the store; --no-cache turns it off)"))?;
    tell(format_args!("Embeddings are kept in {}", folder.display()));
    Ok(store)
}
