//! Flags for embeddings that are made elsewhere: by a server, or beforehand.

use std::path::{Path, PathBuf};

use noteshift::io::ReadyMade;
use noteshift::llm::EmbeddingClient;
use noteshift::{Corpus, EncoderSpec, ServerSpec, Side};

use crate::output::Outcome;

/// Which embedding server to ask, if any.
#[derive(clap::Args)]
pub(crate) struct ServerFlags {
    /// An OpenAI-compatible base URL to encode with. Every note is sent there; any key comes from NOTESHIFT_EMBED_API_KEY
    #[arg(long, value_name = "URL", requires = "embed_model")]
    #[arg(conflicts_with_all = ["encoder", "device"])]
    embed_url: Option<String>,
    /// The server's model. Stored embeddings are reused when this and the URL are the same
    #[arg(long, value_name = "NAME", requires = "embed_url")]
    embed_model: Option<String>,
    /// How many tokens that model reads at once; longer notes go in pieces
    #[arg(long, value_name = "N", default_value_t = EmbeddingClient::CONTEXT_TOKENS, requires = "embed_url")]
    embed_context: usize,
    /// The most inputs in a request
    #[arg(long, value_name = "N", default_value_t = EmbeddingClient::BATCH, requires = "embed_url")]
    embed_batch: usize,
}

impl ServerFlags {
    /// The server's model, if a URL was given.
    pub(crate) fn spec(&self) -> Option<EncoderSpec> {
        let mut server = ServerSpec::new(self.embed_url.as_ref()?);
        (server.context_tokens, server.batch) = (Some(self.embed_context), Some(self.embed_batch));
        let mut spec = EncoderSpec::new(self.embed_model.as_ref()?);
        spec.server = Some(server);
        Some(with_api_key(spec))
    }
}

/// Gives the encoder's server, if it has one, the key in the environment.
pub(crate) fn with_api_key(mut spec: EncoderSpec) -> EncoderSpec {
    if let Some(server) = &mut spec.server {
        server.api_key = std::env::var("NOTESHIFT_EMBED_API_KEY").unwrap_or_default();
    }
    spec
}

/// Where the two sides' embeddings are, if they are not to be computed.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Ready-made embeddings, in place of the encoder")]
pub(crate) struct ReadyMadeFlags {
    /// For each side, a Parquet file or a folder of them as `embed` writes, joined to the notes by id
    #[arg(long, num_args = 2, value_names = ["FOR_A", "FOR_B"], action = clap::ArgAction::Set)]
    #[arg(conflicts_with_all = ["demo", "embed_url"])]
    embeddings: Vec<PathBuf>,
    /// The column of vectors: in the notes' own Parquet files, or else in those of --embeddings [default there: embedding]
    #[arg(long, value_name = "COL", conflicts_with_all = ["demo", "embed_url"])]
    embedding_column: Option<String>,
}

impl ReadyMadeFlags {
    /// The files or folders of embeddings.
    pub(crate) fn paths(&self) -> &[PathBuf] {
        &self.embeddings
    }

    /// The embeddings, if any were named, for each side's notes and the file that they came from.
    pub(crate) fn read(&self, sides: [(&Corpus, Option<&Path>); 2]) -> Outcome<Option<ReadyMade>> {
        let [(a, Some(file_a)), (b, Some(file_b))] = sides else { return Ok(None) };
        let empty = ReadyMade::new(self.embedding_column.as_deref().unwrap_or(ReadyMade::COLUMN));
        Ok(match (&self.embeddings[..], &self.embedding_column) {
            ([for_a, for_b], _) => Some(empty.by_id(Side::A, a, for_a)?.by_id(Side::B, b, for_b)?),
            (_, Some(_)) => Some(empty.by_row(Side::A, a, file_a)?.by_row(Side::B, b, file_b)?),
            _ => None,
        })
    }
}
